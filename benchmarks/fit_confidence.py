"""Fits the weights of a unit's confidence to audit labels, and tests them on other diseases.

    python benchmarks/fit_confidence.py --kb kb labels/*_labels.jsonl

Labels are quote by quote, as in audit_guide.md. Beside each X_labels.jsonl lie the X_sample.jsonl and
X_key.jsonl that quote_sample.py drew. The workspace must be built by the rules of this checkout. Build again
to give it the new confidences.
"""

import argparse
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from calibration import auc, auc_interval, brier, calibration_error
from labelled_units import Labelled, labelled_units, read_verdicts

from dxgraph.kb.workspace import Workspace
from dxgraph.language.lexicon import Lexicon
from dxgraph.workers.resources import LEXICON_TABLES, Resources
from dxgraph.workers.score import WEIGHTS
from dxgraph.workers.score_features import features

_FOLDS = 10
_PENALTY = 5.0
# These set the share of right units in each status, which must not be pulled towards a half.
_LIGHT_PENALTIES = {"baseline": 0.01, "validated": 0.01}
_BOUNDS = {
    "validated": (0, np.inf),
    "further_confirmations": (0, np.inf),
    "other_publisher": (0, np.inf),
    "sentence_names_disease": (0, np.inf),
    # Too rare in a random sample to be fitted, so its least cost is assumed.
    "contradictions": (-np.inf, -0.25),
    "only_implied": (-np.inf, 0),
    "narrower_finding": (-np.inf, 0),
    "article_on_something_else": (-np.inf, 0),
    "title_has_another_name": (-np.inf, 0),
}
_MOST_STEPS, _SETTLED = 1000, 1e-6
_THRESHOLDS = (0.7, 0.8, 0.85, 0.9, 0.95)


class Quotes:
    """One row for each quote that decides an audit."""

    def __init__(self, lexicon: Lexicon, units: Sequence[Labelled]) -> None:
        rows = [
            (number, quote, unit.verdicts[place], all(unit.verdicts[:place]))
            for number, unit in enumerate(units)
            for place, quote in enumerate(features(lexicon, unit.finding, unit.supports, unit.contradictions))
        ]
        owners, quotes, right, reached = zip(*rows, strict=True)
        self.names = list(quotes[0])
        self._values = np.array([list(quote.values()) for quote in quotes], float)
        self._owners, self._right, self._reached = np.array(owners), np.array(right), np.array(reached)

    def fit(self, is_used: np.ndarray) -> np.ndarray:
        """Ridge logistic regression on some units, by projected Newton steps.

        Faults come in pairs, so a second quote counts only after a right first one. The product of the two
        chances is then the chance that both are right.
        """
        rows = is_used[self._owners] & self._reached
        values, right = self._values[rows], self._right[rows]
        penalties = np.array([_LIGHT_PENALTIES.get(name, _PENALTY) for name in self.names])
        low, high = np.array([_BOUNDS.get(name, (-np.inf, np.inf)) for name in self.names]).T
        weights = np.clip(np.zeros(len(self.names)), low, high)
        for _ in range(_MOST_STEPS):
            chances = 1 / (1 + np.exp(-values @ weights))
            slope = values.T @ (chances - right) + penalties * weights
            free = ~((weights <= low) & (slope > 0) | (weights >= high) & (slope < 0))
            if np.abs(slope[free]).max() < _SETTLED:
                return weights
            curvature = (values.T * chances * (1 - chances)) @ values + np.diag(penalties)
            weights[free] -= np.linalg.solve(curvature[np.ix_(free, free)], slope[free])
            weights = np.clip(weights, low, high)
        raise SystemExit("The fit does not settle. Give more labels")

    def confidences(self, weights: np.ndarray) -> np.ndarray:
        return np.exp(np.bincount(self._owners, -np.logaddexp(0, -self._values @ weights)))


def held_out(quotes: Quotes, units: Sequence[Labelled]) -> np.ndarray:
    """Each unit's confidence, by weights that were fitted without its disease."""
    diseases, places = np.unique([unit.disease for unit in units], return_inverse=True)
    folds = np.random.default_rng(0).permutation(len(diseases))[places] % _FOLDS
    by_fold = np.array([quotes.confidences(quotes.fit(folds != fold)) for fold in range(_FOLDS)])
    return by_fold[folds, np.arange(len(units))]


def report(status: str, units: Sequence[Labelled], fitted: np.ndarray) -> None:
    right = np.array([all(unit.verdicts) for unit in units])
    print(f"\n{status}: {right.sum()} of {len(units)} right ({right.mean():.1%})")
    print(f"  {'':18}{'ECE':>6}{'ECE, equal counts':>19}{'Brier':>8}{'AUC':>7}")
    for name, chances in {
        "fitted, held out": fitted,
        "stored": np.array([unit.stored_confidence for unit in units]),
        "share right": np.full(len(units), right.mean()),
    }.items():
        low, high = auc_interval(chances, right)
        print(
            f"  {name:18}{calibration_error(chances, right):6.3f}"
            f"{calibration_error(chances, right, equal_counts=True):19.3f}"
            f"{brier(chances, right):8.4f}{auc(chances, right):7.3f} ({low:.2f} to {high:.2f})"
        )
    for least in _THRESHOLDS:
        if (kept := fitted >= least).any():
            print(f"  from {least:.2f}: keeps {kept.mean():.0%}, of which {right[kept].mean():.1%} are right")


def write_weights(path: Path, weights: dict[str, float], validated: int, unconfirmed: int) -> None:
    lines = [
        "# What each feature in score_features.py adds to the log-odds that a quote supports its unit.",
        f"# benchmarks/fit_confidence.py fitted it to {validated} validated and {unconfirmed} other units.",
        *(f"{name:34}{weight:+.3f}" for name, weight in weights.items()),
    ]
    path.write_text("\n".join(lines) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("labels", type=Path, nargs="+")
    parser.add_argument("--kb", type=Path, required=True)
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="default: the weights that builds use")
    arguments = parser.parse_args()
    with closing(Workspace(arguments.kb).pin()) as generation:
        lexicon = tuple(generation.shards(table)["all"] for table in LEXICON_TABLES)
        resources = Resources(lexicon, index_path=generation.shards("index")["bm25"])
        units, skipped = labelled_units(generation, resources, read_verdicts(arguments.labels))
        print(f"{len(units)} labelled units; skipped: {dict(skipped) or 0}")
        is_validated = np.array([len(unit.supports) > 1 for unit in units], bool)
        if is_validated.all() or not is_validated.any():
            raise SystemExit("The fit needs labels of both validated and unconfirmed units")
        quotes = Quotes(resources.lexicon, units)
    fitted = held_out(quotes, units)
    for status, chosen in (("validated", is_validated), ("unconfirmed", ~is_validated)):
        report(status, [units[at] for at in np.flatnonzero(chosen)], fitted[chosen])
    weights = dict(zip(quotes.names, quotes.fit(np.ones(len(units), bool)), strict=True))
    write_weights(arguments.out, weights, is_validated.sum(), (~is_validated).sum())
    print(f"\nWrote {arguments.out}")


if __name__ == "__main__":
    main()
