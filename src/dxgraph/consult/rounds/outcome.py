"""Makes a differential of what a model chose and what the rules ranked."""

from dataclasses import dataclass, field, replace

from dxgraph.consult.ranker import Ranker, Reading
from dxgraph.consult.rounds.candidates import Candidate
from dxgraph.schema.diagnosis import Diagnosis, Differential, Ground, ModelReport

_LEAST_REASONS = 2


@dataclass
class Outcome:
    """All but the `choice` and its `reasons` are as in `ModelReport`."""

    characters_cut: int = 0
    options_left_out: int = 0
    choice: Candidate | None = None
    reasons: list[Ground] = field(default_factory=list)
    dropped: int = 0
    suspected: list[str] = field(default_factory=list)
    unsupported: list[str] = field(default_factory=list)


def concluded(
    ranker: Ranker, reading: Reading, ruled: Differential, outcome: Outcome, top: int
) -> Differential:
    """`ruled` is what the rules alone make of the case."""
    report = ModelReport(
        outcome.choice is not None,
        outcome.dropped,
        outcome.suspected,
        outcome.unsupported,
        outcome.characters_cut,
        outcome.options_left_out,
    )
    if outcome.choice is None:
        note = f"The model settled on no diagnosis, so any that are listed are the rules'. {ruled.note}"
        return Differential(ruled.diagnoses[:top], False, _with_losses(note, report), report)
    first = _chosen(ranker, reading, ruled, outcome.choice, outcome.reasons)
    rest = [
        replace(one, similar=[other for other in one.similar if other.id != first.id])
        for one in ruled.diagnoses
        if (one.id, one.name) != (first.id, first.name)
    ]
    enough = len(first.reasons) >= _LEAST_REASONS
    note = f"The model chose the first{'' if enough else ', for only one reason'}. Any others are the rules'."
    return Differential([first, *rest][:top], enough, _with_losses(note, report), report)


def _chosen(
    ranker: Ranker, reading: Reading, ruled: Differential, choice: Candidate, reasons: list[Ground]
) -> Diagnosis:
    number = ranker.atlas.diseases.number
    listed = {number[one.id]: one for one in ruled.diagnoses if one.id}
    score = float(reading.scores[choice.disease])
    by_rules = listed.get(choice.disease) or ranker.diagnosis(reading, choice.disease, score, list(listed))
    cited = {one.unit for one in reasons}
    return replace(
        by_rules,
        name=choice.name,
        reasons=reasons,
        would_settle=[one for one in by_rules.would_settle if one.unit not in cited],
        unconfirmed=any(one.status != "validated" for one in (*reasons, *by_rules.against)),
    )


def _with_losses(note: str, report: ModelReport) -> str:
    losses = {
        "Withdrawn by the model as a misdiagnosis": "; ".join(report.suspected),
        "Chosen but left with no reason": "; ".join(report.unsupported),
        "Reasons dropped": report.dropped,
        "Characters cut from the middle of the case": report.characters_cut,
        "Options not shown to the model": report.options_left_out,
    }
    return " ".join([note.strip(), *(f"{what}: {value}." for what, value in losses.items() if value)])
