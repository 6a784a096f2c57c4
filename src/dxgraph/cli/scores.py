"""An evaluation as people read it in a terminal."""

from dxgraph.cli import display
from dxgraph.schema.evaluation import Estimate, Evaluation, Measure


def report(evaluation: Evaluation) -> str:
    rows = list(map(_row, evaluation.measures))
    unused = {"group"} if len({row["group"] for row in rows}) == 1 else set()
    unused |= set() if evaluation.baseline else {"baseline", "difference"}
    lines = ["Shares are in percent, with 95% intervals in brackets."]
    lines += [f"Baseline: {evaluation.baseline}."] * bool(evaluation.baseline)
    lines += [f"{display.one_line(note)}." for note in evaluation.notes]
    parts = [display.table([{key: row[key] for key in row if key not in unused} for row in rows])]
    parts.append("\n".join(lines))
    for title, table in evaluation.tables.items():
        cells = [
            {key: f"{one:.3f}" if isinstance(one, float) else one for key, one in row.items()}
            for row in table
        ]
        parts.append(f"{title.capitalize()}:\n{display.table(cells)}")
    return "\n\n".join(parts)


def _row(measure: Measure) -> dict[str, str]:
    return {
        "group": measure.group,
        "measure": measure.name,
        "n": f"{measure.n:,}",
        "dxgraph": _shown(measure.score, measure.share) or "undefined",
        "baseline": _shown(measure.baseline, measure.share),
        "difference": _shown(measure.difference, measure.share, sign="+"),
    }


def _shown(estimate: Estimate | None, share: bool, sign: str = "") -> str:
    if estimate is None:
        return ""
    if estimate.low is None or estimate.high is None:
        return f"{estimate.value:,g}"
    numbers = (estimate.value, estimate.low, estimate.high)
    return "{} ({} to {})".format(
        *(f"{100 * one:{sign}.1f}" if share else f"{one:{sign}.3f}" for one in numbers)
    )
