"""A unit's confidence, from its evidence alone."""

import math
from collections import defaultdict
from collections.abc import Sequence

from dxgraph.language.reference.frames import IMPLIED, NAMED, STATED
from dxgraph.workers.support import Support

# The chance that a statement was misread, by how plainly it is made.
_MISREAD = {IMPLIED: 0.6, STATED: 0.45, NAMED: 0.4}
# The chance that a publisher is wrong however often it says so.
_SYSTEMATIC = 0.15
_KEPT_PER_CONTRADICTION = 0.6


def confidence(supports: Sequence[Support], contradicting_articles: int) -> float:
    """Orders units by their evidence. It is not a calibrated probability."""
    misread: dict[str, float] = defaultdict(lambda: 1.0)
    for support in supports:
        misread[support.publisher] *= _MISREAD[support.strength]
    all_wrong = math.prod(_SYSTEMATIC + (1 - _SYSTEMATIC) * chance for chance in misread.values())
    return round((1 - all_wrong) * _KEPT_PER_CONTRADICTION**contradicting_articles, 3)
