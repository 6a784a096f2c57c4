"""What calls to a language model may cost, and what they did."""

import math
from dataclasses import dataclass, field

from dxgraph.schema.errors import InputError

MOST_CONCURRENT = 512


@dataclass(frozen=True, kw_only=True)
class CallLimits:
    """They hold for one run, whatever its workers. `rate` is in calls a minute, and `timeout` in seconds."""

    max_calls: int | None = None
    max_tokens: int | None = None
    rate: float | None = None
    concurrency: int = 8
    timeout: float = 120

    def __post_init__(self) -> None:
        for name, cap in (("calls", self.max_calls), ("tokens", self.max_tokens)):
            if cap is not None and cap < 0:
                raise InputError(f"A cap of {cap} {name} is below 0", "Give 0 or more")
        for name, value in (("rate", self.rate), ("time-out", self.timeout)):
            if value is not None and not 0 < value < math.inf:
                raise InputError(f"A {name} of {value} is not possible", "Give a number above 0")
        if not 1 <= self.concurrency <= MOST_CONCURRENT:
            raise InputError(
                f"{self.concurrency} calls at once is not possible", f"Give 1 to {MOST_CONCURRENT}"
            )


@dataclass(frozen=True)
class Cost:
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.calls + other.calls,
            self.prompt_tokens + other.prompt_tokens,
            self.completion_tokens + other.completion_tokens,
        )


@dataclass(frozen=True)
class Usage(Cost):
    """One run's calls, or a dry run's estimate of them. Cached replies cost nothing and are not counted.

    `for_records` are the questions on records and on the pairs that they show; the rest are on pairs that
    only the corpus proposes. `unusable` counts replies that were no answer, by cause.
    """

    for_records: int = 0
    by_role: dict[str, Cost] = field(default_factory=dict)
    unusable: dict[str, int] = field(default_factory=dict)
