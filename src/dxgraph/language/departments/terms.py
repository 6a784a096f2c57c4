"""Cuts a department's name, in either language, into the terms that the built-in tree knows."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from rapidfuzz import process
from rapidfuzz.distance import OSA

from dxgraph.language.departments.tree import specialties
from dxgraph.language.spelling import fold
from dxgraph.language.wordlists import equivalents, phrases

Role = Literal["same", "covers", "prefix", "filler", "unknown"]

_TOKEN = re.compile(r"[一-鿿]|[^\W\d_一-鿿]+|[,&/+;、]")
_AND = phrases("department_words", "and") | {","}
_ENDINGS = equivalents("department_words", "endings")
_SIMPLIFIED = str.maketrans(equivalents("department_words", "simplified"))
_LONGEST_TERM = 10
# A shorter word is too often one letter away from another real word.
_SHORTEST_CORRECTED = 7


@dataclass(frozen=True)
class Term:
    role: Role
    specialty: str = ""


def words_of(name: str) -> list[str]:
    """English words and Chinese characters, the same however they are spelt. Numbers are dropped."""
    text = unicodedata.normalize("NFKC", name).lower().translate(_SIMPLIFIED)
    return [_plain(word) for word in _TOKEN.findall(text)]


def terms_of(name: str) -> list[list[Term]]:
    """The terms of each part of a name, where "and" or a comma outside a term starts a new part."""
    words: list[str] = []
    breaks = set()
    for word in words_of(name):
        if word in _AND:
            breaks.add(len(words))
        else:
            words.append(_corrected(word))
    found = list(_longest_first(words))
    unknown = {start for start, _, term in found if term.role == "unknown" and _is_character(words[start])}
    parts: list[list[Term]] = [[]]
    for start, stop, term in found:
        if start in breaks:
            parts.append([])
        # A lone character beside an unknown one is half of some other word, as 心 is in 爱心.
        is_half = stop - start == 1 and _is_character(words[start]) and unknown & {start - 1, stop}
        parts[-1].append(Term("unknown") if is_half else term)
    return parts


def _longest_first(words: list[str]) -> Iterator[tuple[int, int, Term]]:
    known, start = _terms(), 0
    while start < len(words):
        stops = range(min(len(words), start + _LONGEST_TERM), start, -1)
        stop = next((stop for stop in stops if tuple(words[start:stop]) in known), start + 1)
        yield start, stop, known.get(tuple(words[start:stop]), Term("unknown"))
        start = stop


@functools.cache
def _terms() -> dict[tuple[str, ...], Term]:
    terms = {_key(word): Term("filler") for word in phrases("department_words", "filler")}
    for name, specialty in specialties().items():
        terms |= {_key(one): Term("covers", name) for one in specialty.covers}
        terms |= {_key(one): Term("same", name) for one in (name, specialty.chinese, *specialty.same)}
    for name, specialty in specialties().items():
        # "Pediatrics" qualifies what stands beside it just as "children's" does.
        own = [key for key, term in terms.items() if term == Term("same", name)] if specialty.prefixes else []
        terms |= dict.fromkeys([*own, *map(_key, specialty.prefixes)], Term("prefix", name))
    return terms


def _key(name: str) -> tuple[str, ...]:
    """Without a final 科, so that 普外科 is also found in 普外一科 and 普外门诊."""
    words = tuple(word for word in words_of(name) if word not in _AND)
    return words[:-1] if words[-1] == "科" and len(words) > 2 else words


def _plain(word: str) -> str:
    word = fold(word)
    ending = next((ending for ending in _ENDINGS if word.endswith(ending)), None)
    return word.removesuffix(ending) + _ENDINGS[ending] if ending else word


def _is_character(word: str) -> bool:
    return "一" <= word <= "鿿"


@functools.cache
def _known_words() -> list[str]:
    return sorted({word for key in _terms() for word in key if len(word) >= _SHORTEST_CORRECTED})


def _corrected(word: str) -> str:
    """The one known word that a slip of one letter could have made this from."""
    if len(word) < _SHORTEST_CORRECTED:
        return word
    close = process.extract(word, _known_words(), scorer=OSA.distance, score_cutoff=1)
    return close[0][0] if len(close) == 1 else word
