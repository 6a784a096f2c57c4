"""The notions that symptoms are made of, and the words for each."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from dxgraph.language import spelling
from dxgraph.language.chinese.script import fold
from dxgraph.language.wordlists import section_lines
from dxgraph.language.words import stem_of

Kind = Literal["part", "tissue", "symptom", "sensation", "quality", "lesion", "setting", "filler", "joiner"]
_NAMING: tuple[Kind, ...] = ("part", "tissue", "symptom", "sensation", "quality", "lesion", "setting")
_UNIT = re.compile(r"[a-z]+(?:['’]s\b)?|\d+(?:\.\d+)?|[^\s_'’-]|\n|(?<=[\u3400-\u9fff]) +(?=[\u3400-\u9fff])")

Value = TypeVar("Value")


@dataclass(frozen=True)
class Units:
    """A text's Chinese characters, English stems, numbers and marks, with their offsets."""

    keys: list[str]
    spans: list[tuple[int, int]]


def units_of(text: str) -> Units:
    found = list(_UNIT.finditer(fold(text)))
    return Units([_key(unit[0]) for unit in found], [unit.span() for unit in found])


def key_of(name: str) -> str:
    return "".join(map(_key, _UNIT.findall(fold(name))))


@functools.lru_cache(maxsize=100_000)
def _key(unit: str) -> str:
    return stem_of(spelling.fold(re.sub("['’]s", "", unit))) + " " if "a" <= unit[0] <= "z" else unit


class Dictionary(Generic[Value]):
    """Finds the longest of its names at a place. The first value given for a name stands."""

    def __init__(self) -> None:
        self.values: dict[str, Value] = {}
        self._longest: dict[str, int] = {}

    def add(self, name: str, value: Value) -> None:
        if keys := list(map(_key, _UNIT.findall(fold(name)))):
            self.values.setdefault("".join(keys), value)
            opening = "".join(keys[:2])
            self._longest[opening] = max(self._longest.get(opening, 0), len(keys))

    def at(self, keys: list[str], first: int) -> tuple[int, Value] | None:
        """Where the name stops, and its value."""
        longest = self._longest.get("".join(keys[first : first + 2]), 1)
        for stop in range(min(first + longest, len(keys)), first, -1):
            if (value := self.values.get("".join(keys[first:stop]))) is not None:
                return stop, value
        return None


class Glossary:
    def __init__(self) -> None:
        self.words: Dictionary[tuple[Kind, tuple[str, ...]]] = Dictionary()
        self.kinds: dict[str, Kind] = {}
        self.english: dict[frozenset[str], str] = {}
        for kind in _NAMING:
            for notions, words in _entries(kind):
                if len(notions) == 1:
                    self.kinds.setdefault(notions[0], kind)
                if english := next((word for word in words if word.isascii()), None):
                    self.english.setdefault(frozenset(notions), english.replace("_", " "))
                for word in [*words, *notions[: len(notions) == 1]]:
                    self.words.add(word, (kind, tuple(notions)))
        empty: Kind
        for empty in ("filler", "joiner"):
            for word in " ".join(_lines(empty)).split():
                self.words.add(word, (empty, ()))
        pairs = [line.split() for line in _lines("opposites")]
        self.opposite = {one: other for pair in pairs for one, other in (pair, pair[::-1])}
        self.together = [
            (frozenset(pieces.split("+")), frozenset(whole.split("+")))
            for (whole,), ways in _entries("together")
            for pieces in ways
        ]
        self._holders: dict[str, list[str]] = defaultdict(list)
        for (whole,), parts in _entries("holds"):
            for part in parts:
                self._holders[part].append(whole)
        parts = [notion for notion, kind in self.kinds.items() if kind == "part"]
        self.wholes = {part: dict(self._wholes(part, 1)) for part in parts}
        # A part, all that hold it, and all that it holds.
        self.related = {
            part: {part, *self.wholes[part], *(other for other in parts if part in self.wholes[other])}
            for part in parts
        }

    def _wholes(self, part: str, steps: int) -> Iterator[tuple[str, int]]:
        for whole in self._holders.get(part, ()):
            yield whole, steps
            yield from self._wholes(whole, steps + 1)


def _lines(section: str) -> list[str]:
    return section_lines("complaints/glossary")[section]


def _entries(section: str) -> Iterator[tuple[list[str], list[str]]]:
    for line in _lines(section):
        notions, words = line.split("=")
        yield notions.split(), words.split()


glossary = functools.cache(Glossary)
