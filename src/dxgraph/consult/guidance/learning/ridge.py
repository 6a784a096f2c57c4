"""Ridge regression in closed form, which also says what each lesson would get had it been left out."""

import math

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from dxgraph.consult.guidance.learning.wording import Floats

# Solving takes the cube of the rows, so more than these are solved in blocks, whose solutions are averaged.
_BLOCK = 3000
_PENALTY = 1.0


def solve(vectors: sparse.csr_matrix, targets: Floats) -> tuple[Floats, Floats]:
    """Each row's coefficients, and its prediction from all the other rows.

    A new vector's prediction is the coefficients' sum, weighted by its dot product with each row.
    """
    blocks = math.ceil(len(targets) / _BLOCK)
    coefficients, own_part = np.zeros_like(targets), np.zeros_like(targets)
    # An average has less variance than its parts, which so need less of a penalty.
    penalty = _PENALTY / math.sqrt(max(blocks, 1))
    for block in range(blocks):
        rows = slice(block, None, blocks)
        inverse = _inverse(_products(vectors[rows]), penalty)
        solution = inverse @ targets[rows].astype(np.float32)
        coefficients[rows] = solution / blocks
        own_part[rows] = solution * (1 / np.diag(inverse) - penalty)[:, None] / blocks
    return coefficients, vectors @ (vectors.T @ coefficients) - own_part


def _products(vectors: sparse.csr_matrix) -> Floats:
    """Common terms are most of the work, and are much faster to multiply as a dense matrix."""
    is_common = np.bincount(vectors.indices, minlength=vectors.shape[1]) > vectors.shape[0] / 25
    common, rare = vectors[:, is_common].toarray(), vectors[:, ~is_common]
    products: Floats = common @ common.T + (rare @ rare.T).toarray()
    return products


def _inverse(products: Floats, penalty: float) -> Floats:
    products[np.diag_indices_from(products)] += penalty
    factor, _ = lapack.spotrf(products.T, lower=True, overwrite_a=True)
    lower, _ = lapack.spotri(factor, lower=True, overwrite_c=True)
    inverse: Floats = lower + np.tril(lower, -1).T
    return inverse
