"""What training a model reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TuningResult:
    """Each figure is measured on the rows trained on, and is None for a phase that had none.

    A loss is in nats for each token of a completion. A margin is the mean of
    log P(chosen) - log P(rejected), before and after the preference phase.
    """

    supervised_rows: int
    supervised_steps: int
    preference_rows: int
    preference_steps: int
    rows_too_long: int
    loss_before: float | None
    loss_after: float | None
    margin_before: float | None
    margin_after: float | None
