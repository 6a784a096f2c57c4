"""A distribution over the sets of one size, in which a set's chance grows with its labels' summed scores."""

import numpy as np

from dxgraph.consult.guidance.learning.wording import Floats

# Below the best score by more than this, a label is as good as impossible, and products would underflow.
_RANGE = 30.0


def among_sets(scores: Floats, size: int) -> tuple[Floats, Floats]:
    """For each row, the log of the sum of exp(score) over all sets of `size`, and each label's chance."""
    best = scores.max(axis=1)
    weights = np.exp(np.maximum(scores - best[:, None], -_RANGE)).T
    # The total weight of the sets of each size, among the labels before each one, and among those after.
    before, after = _totals(weights, size), _totals(weights[::-1], size)
    total = before[size, -1]
    others = (before[:size, :-1] * after[size - 1 :: -1, -2::-1]).sum(axis=0)
    return np.log(total) + size * best, (weights * others / total).T


def _totals(weights: Floats, size: int) -> Floats:
    totals = np.zeros((size + 1, len(weights) + 1, weights.shape[1]))
    totals[0] = 1
    for smaller in range(size):
        np.cumsum(weights * totals[smaller, :-1], axis=0, out=totals[smaller + 1, 1:])
    return totals
