"""Loads the terms and rules in `data/`. `data/terms.txt` describes their syntax."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources
from importlib.resources.abc import Traversable
from typing import Literal

Language = Literal["en", "zh"]
HAN = re.compile("[\u3400-\u9fff]")

_DATA = resources.files(__package__) / "data"
_TERM = re.compile(r"<([a-z_]+)>")
_JOIN = re.compile(r" (>|~~|~) ")
_SHORTHAND = [
    (re.compile(r"\((?!\?)"), "(?:"),
    (re.compile(r"(?<=[a-z])\*"), "[a-z]{0,12}"),
    (re.compile(r" _ "), r" (?:(?!(?:not?|never|[a-z]{2,5}nt) )[a-z0-9]{1,20} ){0,3}"),
    (re.compile("…"), "[^,.;!?、不没无未]{0,5}"),
]


@dataclass(frozen=True)
class Chain:
    """Patterns near each other. `joins[i]` says how near `parts[i + 1]` is to those before it."""

    parts: tuple[str, ...]
    joins: tuple[str, ...]


@dataclass(frozen=True)
class Rule:
    """Holds if a visit has all its `chains`, and `unless` is not in the sentence of the first."""

    chains: tuple[Chain, ...]
    unless: str


def _sections(*files: Traversable) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    for file in files:
        for line in file.read_text("utf-8").splitlines():
            if heading := re.fullmatch(r"\[([a-z_ ]+)\]", line):
                lines = sections.setdefault(heading[1], [])
            elif line and not line.startswith("#"):
                lines.append(line)
    return sections


@functools.cache
def word_list(section: str) -> list[str]:
    return " ".join(_sections(_DATA / "spelling.txt")[section]).split()


@functools.cache
def _terms() -> dict[str, list[str]]:
    return _sections(_DATA / "terms.txt", _DATA / "context.txt")


@functools.cache
def rules() -> dict[str, list[Rule]]:
    """The rules of each flag, by its name."""
    files = sorted((_DATA / "signs").iterdir(), key=lambda file: file.name)
    return {name: list(map(_rule, lines)) for name, lines in _sections(*files).items()}


def _rule(line: str) -> Rule:
    wanted, _, unless = line.partition(" ! ")
    pieces = (_JOIN.split(chain) for chain in wanted.split(" & "))
    return Rule(tuple(Chain(tuple(piece[::2]), tuple(piece[1::2])) for piece in pieces), unless)


def _lines_in(language: Language, lines: list[str]) -> Iterator[str]:
    """A line is in the language of its own words. One made only of terms is in both."""
    for line in lines:
        words = _TERM.sub("", line)
        own = "zh" if HAN.search(words) else "en" if re.search("[a-z]", words) else language
        if own == language:
            yield line


def _expanded(lines: list[str], language: Language) -> str:
    either = "|".join(_lines_in(language, lines))
    return _TERM.sub(lambda term: f"({_expanded(_terms()[term[1]], language) or '(?!)'})", either)


@functools.cache
def compiled(pattern: str, language: Language) -> re.Pattern[str] | None:
    """None if the pattern has nothing in that language."""
    source = _expanded([pattern], language)
    if not source:
        return None
    for shorthand, meaning in _SHORTHAND:
        source = shorthand.sub(meaning, source)
    return re.compile(f"(?<![a-z])(?:{source})(?![a-z])" if language == "en" else source)
