"""The notions that symptoms are made of, and the words for each."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Generic, Literal, TypeVar

from dxgraph.language import spelling
from dxgraph.language.chinese.script import fold
from dxgraph.language.wordlists import section_lines
from dxgraph.language.words import stem_of

Kind = Literal["part", "tissue", "symptom", "sensation", "quality", "lesion", "setting", "filler", "joiner"]
_NAMING: tuple[Kind, ...] = ("part", "tissue", "symptom", "sensation", "quality", "lesion", "setting")
_UNIT = re.compile(r"[a-z]+(?:['’]s\b)?|\d+(?:\.\d+)?|[^\s_'’-]|\n|(?<=[\u3400-\u9fff]) +(?=[\u3400-\u9fff])")
_ALL_CHINESE = re.compile("[\u3400-\u9fff]+")

Value = TypeVar("Value")


def keys_of(text: str) -> Sequence[str]:
    """A text's units: its Chinese characters, English stems, numbers and marks."""
    folded = fold(text)
    return folded if _ALL_CHINESE.fullmatch(folded) else list(map(_key, _UNIT.findall(folded)))


def offsets_of(text: str) -> list[tuple[int, int]]:
    """Those of each unit."""
    return [unit.span() for unit in _UNIT.finditer(fold(text))]


def key_of(name: str) -> str:
    return "".join(keys_of(name))


@functools.lru_cache(maxsize=100_000)
def _key(unit: str) -> str:
    return stem_of(spelling.fold(re.sub("['’]s", "", unit))) + " " if "a" <= unit[0] <= "z" else unit


class Dictionary(Generic[Value]):
    """Finds the longest of its names at a place. The first value given for a name stands."""

    def __init__(self) -> None:
        self.values: dict[str, Value] = {}
        self._longest: dict[str, int] = {}

    def add(self, name: str, value: Value) -> None:
        if keys := keys_of(name):
            self.values.setdefault("".join(keys), value)
            opening = "".join(keys[:2])
            self._longest[opening] = max(self._longest.get(opening, 0), len(keys))

    def at(self, keys: Sequence[str], first: int) -> tuple[int, Value] | None:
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
        self.placed = frozenset(" ".join(_lines("placed")).split())
        pairs = [line.split() for line in _lines("opposites")]
        self.opposite = {one: other for pair in pairs for one, other in (pair, pair[::-1])}
        # Under the first of the notions that are needed.
        self.together: dict[str, list[tuple[set[str], set[str]]]] = defaultdict(list)
        for (whole,), ways in _entries("together"):
            for separate in (way.split("+") for way in ways):
                self.together[separate[0]].append((set(separate), set(whole.split("+"))))
        self.parts, self.tissues, self.settings = (
            frozenset(notion for notion, own in self.kinds.items() if own == kind)
            for kind in ("part", "tissue", "setting")
        )
        self._holders: dict[str, list[str]] = defaultdict(list)
        for (whole,), held in _entries("holds"):
            for part in held:
                self._holders[part].append(whole)
        parts = self.parts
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
