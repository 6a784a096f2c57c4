"""Naive Bayes over terms. It trusts a rare, telling word more than ridge regression does."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dxgraph.consult.guidance.learning.wording import Floats

# A term starts as if this many lessons had shown it to say nothing.
_SMOOTHING = 3.0
_TELLING = 3


class TermOdds:
    """Gives, for each row and department, how much likelier all its terms make it, and the most telling.

    The second finds a department that only one of several complaints is for.
    """

    def __init__(self, vectors: sparse.csr_matrix, departments: Floats) -> None:
        self._vectors = vectors
        self._shares = departments / departments.sum(axis=1, keepdims=True)
        self._prior = (self._shares.sum(axis=0) + 1) / (len(departments) + departments.shape[1])
        self._seen = vectors.sign().T @ self._shares

    def of(self, vectors: sparse.csr_matrix) -> tuple[Floats, Floats]:
        return self._odds(self._seen[terms] for terms in _rows(vectors))

    def left_out(self, rows: slice) -> tuple[Floats, Floats]:
        """For some of the lessons, each from all the others."""
        lessons = zip(_rows(self._vectors[rows]), self._shares[rows], strict=True)
        return self._odds(self._seen[terms] - share for terms, share in lessons)

    def _odds(self, rows: Iterable[Floats]) -> tuple[Floats, Floats]:
        overall, telling = [], []
        for seen in rows:
            totals = seen.sum(axis=1, keepdims=True)
            chances = (seen + _SMOOTHING * self._prior) / (totals + _SMOOTHING)
            overall.append(np.log(chances / self._prior).sum(axis=0) / np.sqrt(1 + (totals > 0.5).sum()) / 10)
            telling.append(np.sort(chances - self._prior, axis=0)[-_TELLING:].sum(axis=0) / _TELLING)
        return np.reshape(overall, (-1, len(self._prior))), np.reshape(telling, (-1, len(self._prior)))


def _rows(vectors: sparse.csr_matrix) -> Iterator[NDArray[np.int32]]:
    return (vectors.indices[start:end] for start, end in pairwise(vectors.indptr))
