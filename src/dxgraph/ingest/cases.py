"""Cases to diagnose. Their diagnoses are never read."""

from collections.abc import Iterator

from dxgraph.ingest import values
from dxgraph.ingest.columns import Columns
from dxgraph.ingest.paths import InputFile
from dxgraph.ingest.reading import read_rows
from dxgraph.ingest.records import given_id
from dxgraph.ingest.rows import Row
from dxgraph.schema.inputs import BadRow

TextAndOptions = tuple[str, list[str]]


def read_cases(file: InputFile, *, with_options: bool) -> Iterator[tuple[str | int, TextAndOptions | BadRow]]:
    """Every row in order, under its id or else its 1-based number."""
    columns = Columns("text", "id", *["options"] * with_options)
    for number, (row, result) in enumerate(read_rows(file, columns, _case), start=1):
        yield given_id(row, number), result


def _case(row: Row) -> TextAndOptions:
    options = row.values.get("options")
    if isinstance(options, tuple):  # a JSON object's pairs, as examinations give options by letter
        row.values["options"] = [option for _, option in options]
    return values.text(row), values.names(row, "options")
