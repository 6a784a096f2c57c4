"""The hypothesis generator: a logistic regression on dialogues that are cut short at random."""

import math
from typing import Any

import numpy as np
from scipy import optimize, sparse, special

from dxgraph.consult.arrays import Floats, Matrix
from dxgraph.consult.interview.site.charts import Charts
from dxgraph.consult.interview.site.expectations import Expectations, information
from dxgraph.consult.interview.site.findings import ABSENT, PRESENT, UNSURE, Marks, States

_DIALOGUES, _FEWEST_CUTS, _MOST_CUTS = 16_000, 2, 30
_QUESTIONS = (2, 20)
# The chance that a dialogue holds back a finding of its opening, and its age and sex.
_HELD_BACK, _NO_TRAITS = 0.15, 0.3
# The higher, the more often the most telling questions are among those asked.
_GREED = 1.25
_PENALTY, _STEPS = 1.25, 60
# A feature's size sets how freely its weight is fitted.
_DETAIL, _INTERCEPT = 0.5, 3.0


def chances(opening: States, answers: States, traits: Marks, implied: Marks, weights: Floats) -> Floats:
    """Of each diagnosis, with a row for each dialogue."""
    features = np.hstack(_features(opening, answers, traits, implied))
    return np.asarray(special.softmax(features @ weights, axis=1))


def trained(charts: Charts) -> Floats:
    random, count = np.random.default_rng(0), len(charts.labels)
    cuts = min(max(math.ceil(_DIALOGUES / count), _FEWEST_CUTS), _MOST_CUTS)
    preference = _GREED * np.log(_first_gains(charts) + 1e-5)
    dialogues = []
    for _ in range(cuts):
        traits = charts.traits & (random.random((count, 1)) >= _NO_TRAITS)
        dialogues.append(_sparse(_features(*_cut(charts, preference, random), traits, charts.implied)))
    return _regression(sparse.vstack(dialogues, "csr"), np.tile(charts.labels, (cuts, 1)), cuts * _PENALTY)


def _features(opening: States, answers: States, traits: Marks, implied: Marks) -> list[Any]:
    """Blocks of columns. When a finding was told, and what it implies, are details."""
    present, absent = ((opening == state) | (answers == state) for state in (PRESENT, ABSENT))
    when = (states == state for states in (opening, answers) for state in (PRESENT, ABSENT))
    details = (*when, present | absent, present.astype(np.float32) @ implied > 0, traits)
    constant = np.full((len(present), 1), _INTERCEPT)
    return [constant, present, absent, answers == UNSURE, *(np.float32(_DETAIL) * one for one in details)]


def _first_gains(charts: Charts) -> Floats:
    """From the opening alone: questions that were chosen with the diagnosis in view would give it away."""
    features = _sparse(_features(charts.opening, 0 * charts.hidden, charts.traits, charts.implied))
    first = special.softmax(features @ _regression(features, charts.labels, _PENALTY), axis=1)
    return information(first, Expectations(charts).usual)


def _cut(charts: Charts, preference: Floats, random: np.random.Generator) -> tuple[States, States]:
    """A dialogue for each interview: its opening, and its answers to some likely questions."""
    count, findings = shape = charts.opening.shape
    opening = charts.opening * (random.random(shape) >= _HELD_BACK)
    truth = charts.opening + charts.hidden
    order = np.where(opening > 0, np.inf, -preference - random.gumbel(size=shape)).argsort(kind="stable")
    is_asked = np.zeros(shape, bool)
    np.put_along_axis(is_asked, order, np.arange(findings) < random.integers(*_QUESTIONS, (count, 1)), axis=1)
    return opening, (np.where(truth > 0, truth, UNSURE) * (is_asked & (opening == 0))).astype(np.int8)


def _sparse(features: list[Any]) -> Matrix:
    return sparse.hstack([sparse.csr_array(one, dtype=np.float32) for one in features], "csr")


def _regression(features: Matrix, labels: Floats, penalty: float) -> Floats:
    """Unlike scikit-learn's, it takes several diagnoses in a row, and one that no row has."""
    # Steps are scaled to each feature's commonness, which takes far fewer of them.
    scales = 1 / np.sqrt(penalty + 0.1 * features.power(2).sum(axis=0))[:, None]
    shape = features.shape[1], labels.shape[1]

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(shape) * scales
        logs = special.log_softmax(features @ weights.astype(np.float32), axis=1)
        slope = features.T @ (np.exp(logs) - labels) + penalty * weights
        return penalty / 2 * (weights**2).sum() - (labels * logs).sum(dtype=float), (slope * scales).ravel()

    start = np.zeros(math.prod(shape))
    found = optimize.minimize(
        loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS, "ftol": 1e-5}
    )
    return np.asarray(found.x.reshape(shape) * scales, np.float32)
