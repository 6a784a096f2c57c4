"""A site's findings, and which of them a patient's words tell of."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dxgraph.consult.interview.answers import implies
from dxgraph.consult.symptoms.complaint import Told, told_in
from dxgraph.language.chinese import fold
from dxgraph.language.complaints.glossary import Dictionary
from dxgraph.language.complaints.likeness import Likeness
from dxgraph.language.complaints.meaning import Meaning, meaning_of
from dxgraph.language.vocabulary import built_in_names
from dxgraph.schema.visits import Visit

Marks = NDArray[np.bool_]
States = NDArray[np.int8]

# What is known of a finding. `UNSURE` is an answer, and `UNASKED` the lack of one.
UNASKED, PRESENT, ABSENT, UNSURE = range(4)
STATES = {"present": PRESENT, "absent": ABSENT, "unsure": UNSURE}

LONGEST_NAME = 80
_SHORTEST_LATIN_NAME = 4
# How like a finding other words must be, if they are a narrower form of it and if they are not.
_NARROWER, _ALIKE = 0.55, 0.85


@dataclass(frozen=True)
class Heard:
    """Words of a patient's, and the number of the site's finding that they are, if any."""

    text: str
    meaning: Meaning
    state: int
    finding: int | None


def spelling_of(name: str) -> str:
    return " ".join(fold(name).split())


def dictionary_of(names: Iterable[str]) -> Dictionary[int]:
    """For spotting them in text, beside the built-in terms. An abbreviation may be any word there."""
    found: Dictionary[int] = Dictionary()
    for name in (*names, *sorted(built_in_names())):
        if len(name) >= _SHORTEST_LATIN_NAME or not name.isascii():
            found.add(name, -1)
    return found


def told_now(visit: Visit, names: Dictionary[int]) -> list[Told]:
    """What its text says is so now, or denies."""
    if not visit.text:
        return []
    return [one for one in told_in(Visit(visit.text, visit.turns), names) if abs(one.weight) == 1]


class Findings:
    """The commonest come first. Two spellings are two findings, as a site may use them apart."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.meanings = [meaning_of(name) for name in names]
        self._numbers = {spelling_of(name): number for number, name in enumerate(names)}
        self._dictionary = dictionary_of(names)
        self._likeness = Likeness(self.meanings)
        self.in_visit = functools.lru_cache(maxsize=256)(self._in_visit)
        self.named = functools.lru_cache(maxsize=4096)(self._named)
        self.kin = functools.lru_cache(maxsize=4096)(self._kin)

    def __len__(self) -> int:
        return len(self.names)

    def _in_visit(self, visit: Visit) -> list[Heard]:
        """Its lists come before its text, and win over it."""
        return [*self.listed(visit), *map(self.told, told_now(visit, self._dictionary))]

    def listed(self, visit: Visit) -> list[Heard]:
        present = [self.named(name, PRESENT) for name in visit.present]
        return present + [self.named(name, ABSENT) for name in visit.absent]

    def told(self, told: Told) -> Heard:
        state = PRESENT if told.weight > 0 else ABSENT
        return Heard(told.text, told.meaning, state, self._nearest(told.text, told.meaning, state))

    def _named(self, name: str, state: int) -> Heard:
        meaning = meaning_of(name[:LONGEST_NAME])
        return Heard(name, meaning, state, self._nearest(name, meaning, state))

    def _nearest(self, words: str, meaning: Meaning, state: int) -> int | None:
        """To deny a cough at night is not to deny a cough, so only what is present is put more broadly."""
        number = self._numbers.get(spelling_of(words))
        if number is not None and meaning == self.meanings[number]:
            return number
        if not meaning.core or meaning.is_normal:
            return None
        broader, narrower = self.kin(meaning)
        if (same := broader & narrower).any():
            return int(same.argmax())
        if state != PRESENT:
            return None
        numbers, likeness = self._likeness.to(meaning)
        likeness = likeness * (likeness >= np.where(broader[numbers], _NARROWER, _ALIKE)) * ~narrower[numbers]
        return int(numbers[likeness.argmax()]) if likeness.any() else None

    def _kin(self, meaning: Meaning) -> tuple[Marks, Marks]:
        """The findings that it implies, and those that imply it."""
        return (
            np.array([implies(meaning, one) for one in self.meanings], bool),
            np.array([implies(one, meaning) for one in self.meanings], bool),
        )

    def implications(self) -> Marks:
        """A row for each finding, marking those that it implies. 黄疸 does not imply 母乳性黄疸."""
        spellings = list(self._numbers)
        says_more = np.array(
            [[one != other and one in other for other in spellings] for one in spellings], bool
        )
        implied = np.array([self.kin(meaning)[0] for meaning in self.meanings], bool)
        return np.asarray(implied & ~says_more | np.eye(len(self), dtype=bool))


def states_of(heard: Iterable[Heard], count: int) -> States:
    """The first word on a finding stands."""
    states = np.zeros(count, np.int8)
    for one in heard:
        if one.finding is not None and not states[one.finding]:
            states[one.finding] = one.state
    return states
