"""A differential as people read it in a terminal."""

from dxgraph.cli.display import WITHHELD, wrapped
from dxgraph.schema.diagnosis import Diagnosis, Differential, Ground, Source

_IN_FULL = 3
_REASONS_IN_FULL = 5
_MARKS = {"validated": "", "unconfirmed": "*", "imported": "+"}
_KEY = {
    "unconfirmed": "* rests on a unit that no second article confirms",
    "imported": "+ imported from a table, and not validated",
}


def shown(differential: Differential) -> str:
    lines = [wrapped(differential.note, "")] if differential.note else []
    for place, diagnosis in enumerate(differential.diagnoses, 1):
        lines += _diagnosis(place, diagnosis)
    statuses = {one.status for found in differential.diagnoses for one in (*found.reasons, *found.against)}
    statuses |= {one.status for found in differential.diagnoses[:_IN_FULL] for one in found.would_settle}
    return "\n".join(lines + [line for status, line in _KEY.items() if status in statuses])


def _diagnosis(place: int, diagnosis: Diagnosis) -> list[str]:
    score = "not in the graph" if diagnosis.score is None else f"{diagnosis.id}, score {diagnosis.score:.1f}"
    lines = [wrapped(f"{place}. {diagnosis.name} ({score})", "")]
    if diagnosis.similar:
        lines.append(wrapped("or " + "; ".join(one.name for one in diagnosis.similar), "   "))
    for label, grounds in (("for", diagnosis.reasons), ("against", diagnosis.against)):
        in_full = grounds[: _REASONS_IN_FULL * (place <= _IN_FULL)]
        for ground in in_full:
            sources = "; ".join(dict.fromkeys(map(_cited, ground.sources)))
            lines.append(wrapped(f"{label}: {_span(ground)}", "   "))
            lines.append(wrapped(f"{ground.explanation or WITHHELD} [{sources}]", "      "))
        if rest := grounds[len(in_full) :]:
            lines.append(wrapped(f"{label}: " + ", ".join(map(_span, rest)), "   "))
    if diagnosis.echoes:
        where = "in its texts: " if diagnosis.echoes[0].source.ref else "like its name: "
        lines.append(wrapped(where + ", ".join(f'"{one.text}"' for one in diagnosis.echoes), "   "))
    if diagnosis.would_settle and place <= _IN_FULL:
        names = (one.finding.name + _MARKS[one.status] for one in diagnosis.would_settle)
        lines.append(wrapped("look for: " + ", ".join(names), "   "))
    return lines


def _span(ground: Ground) -> str:
    return f'"{ground.text}"{_MARKS[ground.status]}'


def _cited(source: Source) -> str:
    return source.title if source.source == source.title else f"{source.source}, {source.title}"
