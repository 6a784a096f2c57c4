"""Fits the diagnoser's weights on cases that the workspace was not built from, and writes them.

    python benchmarks/tune_diagnosis.py --kb kb vignettes.jsonl reports.jsonl tuning_cases.jsonl

Each phase is a softmax over candidate diseases, fitted by maximum likelihood. A case whose diagnosis the
graph lacks is left out. `dxgraph evaluate diagnosis` then measures the result.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from dxgraph import KnowledgeBase
from dxgraph.consult import weights
from dxgraph.consult.atlas import Atlas
from dxgraph.consult.case import read_case
from dxgraph.consult.contrast import contrast
from dxgraph.consult.ranker import LEADERS, Ranker
from dxgraph.queries.graph import whole

CANDIDATES = 300
PENALTY = 2e-3
# What medicine settles is not left to the cases. A vignette denies what its author wants thought of, so
# unbounded, a denial would count for a disease. The case reports are cut so that none names its diagnosis.
BOUNDS = {
    "denied": (None, -0.15),
    "telling denials": (None, -0.05),
    "paraphrases": (0.1, None),
    "already known": (-1.5, 0),
    "ruled out": (-4, -2),
    "too old": (-3, 0),
    "validated units": (0, None),
    "telling findings": (0, None),
    "telling words": (0, None),
}


def fitted(examples: list[tuple[dict, np.ndarray]]) -> dict[str, float]:
    """Each example has the features of its candidates, and which of them are right."""
    names = list(examples[0][0])
    values = np.array([np.stack(list(features.values()), axis=1) for features, _ in examples])
    is_right = np.array([right for _, right in examples])
    scales = values.std(axis=(0, 1)) + 1e-9
    values /= scales

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        scores = values @ scaled
        of_right = np.where(is_right, scores, -np.inf)
        everything, right = (logsumexp(one, axis=1, keepdims=True) for one in (scores, of_right))
        gradient = np.einsum("cd,cdf->f", np.exp(scores - everything) - np.exp(of_right - right), values)
        mean = (everything - right).mean() + PENALTY * scaled @ scaled
        return mean, gradient / len(values) + 2 * PENALTY * scaled

    bounds = [
        [None if limit is None else limit * scale for limit in BOUNDS.get(name, (None, None))]
        for name, scale in zip(names, scales, strict=True)
    ]
    best = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds)
    print(f"{len(examples):,} cases, loss {best.fun:.3f}")
    return {name: float(f"{weight:.2g}") for name, weight in zip(names, best.x / scales, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", type=Path, nargs="+")
    parser.add_argument("--kb", required=True)
    arguments = parser.parse_args()
    with KnowledgeBase(arguments.kb) as kb:
        ranker = Ranker(Atlas(whole(kb.graph(unconfirmed=True))))
    weighings = []
    for row in (json.loads(line) for path in arguments.cases for line in path.read_bytes().splitlines()):
        if right := ranker.linker.by_name(row["diagnoses"][0]):
            weighings.append((ranker.scales.weigh(read_case(ranker.atlas.lexicon, row["text"])), right))

    examples = []
    for weighing, right in weighings:
        features = weighing.features
        chosen = np.argsort(-features["words"] - features["findings"] - features["records"])[:CANDIDATES]
        if (is_right := np.isin(chosen, right)).any():
            examples.append(({name: values[chosen] for name, values in features.items()}, is_right))
    first = fitted(examples)

    examples = []
    for weighing, right in weighings:
        scores = weights.weighed(weighing.features, first)
        leaders = np.argsort(-scores)[:LEADERS]
        if (is_right := np.isin(leaders, right)).any():
            examples.append((contrast(weighing, leaders, scores[leaders], ranker.atlas.diseases), is_right))
    lines = ["# Fitted by benchmarks/tune_diagnosis.py."]
    for phase, found in (("differential", first), ("contrast", fitted(examples))):
        lines += ["", f"[{phase}]", *(f'"{name}" = {weight}' for name, weight in found.items())]
    weights.WEIGHTS_FILE.write_text("\n".join(lines) + "\n", "utf-8")
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
