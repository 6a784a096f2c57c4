"""Refuses a table whose rows are patients, as every string of a table may reach the graph."""

import re

from dxgraph.ingest.rows import file_error
from dxgraph.ingest.triples.contents import sample
from dxgraph.ingest.triples.grid import Cell, Grid
from dxgraph.ingest.triples.words import look, meaning_of
from dxgraph.schema.errors import InputError

_MOST_TOLD = 0.2
_CLAUSE_END = re.compile(r"[,，;；、。|.]")
_AGE = re.compile(r"\d{1,3}(?:\.\d+)? ?(?:岁|y|years?)?")
# Columns whose prose is about the case, where a reference table's is called a description.
_TEXTS = ("text", "note", "note_text", "question", "complaint", "message")


def is_told(cell: Cell) -> bool:
    """Whether a cell is someone's account of a case. It is judged whole, as its clauses may pass."""
    return isinstance(cell, str) and bool(look("narrative").search(cell))


def refuse_patient_columns(grid: Grid) -> None:
    columns = {meaning_of(name): at for at, name in enumerate(grid.names)}
    if "patient" in columns:
        raise _of_patients(grid, f"it has the column {grid.name(columns['patient'])!r}")
    if "age" in columns and "sex" in columns:
        ages = sample(grid.texts(columns["age"]))
        if 2 * sum(bool(_AGE.fullmatch(age.strip())) for age in ages) > len(ages):
            raise _of_patients(grid, "its rows give one age and a sex")
    refuse_free_text(grid, [at for at, name in enumerate(grid.names) if name.strip().lower() in _TEXTS])


def refuse_free_text(grid: Grid, columns: list[int]) -> None:
    for column in columns:
        texts = sample(grid.texts(column))
        if sum(is_told(text) or _has_duration(text) for text in texts) > _MOST_TOLD * len(texts):
            raise _of_patients(grid, f"the cells of {grid.name(column)!r} tell of single cases")


def _has_duration(text: str) -> bool:
    return any(look("duration").search(clause.strip()) for clause in _CLAUSE_END.split(text))


def _of_patients(grid: Grid, sign: str) -> InputError:
    return file_error(
        grid.path,
        f"looks like a table of patients ({sign}), and what is given as triples goes into the graph",
        "Give it as --records, which stay private, or give only reference columns as --triples",
    )
