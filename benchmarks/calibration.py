"""How well chances foretell verdicts. `right` is an array of booleans."""

import numpy as np

_BINS = 10
_RESAMPLES = 500


def brier(chances: np.ndarray, right: np.ndarray) -> float:
    return float(np.mean((chances - right) ** 2))


def calibration_error(chances: np.ndarray, right: np.ndarray, *, equal_counts: bool = False) -> float:
    """Bins of equal counts are the harder test where most chances lie close together."""
    steps = np.arange(1, _BINS) / _BINS
    bins = np.digitize(chances, np.quantile(chances, steps) if equal_counts else steps)
    return float(np.abs(np.bincount(bins, chances - right)).sum() / len(right))


def auc(chances: np.ndarray, right: np.ndarray) -> float:
    """How often a right unit outranks a wrong one. A tie counts half."""
    wrong = np.sort(chances[~right])
    places = sum(np.searchsorted(wrong, chances[right], side).sum() for side in ("left", "right"))
    pairs = len(wrong) * right.sum()
    return float(places / (2 * pairs)) if pairs else float("nan")


def auc_interval(chances: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The middle 95% over resampled units."""
    samples = np.random.default_rng(0).integers(len(right), size=(_RESAMPLES, len(right)))
    return np.nanquantile([auc(chances[one], right[one]) for one in samples], [0.025, 0.975])
