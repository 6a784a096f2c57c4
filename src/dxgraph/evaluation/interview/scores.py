"""From each case's interviews to the measures, and to accuracy after each number of questions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dxgraph.consult.interview.conductor import MOST_DIAGNOSES
from dxgraph.evaluation.intervals import Array, Bootstrap
from dxgraph.schema.evaluation import ALL, Measure

OURS, OPENING, ALL_FINDINGS = "dxgraph", "opening alone", "all findings"
COMMONEST, PLAIN = "commonest findings", "plain patient"
CURVES = "accuracy by turns"
CUTOFFS = (1, MOST_DIAGNOSES)
MISSED = MOST_DIAGNOSES + 1


@dataclass(frozen=True)
class Course:
    """`places` are the right diagnosis's, from 1 to `MISSED`, after the opening and after each answer."""

    places: Sequence[int]
    urgent: bool = False
    settled: int = 0  # answers that were a yes or a no

    def hit(self, cutoff: int, turns: int | None = None) -> bool:
        return self.places[: None if turns is None else turns + 1][-1] <= cutoff


# One case's course with dxgraph, and with each thing that runs beside it.
Courses = dict[str, Course]


def pooled(groups: dict[str, list[Courses]]) -> dict[str, list[Courses]]:
    return (groups if len(groups) > 1 else {}) | {ALL: [one for own in groups.values() for one in own]}


def measures(cases: Sequence[Courses], bootstrap: Bootstrap) -> Iterator[Measure]:
    def hits(method: str, cutoff: int) -> list[bool]:
        return [case[method].hit(cutoff) for case in cases]

    def derived(name: str, cutoff: int, of_sums: Callable[[Array], Array], *methods: str) -> Measure:
        tallies = list(zip(*(hits(method, cutoff) for method in methods), strict=True))
        return bootstrap.statistic(name, of_sums, tallies, ())

    for cutoff in range(1, MISSED):
        yield bootstrap.share(f"recall at {cutoff}", hits(OURS, cutoff), hits(OPENING, cutoff))
    for method in (one for one in (ALL_FINDINGS, COMMONEST, PLAIN) if one in cases[0]):
        for cutoff in CUTOFFS:
            yield bootstrap.share(
                f"recall at {cutoff}, beside {method}", hits(OURS, cutoff), hits(method, cutoff)
            )
    if ALL_FINDINGS in cases[0]:
        yield derived("gap closed", 1, _gap_closed, OURS, OPENING, ALL_FINDINGS)
    else:
        name = f"recall at {MOST_DIAGNOSES}, times the opening's"
        yield replace(derived(name, MOST_DIAGNOSES, _times, OURS, OPENING), share=False)
    ours = [case[OURS] for case in cases]
    yield replace(bootstrap.share("turns", [len(one.places) - 1 for one in ours]), share=False)
    yield bootstrap.ratio("answered yes or no", [(one.settled, len(one.places) - 1) for one in ours])
    yield bootstrap.share("urgent", [one.urgent for one in ours])


def _gap_closed(sums: Array) -> Array:
    return _times(sums[:, ::2] - sums[:, 1:2])


def _times(sums: Array) -> Array:
    """Undefined where there is nothing to compare with."""
    return np.where(sums[:, 1] > 0, sums[:, 0] / sums[:, 1], np.nan)


def curves(groups: dict[str, list[Courses]], max_turns: int) -> list[dict[str, object]]:
    """An interview that has ended keeps its last diagnoses."""
    return [
        {"group": group, "recall at": cutoff, "turns": turns}
        | {
            method: round(sum(case[method].hit(cutoff, turns) for case in cases) / len(cases), 6)
            for method in cases[0]
        }
        for group, cases in groups.items()
        for cutoff in CUTOFFS
        for turns in range(max_turns + 1)
    ]
