"""Turns visits into sparse TF-IDF vectors, in the same way for Chinese and English."""

import math
import re
import unicodedata
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dxgraph.schema.visits import Visit

Floats = NDArray[np.float64]

# Terms are hashed, so that nothing fitted holds a word.
_COLUMNS = 2**20
# A Chinese character, a word or number in another script, or a mark.
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+|[^\w\s]")
_STEMS = (4, 6)
_AGES = (0.08, 0.25, 1, 3, 6, 12, 18, 25, 35, 45, 55, 65, 75)


def whole(visit: Visit) -> str:
    return ", ".join(filter(None, [visit.text, *sorted(visit.present)]))


def opening(visit: Visit) -> str:
    """What the patient says before anyone asks."""
    start, end = visit.turns[0] if visit.turns else (0, len(visit.text))
    return ", ".join(filter(None, [visit.text[start:end], *sorted(visit.present)]))


def sequel(visit: Visit) -> str:
    """The questions and answers after the opening."""
    return visit.text[visit.turns[0][1] :] if visit.turns else ""


def staff(visit: Visit) -> str:
    """All that lies between and after the patient's turns."""
    starts = [start for start, _ in visit.turns[1:]] + [len(visit.text)]
    return "".join(visit.text[end:start] for (_, end), start in zip(visit.turns, starts, strict=False))


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold())


def terms(text: str) -> NDArray[np.int64]:
    """The columns of each token, each two in a row, and the beginnings of long words."""
    words = tokens(text)
    single = np.fromiter(map(_hash, words), np.int64, len(words))
    pairs = (single[:-1] * 1_000_003 + single[1:]) % (2**32 - 5)
    stems = [_hash(f"<{word[:size]}") for word in words if len(word) > 3 for size in _STEMS]
    return np.asarray(np.concatenate([single, pairs, np.array(stems, np.int64)]) % _COLUMNS)


def facts(visit: Visit) -> NDArray[np.int64]:
    """The columns of the age, the sex and each denied symptom, whose words must not count as said."""
    names = [f"no {' '.join(tokens(symptom))}" for symptom in visit.absent]
    if visit.sex:
        names.append(f"sex {visit.sex}")
    if visit.age is not None:
        # Bands overlap, so that near ages share some.
        band = sum(visit.age >= age for age in _AGES)
        names += [f"age {band}", f"ages {band}", f"ages {band + 1}", f"{visit.sex} {band // 2}"]
    return np.array([_hash(name) for name in names], np.int64) % _COLUMNS


def counts(rows: Sequence[NDArray[np.int64]]) -> sparse.csr_matrix:
    ends = np.cumsum([0, *map(len, rows)])
    columns = np.concatenate([np.zeros(0, np.int64), *rows])
    matrix = sparse.csr_matrix((np.ones(len(columns), np.float32), columns, ends), (len(rows), _COLUMNS))
    matrix.sum_duplicates()
    return matrix


class Weighting:
    """Weighs terms by their rarity among some lessons."""

    def __init__(self, lessons: sparse.csr_matrix) -> None:
        columns, seen = np.unique(lessons.indices, return_counts=True)
        # The last entry stands for every term that no lesson has.
        self._known = np.append(columns, _COLUMNS)
        self._rarity = (1 + math.log(1 + lessons.shape[0]) - np.log1p(np.append(seen, 0))).astype(np.float32)

    def rarity(self, columns: NDArray[np.int32]) -> NDArray[np.float32]:
        return np.asarray(self._rarity[self._places(columns)])

    def vectors(self, rows: sparse.csr_matrix) -> sparse.csr_matrix:
        """Of length 1 before unknown terms go, so that a strange visit is far from every lesson."""
        places = self._places(rows.indices)
        weights = (1 + np.log(rows.data)) * self._rarity[places]
        row_of = np.repeat(np.arange(rows.shape[0], dtype=np.int32), np.diff(rows.indptr))
        weights /= np.sqrt(np.bincount(row_of, weights**2))[row_of]
        return sparse.csr_matrix((weights, places, rows.indptr), (rows.shape[0], len(self._known)))[:, :-1]

    def _places(self, columns: NDArray[np.int32]) -> NDArray[np.int64]:
        places = np.searchsorted(self._known, columns)
        return np.where(self._known[places] == columns, places, len(self._known) - 1)


@lru_cache(maxsize=2**16)
def _hash(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace"))
