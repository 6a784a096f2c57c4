"""Tells a synonym from the name of something wider, narrower or different. Names are given by their keys."""

import functools

from dxgraph.language.lexicon import key_of
from dxgraph.language.tokens import name_words
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import stems_of

_QUALIFIERS = stems_of("subtype qualifier")
_BEHAVIOURS = frozenset({"cancer", "carcinoma", "malignant", "benign"})
# Two names that differ only in these say the same.
_ALIKE = {"familial": "hereditary", "congenital": "hereditary", "i": "1", "v": "5", "type": ""}


def is_loose(synonym: str, label: str) -> bool:
    """True of "cholecystitis" for acute cholecystitis, and of "ovarian tumor" for ovarian cancer."""
    if synonym == label:
        return False
    if stands_apart(synonym):
        return True
    one, other = _stems(synonym), _stems(label)
    graded = [not _BEHAVIOURS.isdisjoint(stems) for stems in (one, other)]
    if graded[0] != graded[1] and "tumor" in (other if graded[0] else one):
        return True
    return one != other and all(stem in _QUALIFIERS or _is_type(stem) for stem in one ^ other)


def stands_apart(name: str) -> bool:
    """Whether it is known to be given to other things than it names."""
    return name in _listed()


@functools.cache
def _listed() -> frozenset[str]:
    return frozenset(key_of(name_words(name)) for name in phrases("corrections", "no synonym"))


def _stems(key: str) -> set[str]:
    return {_ALIKE.get(stem, stem) for stem in key.split() if stem != ","} - {""}


def _is_type(stem: str) -> bool:
    return stem[0].isdigit() and len(stem) < 3
