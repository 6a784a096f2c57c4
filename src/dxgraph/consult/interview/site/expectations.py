"""How a patient with each diagnosis is expected to answer, and how much that would tell."""

import numpy as np
from scipy import sparse

from dxgraph.consult.arrays import Floats, Numbers
from dxgraph.consult.interview.site.charts import Charts
from dxgraph.consult.interview.site.findings import ABSENT, PRESENT, UNASKED, UNSURE, States

# What was told at once says less of what is told when asked.
_OF_AN_OPENING = 0.3
# In patients: how far a diagnosis leans on all diagnoses, and the like patients on all who have it.
_ALL_DIAGNOSES, _ALL_WITH_IT = 2, 20
# How much an answer in common brings two patients together.
_AFFINITY = 0.5
_LISTED_AS = {PRESENT: PRESENT, ABSENT: ABSENT, UNSURE: UNASKED}


class Expectations:
    """Chances have an axis for the diagnosis, the answer (yes, no, or not listed) and the finding."""

    def __init__(self, charts: Charts) -> None:
        self._states, self._labels = charts.opening + charts.hidden, charts.labels
        weights = np.where(charts.opening > 0, np.float32(_OF_AN_OPENING), np.float32(1))
        # Side by side: yes, no, and the weight that an opening lacks.
        blocks = [weights * (self._states == PRESENT), weights * (self._states == ABSENT), 1 - weights]
        self._listed = sparse.hstack([sparse.csr_array(one) for one in blocks], "csr")
        counts = self._counts(self._labels)
        overall = _shares(counts.sum(axis=0, keepdims=True) + 0.1)
        self.usual = _shares(counts + _ALL_DIAGNOSES * overall)

    def given(self, states: States, diagnoses: Numbers) -> Floats:
        """The site's patients count for more if they share these answers, above all the rare ones."""
        known = np.flatnonzero(states)
        same = self._states[:, known] == [_LISTED_AS[state] for state in states[known]]
        closeness = same @ np.log1p(_AFFINITY / (1 - _AFFINITY) / np.sqrt(same.mean(axis=0) + 1e-3))
        weights = self._labels[:, diagnoses] * np.exp(closeness - closeness.max())[:, None]
        # So that they add up to the number of patients that they are worth.
        weights *= weights.sum(axis=0) / np.maximum((weights**2).sum(axis=0), 1e-300)
        return _shares(self._counts(weights) + _ALL_WITH_IT * self.usual[diagnoses])

    def _counts(self, weights: Floats) -> Floats:
        counts = np.asarray(self._listed.T @ weights, float).T.reshape(weights.shape[1], 3, -1)
        counts[:, 2] = np.maximum(weights.sum(axis=0)[:, None] - counts.sum(axis=1), 0)
        return counts


def yes_or_no(answers: Floats) -> Floats:
    """For a patient who denies all that they do not have."""
    return np.stack([answers[:, 0], 1 - answers[:, 0]], axis=1)


def information(chances: Floats, answers: Floats) -> Floats:
    """The bits that each answer tells of the diagnosis. `chances` may have a row for each patient."""
    bits = chances @ (answers * np.log2(answers)).sum(axis=1)
    for answer in range(answers.shape[1]):
        expected = chances @ answers[:, answer]
        bits -= expected * np.log2(expected)
    return np.asarray(np.maximum(bits, 0))


def _shares(counts: Floats) -> Floats:
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))
