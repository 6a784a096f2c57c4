"""Finds the findings that a sentence gives to a disease just by naming them."""

from collections.abc import Sequence

from dxgraph.language.matching import Span
from dxgraph.language.reference.atoms import Atom
from dxgraph.language.reference.clauses import CONTRASTING
from dxgraph.language.reference.frames import Setting

# With one of these in it, a sentence may name a finding without giving it to the disease.
_UNSAFE = frozenset({"negation", "hedge", "contrast", "if", "rare", "absent", "history", "caused by"})


def in_passing(setting: Setting, atoms: Sequence[Atom]) -> list[Span]:
    """In a text on one disease, "the rash spreads to the trunk" implies that there is a rash."""
    if setting.section not in ("symptoms", "") or setting.after_treatment or not setting.focus:
        return []
    spans: list[Span] = []
    for atom in atoms:
        if atom.kind in _UNSAFE or (atom.kind == "turn" and atom.text in CONTRASTING):
            return []
        if atom.span:
            spans.append(atom.span)
        spans += atom.asides
    others = [span for span in spans if span.concept is not setting.focus.concept and not span.concept.vague]
    if not others:
        return []
    # A term in brackets is a feature even where it is a disease too: "a cloudy lens (cataract)".
    glosses = {span.first for atom in atoms for span in atom.asides if span.concept.phenotype}
    if not all(span.concept.kind == "finding" or span.first in glosses for span in others):
        return []
    nouns = {atom.first for atom in atoms if atom.kind == "word" and not atom.text.endswith("ing")}
    return [span for span in others if span.stop not in nouns]
