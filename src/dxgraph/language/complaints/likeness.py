"""How alike a phrase is to each of many names."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from dxgraph.language.complaints.glossary import glossary
from dxgraph.language.complaints.meaning import Meaning

LEAST_LIKENESS = 0.45
_SETTING, _CHARACTER, _PAIR, _EACH_STEP_UP = 0.45, 0.55, 0.6, 0.6
_UNSEEN = 0.6
_SKIN = frozenset({"皮肤"})


class Likeness:
    """The cosine of two sets of notions, in which the rarer count for more.

    It is 0 unless they share something besides a place, and for opposites and unrelated parts of the body.
    """

    def __init__(self, names: Sequence[Meaning]) -> None:
        self._count = len(names)
        holders: dict[str, list[int]] = defaultdict(list)
        weights: dict[str, list[float]] = defaultdict(list)
        having: dict[str, list[int]] = defaultdict(list)
        for number, name in enumerate(names):
            for notion, weight in _weighted(name).items():
                holders[notion].append(number)
                weights[notion].append(weight)
            for part in name.parts:
                having[part].append(number)
        self._holders = {notion: np.array(numbers) for notion, numbers in holders.items()}
        self._having = {part: np.array(numbers) for part, numbers in having.items()}
        self._weights = {notion: np.array(own) * self._rarity(notion) for notion, own in weights.items()}
        squares = np.zeros(self._count)
        for notion, numbers in self._holders.items():
            squares[numbers] += self._weights[notion] ** 2
        self._lengths = np.sqrt(squares)
        self._has_part = np.array([bool(name.parts) for name in names], bool)
        self._has_tissue = np.array([bool(name.tissues) for name in names], bool)
        self._has_deep_tissue = np.array([bool(name.tissues - _SKIN) for name in names], bool)

    def to(self, phrase: Meaning) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The numbers of the names that are like it, and how much, up to 1."""
        shared, squares = np.zeros(self._count), 0.0
        for notion, weight in sorted(_weighted(phrase).items()):
            if notion in self._holders:
                weight *= self._rarity(notion)
                shared[self._holders[notion]] += weight * self._weights[notion]
            else:
                weight *= _UNSEEN
            squares += weight**2
        numbers = np.flatnonzero(self._any(_telling(phrase), self._holders))
        likeness = shared[numbers] / (self._lengths[numbers] * np.sqrt(squares))
        keep = (likeness >= LEAST_LIKENESS) & ~self._at_odds(phrase)[numbers]
        return numbers[keep], np.minimum(likeness[keep], 1)

    def _at_odds(self, phrase: Meaning) -> NDArray[np.bool_]:
        known, odds = glossary(), np.zeros(self._count, bool)
        if not (phrase.signs or phrase.rest):
            return odds
        if phrase.parts:
            related = (other for part in phrase.parts for other in known.related[part])
            odds |= self._has_part & ~self._any(related, self._having)
        if phrase.tissues:
            odds |= self._has_tissue & ~self._any(phrase.tissues, self._holders)
        # Joint pain is no headache, though an itching arm is itching skin.
        if phrase.parts and not phrase.tissues:
            odds |= self._has_deep_tissue & ~self._has_part
        said = phrase.signs | phrase.settings
        for notion in said & known.opposite.keys():
            if known.opposite[notion] not in said:
                odds |= self._any([known.opposite[notion]], self._holders) & ~self._any(
                    [notion], self._holders
                )
        return odds

    def _any(self, notions: Iterable[str], holders: dict[str, NDArray[np.intp]]) -> NDArray[np.bool_]:
        found = np.zeros(self._count, bool)
        for notion in holders.keys() & notions:
            found[holders[notion]] = True
        return found

    def _rarity(self, notion: str) -> float:
        return float(np.log(3 + self._count / (len(self._holders[notion]) + self._count / 300)) ** 0.5)


def _telling(phrase: Meaning) -> frozenset[str]:
    """A character in common is chance, unless it is all that the phrase says."""
    return phrase.signs | {gram for gram in phrase.rest if len(gram) > 1} or phrase.rest or phrase.core


def _weighted(meaning: Meaning) -> dict[str, float]:
    weights = {
        gram: _CHARACTER if len(gram) == 1 else 1.0 if gram[-1] == " " else _PAIR for gram in meaning.rest
    }
    weights |= dict.fromkeys(meaning.settings, _SETTING)
    for part in meaning.parts:
        for whole, steps in glossary().wholes[part].items():
            weights[whole] = max(weights.get(whole, 0), _EACH_STEP_UP**steps)
    return weights | dict.fromkeys(meaning.parts | meaning.tissues | meaning.signs, 1.0)
