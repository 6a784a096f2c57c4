"""What a phrase is made of: 肚子有点疼 and "abdominal pain" are both 腹 and 痛."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from dxgraph.language.complaints.glossary import Kind, Units, glossary, units_of


class Piece(NamedTuple):
    """Units `first` to `stop`. An unknown one is its own notion."""

    first: int
    stop: int
    kind: Kind | Literal["unknown"]
    notions: tuple[str, ...]


@dataclass(frozen=True)
class Meaning:
    """`signs` say what is wrong. `rest` are the words, characters and pairs of them that are no notion."""

    parts: frozenset[str]
    tissues: frozenset[str]
    signs: frozenset[str]
    settings: frozenset[str]
    rest: frozenset[str]

    @property
    def core(self) -> frozenset[str]:
        return self.parts | self.tissues | self.signs | self.rest

    @property
    def is_only_a_symptom(self) -> bool:
        """True of 头痛, which some tables list as a disease, and not of 胃炎 or 痛风."""
        return not self.rest and all(glossary().kinds.get(sign) != "lesion" for sign in self.signs)


def pieces_of(units: Units) -> Iterator[Piece]:
    words, keys, first = glossary().words, units.keys, 0
    while first < len(keys):
        if found := words.at(keys, first):
            stop, (kind, notions) = found
            yield Piece(first, stop, kind, notions)
        else:
            stop, key = first + 1, keys[first]
            if key[0].isalpha():
                yield Piece(first, stop, "unknown", (key,))
            else:
                yield Piece(first, stop, "filler" if key[0].isdigit() or key in "()" else "joiner", ())
        first = stop


def meaning_of(phrase: str) -> Meaning:
    return meaning_in(pieces_of(units_of(phrase)))


def meaning_in(pieces: Iterable[Piece]) -> Meaning:
    known = glossary()
    notions: set[str] = set()
    rest: set[str] = set()
    for is_unknown, run in itertools.groupby(pieces, lambda piece: piece.kind == "unknown"):
        found = [notion for piece in run for notion in piece.notions]
        (rest if is_unknown else notions).update(found)
        if is_unknown:
            rest.update(a + b for a, b in itertools.pairwise(found) if len(a) == len(b) == 1)
    if len(notions) > 1:
        for separate, whole in known.together:
            if separate <= notions:
                notions = notions - separate | whole
    parts, tissues, settings = (
        frozenset(notion for notion in notions if known.kinds.get(notion) == kind)
        for kind in ("part", "tissue", "setting")
    )
    return Meaning(parts, tissues, frozenset(notions - parts - tissues - settings), settings, frozenset(rest))
