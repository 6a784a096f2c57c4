"""What training a model reports."""

from dataclasses import dataclass

from dxgraph.schema.calls import Usage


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


@dataclass(frozen=True)
class Score:
    """A model as extractor and explainer, on records that the student did not learn from.

    `explained` are the `pairs` on which it did not abstain, and `units` those of them that were validated.
    `worded` units kept its own sentence.
    """

    model: str
    records: int
    pairs: int
    explained: int
    units: int
    worded: int
    unanswered: int
    units_per_record: float
    validation_rate: float


@dataclass(frozen=True)
class TrainingReport:
    """`rows` counts each data file's. With no student, there is no `adapter`, `tuning` or `scores`.

    A training on given files has no `records` or `scores`.
    """

    folder: str
    records: int
    rows: dict[str, int]
    adapter: str | None
    tuning: TuningResult | None
    scores: dict[str, Score]
    usage: Usage
