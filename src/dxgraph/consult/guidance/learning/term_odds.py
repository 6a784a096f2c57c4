"""Naive Bayes over terms. It trusts a rare, telling word more than ridge regression does."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from dxgraph.consult.guidance.learning.wording import Floats

# A term starts as if this many lessons had shown it to say nothing.
_SMOOTHING = 3.0


class TermOdds:
    def __init__(self, vectors: sparse.csr_matrix, departments: Floats) -> None:
        self._vectors = vectors
        self._shares = departments / departments.sum(axis=1, keepdims=True)
        self._prior = (self._shares.sum(axis=0) + 1) / (len(departments) + departments.shape[1])
        self._seen = vectors.sign().T @ self._shares

    def of(self, vectors: sparse.csr_matrix) -> Floats:
        """For each row and department, how much likelier its terms make the department."""
        return np.array([self._odds(self._seen[terms]) for terms in _rows(vectors)])

    def left_out(self, rows: slice) -> Floats:
        """The same for some of the lessons, each from all the others."""
        lessons = zip(_rows(self._vectors[rows]), self._shares[rows], strict=True)
        odds = [self._odds(self._seen[terms] - share) for terms, share in lessons]
        return np.reshape(odds, self._shares[rows].shape)

    def _odds(self, seen: Floats) -> Floats:
        totals = seen.sum(axis=1, keepdims=True)
        lift = (seen / self._prior + _SMOOTHING) / (totals + _SMOOTHING)
        odds: Floats = np.log(lift).sum(axis=0) / np.sqrt(1 + (totals > 0.5).sum()) / 10
        return odds


def _rows(vectors: sparse.csr_matrix) -> list[np.ndarray]:
    return [vectors.indices[start:end] for start, end in pairwise(vectors.indptr)]
