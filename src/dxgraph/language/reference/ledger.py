"""Collects a sentence's claims, and refuses those that its flags or section rule out."""

from collections.abc import Iterable, Sequence

from dxgraph.language.reference.arguments import Item
from dxgraph.language.reference.atoms import Atom
from dxgraph.language.reference.frames import IMPLIED, LEADS_TO, NAMED, STATED, Claim, Frame, Owner, Setting

# Between two diseases a claim says something of each: the converse's kind, and how plain it is at most.
_CONVERSE = {
    "cause": ("effect", NAMED),
    "effect": ("cause", NAMED),
    "complication": ("cause", NAMED),
    "symptom": ("manifests", IMPLIED),
}
_CLAIM_NOTHING = frozenset({"doubt", "protective", "differential"})
_CLAIM_NO_EFFECT = frozenset({"treatment", "coexisting"})


class Ledger:
    """`stretches` are the words under each frame, linked or not, in which retrieval may find more."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self.claims: list[Claim] = []
        self.stretches: list[tuple[Frame, Sequence[Atom]]] = []

    def apply(self, frame: Frame, items: Iterable[Item], atoms: Sequence[Atom] = ()) -> None:
        flags = self._setting.flags
        follows = frame.kind not in LEADS_TO
        if not frame.owners or not flags.isdisjoint(_CLAIM_NOTHING):
            return
        if follows and not flags.isdisjoint(_CLAIM_NO_EFFECT) and not frame.denied:
            return
        owners = [owner for owner in frame.owners if self._may_own(owner, frame)]
        if follows and atoms and owners and not frame.denied and frame.kind != "labelled":
            self.stretches.append((Frame(frame.kind, owners, frame.strength), atoms))
        for item in items:
            for owner in owners:
                self._claim(frame, owner, item)

    def _may_own(self, owner: Owner, frame: Frame) -> bool:
        """Among subtypes, differentials, treatments and things to look for, only a named disease counts."""
        if owner.narrowed:
            return False
        if "subtype" in self._setting.flags:
            return owner.span is not None and owner.concept is not (
                self._setting.focus and self._setting.focus.concept
            )
        if self._setting.section in ("differential", "treatment") or "search" in self._setting.flags:
            return owner.span is not None and (frame.strength > IMPLIED or frame.kind == "labelled")
        return True

    def _claim(self, frame: Frame, owner: Owner, item: Item) -> None:
        span, concept, kind = item.span, item.span.concept, frame.kind
        strength, denied = min(frame.strength, owner.strength), frame.denied or item.denied
        if item.denied and not frame.denied:  # "a rash without fever" is of some cases only
            strength = IMPLIED
        if kind not in LEADS_TO and concept.kind != "finding":
            if kind == "labelled":
                return
            if item.history:
                # Where the disease is also a sign, "a history of" may tell of a symptom.
                plain = self._setting.section == "symptoms" and not concept.phenotype
                kind, strength = "risk", strength if plain else IMPLIED
            elif concept.kind == "exposure" or (kind == "comorbidity" and self._setting.is_causal):
                return
            elif kind == "comorbidity" and not concept.phenotype:
                strength = IMPLIED
        self.claims.append(Claim(concept, owner, kind, strength, denied, span.first, span.stop))
        if concept.kind == "disease" and not denied and strength >= STATED and kind in _CONVERSE:
            converse, at_most = _CONVERSE[kind]
            other = Owner(concept, NAMED, span=span, named_at=owner.named_at)
            self.claims.append(Claim(owner.concept, other, converse, min(strength, at_most), False, 0, 0))
