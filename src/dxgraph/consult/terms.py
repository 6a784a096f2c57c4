"""Cuts texts into terms: the stems of their words, shortened so that "eosinophils" meets "eosinophilic"."""

import functools
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.consult.arrays import Matrix, Numbers, matrix
from dxgraph.language.tokens import name_words
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import Word, stem_of

_LETTERS_KEPT = 7
_TEXTS_AT_ONCE = 5000
_EVERYDAY = frozenset(map(stem_of, phrases("case_words", "in any case")))


def terms_of(word: Word) -> list[str]:
    if not word.content or word.number:
        return []
    return [stem[:_LETTERS_KEPT] for stem in word.stems if len(stem) > 1 and stem not in _EVERYDAY]


@functools.lru_cache(maxsize=50_000)
def terms_in(text: str) -> tuple[str, ...]:
    return tuple(term for word in name_words(text) for term in terms_of(word))


class Terms:
    """Counts the terms of groups of texts. Each of `counts` has a row for a text and a column for a term."""

    def __init__(self, *groups: pa.Array | Sequence[str]) -> None:
        self.number: dict[str, int] = {}
        self._of_word: dict[str, int] = {}
        counted = [self._count(pa.array(texts, pa.string())) for texts in groups]
        self.counts: list[Matrix] = [
            matrix(rows, columns, 1, (len(texts), len(self.number)))
            for texts, (rows, columns) in zip(groups, counted, strict=True)
        ]

    def known(self, terms: Iterable[str]) -> list[int]:
        return [self.number[term] for term in terms if term in self.number]

    def _count(self, texts: pa.Array) -> tuple[Numbers, Numbers]:
        """Arrow splits the words, so that only the distinct ones are analysed."""
        rows, columns = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            lowered = pc.utf8_lower(texts[first : first + _TEXTS_AT_ONCE])
            split = pc.utf8_split_whitespace(lowered)
            words = pc.dictionary_encode(pc.utf8_trim(pc.list_flatten(split), ".,;:()"))
            parts = pc.split_pattern_regex(words.dictionary, r"[^\pL\pN]+").to_pylist()
            terms = pa.array([self._numbers(part) for part in parts], pa.list_(pa.int32())).take(
                words.indices
            )
            rows.append(first + pc.list_parent_indices(split).take(pc.list_parent_indices(terms)).to_numpy())
            columns.append(pc.list_flatten(terms).to_numpy())
        return np.concatenate(rows), np.concatenate(columns)

    def _numbers(self, words: list[str]) -> list[int]:
        for word in words:
            if word not in self._of_word:
                found = terms_of(Word(word)) if word else []
                self._of_word[word] = self.number.setdefault(found[0], len(self.number)) if found else -1
        return [number for word in words if (number := self._of_word[word]) >= 0]
