"""What an evaluation returns. `dataclasses.asdict` of each gives the keys of `--json`."""

from dataclasses import dataclass, field

ALL = "all"


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval, if it has one."""

    value: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Measure:
    """`n` counts what the score is of. `score` is None if there was nothing, and from 0 to 1 if a `share`.

    `difference` is the score less the baseline's, with a paired interval.
    """

    name: str
    group: str
    n: int
    score: Estimate | None
    baseline: Estimate | None = None
    difference: Estimate | None = None
    share: bool = True


@dataclass(frozen=True)
class Evaluation:
    """`baseline` says what ran beside dxgraph. `notes` say what could not be measured, and why."""

    task: str
    baseline: str | None
    measures: list[Measure]
    tables: dict[str, list[dict[str, object]]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def measure(self, name: str, group: str = ALL) -> Measure:
        return {(one.name, one.group): one for one in self.measures}[name, group]


@dataclass(frozen=True)
class AuditSample:
    """The files written, and how many items of each status they hold."""

    sample: str
    key: str
    guide: str
    validated: int
    unconfirmed: int
    rejected: int
