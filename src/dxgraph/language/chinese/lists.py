"""Loads the lists in `data/chinese/`, whose entries are separated by spaces."""

import functools
import re
from collections.abc import Iterable

from dxgraph.language.wordlists import expand, section_lines


def words_in(line: str) -> list[str]:
    return [word for entry in line.split() for word in expand(entry)]


def lines(file: str, section: str) -> list[str]:
    return section_lines(f"chinese/{file}")[section]


@functools.cache
def words(file: str, section: str) -> frozenset[str]:
    return frozenset(word for line in lines(file, section) for word in words_in(line))


def any_of(choices: Iterable[str]) -> str:
    """A pattern that prefers the longest choice."""
    return "(?:" + "|".join(map(re.escape, sorted(choices, key=lambda word: (-len(word), word)))) + ")"


@functools.cache
def pattern(file: str, template: str) -> re.Pattern[str]:
    """Compiles a template in which `<<section>>` stands for any word of that section."""
    return re.compile(re.sub(r"<<([^>]+)>>", lambda name: any_of(words(file, name[1])), template))
