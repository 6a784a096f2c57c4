"""Cases for interviews: lists of what is told at once and when asked, facts, or a text."""

import re
from collections.abc import Iterator
from dataclasses import astuple, replace

from dxgraph.ingest import values, visits_cells
from dxgraph.ingest.identity import source_of
from dxgraph.ingest.paths import InputFile
from dxgraph.ingest.reading import read_rows
from dxgraph.ingest.records import given_id
from dxgraph.ingest.rows import Row, RowError
from dxgraph.ingest.text_rows import front_matter_end
from dxgraph.ingest.visits import LONGEST_VISIT, MOST_SYMPTOMS, NAMES, VisitColumns
from dxgraph.ingest.visits_turns import patient_turns
from dxgraph.schema.ids import digest
from dxgraph.schema.inputs import BadRow
from dxgraph.schema.interviews import InterviewCase
from dxgraph.schema.visits import Visit

_NAMES = {
    "explicit_symptoms": ["explicit_symptoms", "explicit_inform_slots exp_sxs"],
    "implicit_symptoms": ["implicit_symptoms", "implicit_inform_slots imp_sxs"],
    "facts": ["facts", "atomic_facts"],
    "self_report": ["self_report", "opening complaint chief_complaint presenting_complaint 主诉"],
    "age": NAMES["age"],
    "sex": NAMES["sex"],
}
_ANSWER = {"diagnoses": ["diagnoses", "diagnosis dx", "disease disease_tag 诊断 疾病"]}
_TELLING = ("explicit_symptoms", "implicit_symptoms", "facts", "text", "self_report")
_NOTHING_TOLD = (
    "no column tells of the case. Give `explicit_symptoms` and `implicit_symptoms`, `facts` or `text`"
)
_TO_SIMULATE = VisitColumns(_NAMES, "id", "text", telling=_TELLING, missing=_NOTHING_TOLD)
_TO_LEARN = VisitColumns(
    _NAMES | _ANSWER, "id", "text", "source", "patient", telling=_TELLING, missing=_NOTHING_TOLD
)
_BULLET = re.compile(r"^(?:[-*•·]\s|\d{1,3}(?:[.)]\s|[、．）]))\s*")


def read_interviews(
    file: InputFile, *, with_answers: bool = False, source: str | None = None
) -> Iterator[tuple[str | int, InterviewCase | BadRow]]:
    """Every row in order, under its id or else its 1-based number. Ages and sexes are only the columns'."""
    rows = (
        read_rows(file, _TO_LEARN, lambda row: _answered(row, source))
        if with_answers
        else read_rows(file, _TO_SIMULATE, _case)
    )
    for number, (row, result) in enumerate(rows, start=1):
        yield given_id(row, number), result


def _case(row: Row) -> InterviewCase:
    """Beside facts, a `text` is what they were cut from. Beside lists alone, it is the opening."""
    if "article" not in row.values and "visit" not in row.values:
        raise RowError(_NOTHING_TOLD)
    told, hidden = (visits_cells.states(row, column) for column in _TELLING[:2])
    if len(told) + len(hidden) > MOST_SYMPTOMS:
        raise RowError(f"the case lists over {MOST_SYMPTOMS} symptoms. Give one encounter at a time")
    facts, report = _facts(row), _text(row, "self_report")
    text = "" if facts else _text(row, "text")
    if (told or hidden) and not report:
        report, text = text, ""
    if max(len(report), len(text), sum(map(len, facts)) + len(facts)) > LONGEST_VISIT:
        raise RowError(f"the case has over {LONGEST_VISIT:,} characters. Give one encounter at a time")
    if not (told or hidden or facts or report or text or _lists_nothing(row)):
        raise RowError("the case is empty. Give symptoms, facts or a text")
    present, absent, unsure = (
        tuple(name for name in told if told[name] == state) for state in ("present", "absent", "unsure")
    )
    opening = Visit(
        report, patient_turns(report), present, absent, visits_cells.age(row), visits_cells.sex(row)
    )
    return InterviewCase(opening, {name: told[name] for name in unsure} | hidden, facts, text=text)


def _lists_nothing(row: Row) -> bool:
    """Empty lists, unlike empty cells, are a patient with nothing to tell. Published sets have some."""
    cells = (row.values.get(column) for column in _TELLING[:2])
    return all(isinstance(cell, list | tuple | dict) or cell in ("{}", "[]") for cell in cells)


def _text(row: Row, column: str) -> str:
    text = visits_cells.text(row, column)
    # Front matter may hold the answer.
    return text[front_matter_end(text) if "article" in row.values else 0 :].strip()


def _facts(row: Row) -> tuple[str, ...]:
    """Unlike a name, a fact may hold a semicolon."""
    cell = row.values.get("facts")
    if isinstance(cell, str) and values.label(row, "facts") and not cell.lstrip().startswith("["):
        row = replace(row, values={"facts": re.split(r"[|\r\n]", cell)})
    return tuple(filter(None, (_BULLET.sub("", fact) for fact in values.names(row, "facts"))))


def _answered(row: Row, source: str | None) -> InterviewCase:
    case, diagnoses = _case(row), tuple(values.names(row, "diagnoses"))
    if not diagnoses:
        raise RowError("the row has no diagnosis. Give it as `disease` or `diagnoses`")
    patient = values.identifier(row, "patient")
    content = astuple(case.opening), sorted(case.hidden.items()), case.facts, case.text, sorted(diagnoses)
    own = values.identifier(row, "id") or digest(*content, patient)
    return replace(case, diagnoses=diagnoses, case=own, source=source_of(row, source), patient=patient)
