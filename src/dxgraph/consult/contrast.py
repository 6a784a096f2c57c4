"""Phase two: compares the leading diseases on what tells them apart."""

import numpy as np

from dxgraph.consult.arrays import Floats, Numbers
from dxgraph.consult.atlas import Concepts
from dxgraph.consult.differential import Weighing


def contrast(weighing: Weighing, leaders: Numbers, scores: Floats, diseases: Concepts) -> dict[str, Floats]:
    """Each feature has a value for each leader. `scores` are theirs from phase one."""
    chances = np.exp(scores - scores.max())
    chances /= chances.sum()
    points = np.zeros((len(leaders), len(weighing.evidence)))
    for column, one in enumerate(weighing.evidence):
        _, rows, places = np.intersect1d(
            leaders, one.matches.diseases, assume_unique=True, return_indices=True
        )
        points[rows, column] = one.matches.points[places]
    is_denied = np.array([one.kind == "denied" for one in weighing.evidence], bool)
    is_above = np.array([np.isin(leaders, diseases.ancestors[one]) for one in leaders.tolist()])
    return {
        "first phase": scores - scores.max(),
        "telling findings": _telling(points[:, ~is_denied]),
        "telling denials": _telling(points[:, is_denied]),
        "telling words": _telling(weighing.word_points[leaders].toarray()),
        "subtypes lead": chances @ is_above,
        "parents lead": is_above @ chances,
    }


def _telling(points: Floats) -> Floats:
    """What counts for a leader, less for each rival that it counts for too."""
    rivals = np.count_nonzero(points, axis=0) - 1
    return np.asarray(points @ (1 - rivals / max(1, len(points) - 1)) ** 2)
