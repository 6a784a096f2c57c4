"""How far to trust each sign, fitted on how the lessons fared when they were left out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from dxgraph.consult.guidance.learning.evidence import Evidence
from dxgraph.consult.guidance.learning.sets import among_sets
from dxgraph.consult.guidance.learning.wording import Floats

# Where the weights start, and stay while there are few lessons. Other signs start at 0.
_START = {"whole": 3.0, "opening": 2.0, "sequel": 1.0, "advice": 3.0, "named": 1.0, "often_alone": 1.0}
_PULL = 0.2
_SIZE_PULL = 10.0
# Answers of one department that are imagined, so that a few lessons do not make every answer long.
_IMAGINED = 2


@dataclass(frozen=True)
class Corrections:
    """`alone` and `together` weigh a label's signs in answers of one department, and of several.

    The rest is a multinomial regression for which of `sizes` an answer has.
    """

    alone: Floats
    together: Floats
    sizes: NDArray[np.int64]
    size_weights: Floats
    centre: Floats
    spread: Floats

    @classmethod
    def fit(cls, evidence: Evidence, answers: NDArray[np.bool_], rows: NDArray[np.bool_]) -> "Corrections":
        signs = np.stack(list(evidence.signs.values()), axis=2)[rows]
        answers, size_signs = answers[rows], evidence.size_signs[rows]
        size = answers.sum(axis=1)
        start = np.array([_START.get(name, 0.0) for name in evidence.signs])
        alone = _label_weights(signs[size == 1], answers[size == 1], start)
        together = _label_weights(signs[size > 1], answers[size > 1], start)
        centre = size_signs.sum(axis=0) / max(len(size), 1)
        spread = np.sqrt((((size_signs - centre) ** 2).sum(axis=0) + 1) / (len(size) + 1))
        sizes, classes = np.unique([*size, *[1] * _IMAGINED], return_inverse=True)
        padded = np.vstack([size_signs, *[centre] * _IMAGINED])
        weights = _size_weights(_standard(padded, centre, spread), np.eye(len(sizes))[classes])
        return cls(alone, together, sizes, weights, centre, spread)

    def scores(self, evidence: Evidence) -> tuple[Floats, Floats]:
        """Each label's score as the only department, and as one of several."""
        signs = np.stack(list(evidence.signs.values()), axis=2)
        return signs @ self.alone, signs @ self.together

    def size_chances(self, evidence: Evidence) -> Floats:
        scores = _standard(evidence.size_signs, self.centre, self.spread) @ self.size_weights
        chances: Floats = special.softmax(scores, axis=1)
        return chances


def _label_weights(signs: Floats, answers: NDArray[np.bool_], start: Floats) -> Floats:
    """Those that make each answer likeliest among the sets of its size."""
    sizes = answers.sum(axis=1)
    groups = [(size, signs[sizes == size], answers[sizes == size]) for size in np.unique(sizes)]

    def loss(weights: Floats) -> tuple[float, Floats]:
        slope = _PULL * (weights - start)
        total = slope @ (weights - start) / 2
        for size, group, right in groups:
            flat = group.reshape(-1, len(weights))
            scores = (flat @ weights).reshape(right.shape)
            log_total, chances = among_sets(scores, size)
            total += log_total.sum() - scores[right].sum()
            slope += (chances - right).ravel() @ flat
        return float(total), slope

    return _minimum(loss, start)


def _size_weights(signs: Floats, right: Floats) -> Floats:
    pull = np.full((signs.shape[1], 1), _SIZE_PULL)
    pull[0] = 0.01

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(signs.shape[1], -1)
        logs = special.log_softmax(signs @ weights, axis=1)
        slope = signs.T @ (np.exp(logs) - right) + pull * weights
        return (pull * weights**2).sum() / 2 - (logs * right).sum(), slope.ravel()

    return _minimum(loss, np.zeros(signs.shape[1] * right.shape[1])).reshape(signs.shape[1], -1)


def _standard(signs: Floats, centre: Floats, spread: Floats) -> Floats:
    return np.column_stack([np.ones(len(signs)), np.clip((signs - centre) / spread, -4, 4)])


def _minimum(loss: Callable[[Floats], tuple[float, Floats]], start: Floats) -> Floats:
    found: Floats = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x
    return found
