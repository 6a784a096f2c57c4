"""The least confidence that a reader asks of units."""

from dxgraph.schema.errors import InputError


def checked_confidence(least: float) -> float:
    if not 0 <= least <= 1:  # true of NaN too
        raise InputError(
            f"A minimum confidence of {least} is not between 0 and 1", "Give a number such as 0.8"
        )
    return float(least)
