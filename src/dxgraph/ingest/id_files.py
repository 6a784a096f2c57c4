"""Files of record or patient ids: a plain list, or a table with a column of them."""

import json
import re
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from dxgraph.ingest import values
from dxgraph.ingest.columns import Columns, MissingColumnError
from dxgraph.ingest.csv_cells import split_line
from dxgraph.ingest.csv_rows import HEADER_WITHIN, read_csv_rows
from dxgraph.ingest.decoding import check_raw, first_pieces, read_pieces
from dxgraph.ingest.formats import Format, format_of
from dxgraph.ingest.json_rows import read_json_rows
from dxgraph.ingest.parquet_rows import read_parquet_rows
from dxgraph.ingest.rows import Row, RowError, access_error, file_error, file_error_from

IdKind = Literal["record", "patient"]
_TableReader = Callable[[Path, Columns], Iterator[Row]]

# The columns that can hold each kind of id, best first.
_ID_COLUMNS = {"record": ("id",), "patient": ("patient", "bare_id")}
_HEADINGS = Columns("id", "patient", "encounter", "text", "source")
_COLUMN_NAME = {"record": "id", "patient": "patient_id"}
_SEPARATORS = ",\t;|"
_PADDING = " \t\r\n\xa0\ufeff\u200b\x1a"
_OBJECTS = re.compile(r'^(?:\[\s*)?\{\s*"', re.MULTILINE)  # not a {uuid}
_QUOTED = re.compile(r"""=?"(.*)"|'(.*)'|“(.*)”|‘(.*)’""")  # ="007" keeps a spreadsheet's zeros
_REMARK = re.compile(r"sep=.?|(?:#|//) .*|```\w*", re.IGNORECASE)  # "#12" is an id


@dataclass(frozen=True)
class ListedId:
    """`source` is empty unless the file has a column for it."""

    id: str
    source: str
    line: int


def read_ids(path: Path, kind: IdKind) -> list[ListedId]:
    """Every id in the file. A row that cannot be read is an error, or someone would stay unforgotten."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise file_error(path, "is not a regular file", "Save the ids to a file, and give that")
    except OSError as error:
        raise access_error(path, error) from None
    try:
        ids = _read(path, kind)
    except RowError as error:
        raise file_error_from(path, "cannot be read", str(error)) from None
    if not ids:
        raise file_error(path, f"holds no {kind} ids", "Write one on each line")
    return ids


def _read(path: Path, kind: IdKind) -> list[ListedId]:
    """The content tells the form, as lists are saved under any extension."""
    if format_of(path) is Format.PARQUET:
        return _table(path, kind, read_parquet_rows)
    head = [text for _, text in islice(_lines(path), HEADER_WITHIN)]
    start = "\n".join(head)
    if _OBJECTS.search(start):
        return _table(path, kind, read_json_rows)
    if start.startswith("[") and format_of(path) is Format.JSON:
        return _array(path, kind)
    if any(map(_is_table_header, head)):
        return _table(path, kind, read_csv_rows)
    return list(_list(path, kind))


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    return (
        (number, line) for number, text in first_pieces(read_pieces(path)) if (line := text.strip(_PADDING))
    )


def _rows_of_cells(line: str) -> Iterator[list[str]]:
    """The line's filled cells, under each separator that gives several."""
    for separator in _SEPARATORS:
        if len(cells := [cell for cell in split_line(line, separator) if cell.strip()]) > 1:
            yield cells


def _is_table_header(line: str) -> bool:
    return any(map(_HEADINGS.recognise, _rows_of_cells(line)))


def _table(path: Path, kind: IdKind, read: _TableReader) -> list[ListedId]:
    for column in _ID_COLUMNS[kind]:
        try:
            rows = [_slim(row) for row in read(path, Columns(column, "source", "text"))]
        except MissingColumnError:
            continue
        if column == "bare_id" and any("text" in row.values for row in rows):
            break  # beside a text, `id` is the record's
        if all(row.fault for row in rows) or any(column in row.values for row in rows):
            return [_listed(path, row, column, kind) for row in rows]
    raise RowError(_no_column(kind))


def _slim(row: Row) -> Row:
    """A file of whole records need not fit in memory."""
    kept = {column: "" if column == "text" else value for column, value in row.values.items()}
    return Row(row.line, None, kept, row.fault, row.typed)


def _array(path: Path, kind: IdKind) -> list[ListedId]:
    try:
        items = json.loads("".join(line for _, line in _lines(path)))
    except (ValueError, RecursionError):
        raise RowError("it is not a valid JSON list. Mend it, or write one id on each line") from None
    return [_listed(path, Row(number, None, {"id": id}), "id", kind) for number, id in enumerate(items, 1)]


def _list(path: Path, kind: IdKind) -> Iterator[ListedId]:
    own_headings = Columns(*_ID_COLUMNS[kind])
    for number, line in _lines(path):
        cell = line.strip(_PADDING + ",;")
        if not cell or _REMARK.fullmatch(cell.strip('"')):
            continue
        if (format_of(path) is Format.CSV or "\t" in cell) and any(_rows_of_cells(cell)):
            raise RowError(f"line {number} has several cells, and {_no_column(kind)}")
        if quoted := _QUOTED.fullmatch(cell):
            cell = quoted[quoted.lastindex or 0].replace('""', '"')
        spellings = [cell, cell.rstrip(": ").lower().removesuffix("s")]
        if not cell.strip() or own_headings.recognise(spellings):
            continue
        if _HEADINGS.recognise(spellings):  # the ids of something else, which may look alike
            raise RowError(_no_column(kind))
        row = Row(number, None, {"id": cell}, typed=False)
        try:
            check_raw(line)
        except RowError as error:
            row.fault = str(error)
        yield _listed(path, row, "id", kind)


def _listed(path: Path, row: Row, column: str, kind: IdKind) -> ListedId:
    try:
        if row.fault:
            raise RowError(row.fault)
        if not (id := values.identifier(row, column)):
            raise RowError(f"the row has no {kind} id. Fill it or remove the row")
        # "7.0" stays as written: the workspace may hold that very id.
        written = id if row.typed else str(row.values[column]).replace("\0", " ").strip()
        return ListedId(written, values.label(row, "source"), row.line)
    except RowError as error:
        raise file_error_from(path, f"cannot be read at line {row.line}", str(error)) from None


def _no_column(kind: IdKind) -> str:
    return f"no column holds {kind} ids. Name it `{_COLUMN_NAME[kind]}`, or write one id on each line"
