"""Cases to diagnose. Their diagnoses are never read."""

from collections.abc import Iterator

from dxgraph.ingest import values
from dxgraph.ingest.paths import InputFile
from dxgraph.ingest.reading import read_rows
from dxgraph.ingest.records import given_id
from dxgraph.ingest.rows import Row
from dxgraph.ingest.symptom_lists import CaseColumns, case_in
from dxgraph.schema.inputs import BadRow
from dxgraph.schema.visits import Visit

CaseAndOptions = tuple[Visit, list[str]]


def read_cases(file: InputFile, *, with_options: bool) -> Iterator[tuple[str | int, CaseAndOptions | BadRow]]:
    """Every row in order, under its id or else its 1-based number."""
    columns = CaseColumns("id", *["options", "candidate_diseases"] * with_options)
    for number, (row, result) in enumerate(read_rows(file, columns, _case), start=1):
        yield given_id(row, number), result


def _case(row: Row) -> CaseAndOptions:
    options = row.values.get("options")
    if isinstance(options, tuple):  # a JSON object's pairs, as examinations give options by letter
        row.values["options"] = [option for _, option in options]
    return case_in(row), values.names(row, "options") or values.names(row, "candidate_diseases")
