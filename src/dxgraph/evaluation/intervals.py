"""Turns counts into measures with 95% intervals."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dxgraph.schema.evaluation import ALL, Estimate, Measure

Array = NDArray[np.float64]
# For each row of the data, numbers that add up over rows.
Tallies = Sequence[Sequence[float]]

_RESAMPLES = 2000
_CELLS_AT_ONCE = 2_000_000
_Z = 1.96
_DIGITS = 6


@dataclass(frozen=True)
class Bootstrap:
    """Resamples rows. dxgraph and the baseline get the same draws, which pairs their difference."""

    seed: int
    group: str = ALL

    def share(self, name: str, ours: Sequence[float], theirs: Sequence[float] = ()) -> Measure:
        """The mean of a score that each row has."""
        return self.ratio(name, [(one, 1) for one in ours], [(one, 1) for one in theirs])

    def ratio(self, name: str, ours: Tallies, theirs: Tallies = ()) -> Measure:
        """From each row's part and whole."""
        measure = self.statistic(name, lambda sums: sums[:, 0] / sums[:, 1], ours, theirs)
        return replace(measure, n=round(sum(whole for _, whole in ours)))

    def detection(self, name: str, ours: Tallies, theirs: Tallies) -> list[Measure]:
        """Precision, recall and F1, from each row's hits, predictions and gold items."""
        precision = self.ratio(f"{name} precision", *([row[:2] for row in one] for one in (ours, theirs)))
        recall = self.ratio(f"{name} recall", *([row[::2] for row in one] for one in (ours, theirs)))
        f1 = self.statistic(f"{name} F1", lambda sums: 2 * sums[:, 0] / sums[:, 1:].sum(1), ours, theirs)
        return [precision, recall, replace(f1, n=recall.n)]

    def statistic(
        self, name: str, of_sums: Callable[[Array], Array], ours: Tallies, theirs: Tallies
    ) -> Measure:
        """`of_sums` gets one row of sums for each resample."""
        if not ours:
            return Measure(name, self.group, 0, None)
        with np.errstate(divide="ignore", invalid="ignore"):
            score = of_sums(self._sums(ours))
            if not theirs:
                return Measure(name, self.group, len(ours), _estimate(score))
            baseline = of_sums(self._sums(theirs))
        difference = _estimate(score - baseline)
        return Measure(name, self.group, len(ours), _estimate(score), _estimate(baseline), difference)

    def _sums(self, tallies: Tallies) -> Array:
        """Those of the rows as they are, then those of each resample."""
        rows = np.array(tallies, np.float64)
        random = np.random.default_rng(self.seed)
        step = max(1, _CELLS_AT_ONCE // rows.size)
        sums = [rows.sum(0, keepdims=True)]
        for done in range(0, _RESAMPLES, step):
            drawn = random.integers(len(rows), size=(min(step, _RESAMPLES - done), len(rows)))
            sums.append(np.stack([column[drawn].sum(1) for column in rows.T], 1))
        return np.concatenate(sums)


def _estimate(values: Array) -> Estimate | None:
    if np.isnan(values[0]):
        return None
    return _rounded(values[0], *np.nanpercentile(values[1:], [2.5, 97.5]))


def _rounded(*values: float) -> Estimate:
    return Estimate(*(round(float(value), _DIGITS) + 0.0 for value in values))  # + 0.0 turns -0.0 into 0.0


def wilson(verdicts: Sequence[bool]) -> Estimate:
    """A share whose interval, unlike a bootstrap's, does not shrink to nothing when all agree."""
    count = len(verdicts)
    share, pull = sum(verdicts) / count, _Z**2 / count
    spread = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return _rounded(share, *((share + pull / 2 + side) / (1 + pull) for side in (-spread, spread)))
