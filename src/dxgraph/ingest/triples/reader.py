"""One file of symptoms, diseases and departments as `FACTS`."""

from dataclasses import dataclass
from pathlib import PurePosixPath

import pyarrow as pa

from dxgraph.ingest.formats import Format, format_of
from dxgraph.ingest.identity import source_of
from dxgraph.ingest.paths import InputFile
from dxgraph.ingest.rows import Row, RowError, file_error, file_error_from
from dxgraph.ingest.triples.choice import Choice
from dxgraph.ingest.triples.delimited import delimited_grid
from dxgraph.ingest.triples.facts import FactReader
from dxgraph.ingest.triples.grid import Grid, too_large
from dxgraph.ingest.triples.keyed import json_grid, parquet_grid
from dxgraph.ingest.triples.layout import LEVELS, Layout, find_layout
from dxgraph.ingest.triples.patients import refuse_free_text, refuse_patient_columns
from dxgraph.ingest.triples.words import meaning_of
from dxgraph.schema.inputs import BadRow
from dxgraph.schema.results import TableReport
from dxgraph.schema.triples import FACTS

MAX_FACTS = 5_000_000

_NAMED = ("disease", "symptom", "alias", "tail", *LEVELS)


@dataclass(frozen=True)
class ReadTable:
    facts: pa.Table
    bad: list[BadRow]
    report: TableReport


def read_facts(file: InputFile, source: str | None = None, columns: str | None = None) -> ReadTable:
    """`source` stands in for rows that name none, and `columns` is as the option of that name."""
    choice = Choice.parse(columns) if columns else None
    grid = _grid(file, choice)
    if not grid.filled:
        raise _nothing(
            grid, [Row(row.line, row.raw, {}).set_aside(file.path, row.fault) for row in grid.rows]
        )
    refuse_patient_columns(grid)
    if not grid.names:
        refuse_free_text(grid, sorted(grid.filled))
    layout = find_layout(grid, choice)
    refuse_free_text(grid, [at for role in _NAMED for at in layout[role]])
    reader, name = FactReader(grid, layout), PurePosixPath(file.name).name
    rows: list[tuple[object, ...]] = []
    bad: list[BadRow] = []
    for row in grid.rows:
        own = Row(row.line, row.raw, {"source": reader.text(row, "source")}, typed=False)
        try:
            if row.fault:
                raise RowError(row.fault)
            publisher = source_of(own, source)
            rows += [(publisher, name, row.line, *fact) for fact in reader.facts(row)]
        except RowError as error:
            bad.append(own.set_aside(file.path, str(error)))
        if len(rows) > MAX_FACTS:
            raise too_large(file.path, f"{MAX_FACTS:,} facts")
    if not rows:
        raise _nothing(grid, bad)
    facts = pa.table(list(map(list, zip(*rows, strict=True))), schema=FACTS)
    return ReadTable(facts, bad, _report(name, grid, layout, facts, reader, len(bad)))


def _grid(file: InputFile, choice: Choice | None) -> Grid:
    def is_heading(cell: str) -> bool:
        return bool(meaning_of(cell) or (choice and choice.names(cell)))

    match format_of(file.path):
        case Format.JSON:
            return json_grid(file.path)
        case Format.PARQUET:
            return parquet_grid(file.path)
    return delimited_grid(file.path, is_heading)


def _nothing(grid: Grid, bad: list[BadRow]) -> Exception:
    if bad:
        return file_error_from(grid.path, f"has no row that can be read; line {bad[0].line}", bad[0].cause)
    cause = "gives no symptom or department in any row" if grid.rows else "has no rows"
    return file_error(grid.path, cause, "Fill it or leave it out")


def _report(
    name: str, grid: Grid, layout: Layout, facts: pa.Table, reader: FactReader, bad: int
) -> TableReport:
    read = {at for columns in layout.roles.values() for at in columns} | layout.stray
    named = {at for at, heading in enumerate(grid.names) if heading.strip()}
    distinct = facts.group_by(["kind", "subject", "object"]).aggregate([])["kind"].to_pylist()
    return TableReport(
        file=name,
        layout=layout.name,
        rows=len(grid.rows),
        columns={role: list(map(grid.name, columns)) for role, columns in layout.roles.items()},
        unread=[grid.name(at) for at in sorted((named | grid.filled.keys()) - read)],
        facts={kind: distinct.count(kind) for kind in sorted(set(distinct))},
        dropped=dict(sorted(reader.dropped.items())),
        set_aside=bad,
    )
