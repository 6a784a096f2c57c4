"""A unit's confidence: the chance that a blind audit finds it right.

One logistic model gives the chance that the explaining quote supports the unit, and then the chance that the
first confirmation does too. `benchmarks/fit_confidence.py` fits its weights.
"""

import functools
import math
from collections.abc import Sequence
from pathlib import Path

from dxgraph.language.lexicon import Lexicon
from dxgraph.workers.score_features import Features, features
from dxgraph.workers.support import Support

WEIGHTS = Path(__file__).with_name("score_weights.txt")


def confidence(
    lexicon: Lexicon, finding: str, supports: Sequence[Support], contradicting_articles: int
) -> float:
    """`supports` are the explanation, then the confirmations."""
    return round(math.prod(map(_chance, features(lexicon, finding, supports, contradicting_articles))), 3)


def _chance(quote: Features) -> float:
    weights = _weights()
    return 1 / (1 + math.exp(-sum([weights[name] * value for name, value in quote.items()])))


@functools.cache
def _weights() -> dict[str, float]:
    lines = (line.split() for line in WEIGHTS.read_text("utf-8").splitlines() if not line.startswith("#"))
    return {name: float(weight) for name, weight in filter(None, lines)}
