"""What a phrase is made of: 肚子有点疼 and "abdominal pain" are both 腹 and 痛."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from dxgraph.language.complaints.glossary import Kind, glossary, keys_of


class Piece(NamedTuple):
    """Units `first` to `stop`. An unknown one is its own notion."""

    first: int
    stop: int
    kind: Kind | Literal["unknown"]
    notions: tuple[str, ...]


class Meaning(NamedTuple):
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
    def has_lesion(self) -> bool:
        return any(glossary().kinds.get(sign) == "lesion" for sign in self.signs)

    @property
    def is_only_a_symptom(self) -> bool:
        """True of 头痛, which some tables list as a disease, and not of 胃炎 or 痛风."""
        return not (self.rest or self.has_lesion)

    @property
    def is_normal(self) -> bool:
        return "正常" in self.signs


def pieces_of(keys: Sequence[str]) -> Iterator[Piece]:
    words, first = glossary().words, 0
    while first < len(keys):
        stop, key = first + 1, keys[first]
        if found := words.at(keys, first):
            stop = found[0]
            yield Piece(first, stop, *found[1])
        elif key[0].isalpha():
            yield Piece(first, stop, "unknown", (key,))
        else:
            yield Piece(first, stop, "filler" if key[0].isdigit() or key in "()" else "joiner", ())
        first = stop


def meaning_of(phrase: str) -> Meaning:
    return meaning_in(pieces_of(keys_of(phrase)))


def meaning_in(pieces: Iterable[Piece]) -> Meaning:
    known = glossary()
    notions: set[str] = set()
    rest: set[str] = set()
    character = ""
    for _, _, kind, own in pieces:
        if kind == "unknown" and len(own[0]) == 1:
            rest.update((own[0], character + own[0]))
            character = own[0]
        else:
            (rest if kind == "unknown" else notions).update(own)
            character = ""
    for notion in sorted(notions):
        for separate, whole in known.together.get(notion, ()):
            if separate <= notions:
                notions = notions - separate | whole
    said = frozenset(notions)
    parts, tissues, settings = said & known.parts, said & known.tissues, said & known.settings
    return Meaning(parts, tissues, said - parts - tissues - settings, settings, frozenset(rest))
