"""Reads the departments off a phrase that names or describes a disease."""

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dxgraph.language.departments.clues import FAIR, STRONG, WEAK
from dxgraph.language.departments.tree import ONCOLOGY
from dxgraph.language.spelling import fold
from dxgraph.language.wordlists import phrases, phrases_in, section_lines

_WORD = re.compile(r"[^\W_]+")
_POSSESSIVE = re.compile(r"['’]s\b")
_LONGEST_ENTRY = 4
_SHORTEST_PART, _LONGEST_PART = 3, 20
NO_DEPARTMENT = "none"
_GENERIC, _CUT, _ASIDE = (
    frozenset(map(fold, phrases("department_words", section))) for section in ("class", "cut", "aside")
)


@dataclass(frozen=True)
class Hit:
    """`role` is the kind of line in the data file, and `words` are as the phrase has them."""

    specialty: str
    role: str
    words: str
    first: int
    stop: int


@dataclass(frozen=True)
class Pointer:
    """`is_organ` is false where the department comes in for a cause or a kind of patient."""

    specialty: str
    weight: int
    words: str
    is_organ: bool = True


def named_by(phrase: str) -> list[Pointer]:
    """By the kind of disease, else by its one site, and by its cause. What is an aside counts for little."""
    words = _words(phrase)
    aside = next((at for at, word in enumerate(words) if at and fold(word.lower()) in _ASIDE), len(words))
    hits = [hit for hit in _hits(words) if hit.role != "classes"]
    # In "drug-induced lupus" the aside comes first.
    return _pointers([hit for hit in hits if hit.first < aside] or hits, words)


def class_of(name: str) -> list[Pointer]:
    """As `named_by`, but only if every word of the name is known: a class's other words may narrow it."""
    words = _words(name)
    content = [word for word in words if fold(word.lower()) not in _GENERIC]
    for meaningful in (words, content):
        hits = list(_hits(meaningful))
        known = {at for hit in hits for at in range(hit.first, hit.stop)}
        if hits and all(at in known or fold(word.lower()) in _GENERIC for at, word in enumerate(meaningful)):
            hits = [hit for hit in hits if hit.role != "classes" or hit.stop - hit.first >= len(content)]
            return _pointers(hits, words)
    return []


def organs_in(text: str) -> set[str]:
    """The departments of all the diseases and sites that a text mentions."""
    return {hit.specialty for hit in _hits(_words(text)) if hit.role in ("kinds", "sites")} - {NO_DEPARTMENT}


def _pointers(hits: list[Hit], words: Sequence[str]) -> list[Pointer]:
    hits = [hit for hit in hits if hit.specialty != NO_DEPARTMENT or hit.role == "classes"]
    found = [
        Pointer(hit.specialty, STRONG if hit.role == "also" else WEAK, hit.words, is_organ=False)
        for hit in hits
        if hit.role in ("also", "hints")
    ]
    if kinds := [hit for hit in hits if hit.role == "kinds"]:
        found.append(Pointer(kinds[-1].specialty, STRONG, kinds[-1].words))
    else:
        sites = {hit.specialty: hit.words for hit in hits if hit.role in ("sites", "classes")}
        is_cut = any(one.specialty == ONCOLOGY for one in found) or any(
            fold(word.lower()) in _CUT for word in words
        )
        weight = (STRONG, FAIR, WEAK)[min(len(sites), 3) - 1]
        found += [Pointer(_surgeons().get(one, one) if is_cut else one, weight, sites[one]) for one in sites]
    return list({one.specialty: one for one in sorted(found, key=lambda one: one.weight)}.values())


def _words(phrase: str) -> list[str]:
    return _WORD.findall(_POSSESSIVE.sub("", phrase))


def _hits(words: Sequence[str]) -> Iterator[Hit]:
    folded = [fold(word.lower()) for word in words]
    seconds = _second_words()
    first = 0
    while first < len(words):
        may_go_on = first + 1 < len(words) and folded[first + 1] in seconds
        for stop in range(min(len(words), first + (_LONGEST_ENTRY if may_go_on else 1)), first, -1):
            if found := _lookup(*folded[first:stop]):
                yield from (Hit(*entry, " ".join(words[first:stop]), first, stop) for entry in found)
                break
        first = stop


def _lookup(word: str, *rest: str) -> list[tuple[str, str]]:
    entries = _entries()
    if (word, *rest) in entries:
        return [entries[word, *rest]]
    return [entries[part, *rest] for part in _parts(word) if (part, *rest) in entries]


@functools.lru_cache(maxsize=30_000)
def _parts(word: str) -> tuple[str, ...]:
    """Its longest known start and end, as "nephr*" and "*blastoma"."""
    sizes = range(min(len(word), _LONGEST_PART), _SHORTEST_PART - 1, -1)
    starts, ends = (word[:size] + "*" for size in sizes), ("*" + word[-size:] for size in sizes)
    known = _first_words()
    return tuple(filter(None, (next(filter(known.__contains__, parts), "") for parts in (starts, ends))))


@functools.cache
def _entries() -> dict[tuple[str, ...], tuple[str, str]]:
    return {
        tuple(word if word.endswith("*") else fold(word) for word in entry.split()): (specialty, role)
        for specialty, role, entries in _lines()
        if role != "cuts"
        for entry in phrases_in(entries)
    }


@functools.cache
def _first_words() -> frozenset[str]:
    return frozenset(key[0] for key in _entries())


@functools.cache
def _second_words() -> frozenset[str]:
    return frozenset(key[1] for key in _entries() if len(key) > 1)


@functools.cache
def _surgeons() -> dict[str, str]:
    return {specialty: other for specialty, role, other in _lines() if role == "cuts"}


def _lines() -> Iterator[tuple[str, str, str]]:
    for specialty, lines in section_lines("department_diseases").items():
        for line in lines:
            role, _, entries = line.partition(" = ")
            yield specialty, role, entries
