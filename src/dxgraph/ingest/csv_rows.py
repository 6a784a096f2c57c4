"""Rows of CSV and TSV files, with the header and the separator found by the names they give."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from dxgraph.ingest.columns import Columns, MissingColumnError
from dxgraph.ingest.csv_cells import NO_SEPARATOR, CellReader, CellRow, split_line
from dxgraph.ingest.decoding import UNDECODABLE, Line, check_raw, first_pieces, is_unicode, read_pieces
from dxgraph.ingest.rows import Row, RowError
from dxgraph.ingest.uris import Location

HEADER_WITHIN = 50

_SEPARATORS = ",\t;|"
_MAX_HEADER = 100_000
_MAX_FRAGMENTS = 20
_LINE_BREAK = "a cell holds a line break outside quotes. Put quotes around the cell"


@dataclass(frozen=True)
class _Header:
    index: int
    separator: str
    names: list[str]


def read_csv_rows(path: Location, columns: Columns) -> Iterator[Row]:
    lines = first_pieces(read_pieces(path))
    head = head_of(lines)
    if not any(text.strip() for _, text in head) and not next(lines, None):
        return
    header = _find_header(head, columns)
    if not header:
        if not is_unicode(head[0][1]):  # its names may be known ones, in another encoding
            raise RowError(UNDECODABLE)
        raise MissingColumnError(f"{columns.missing}, in a header row")
    positions = columns.locate(tuple(header.names))
    below, width = head[header.index + 1 :], len(header.names)
    padded = _is_padded(below, header)
    rows = CellReader(path, chain(below, lines), header.separator, header.names)
    for row in join_fragments(iter(rows), width, positions[columns.required] == 0):
        if not row.fault and _is_filler(row.cells, header):
            continue
        try:
            _check(row, width, padded)
        except RowError as error:
            yield Row(row.line, row.raw, {}, str(error))
        else:
            cells = row.cells + [""] * (width - len(row.cells))
            yield Row(row.line, row.raw, {name: cells[at] for name, at in positions.items()}, typed=False)


def head_of(lines: Iterator[Line]) -> list[Line]:
    head = []
    for line in islice(lines, HEADER_WITHIN):
        head.append(line)
        if len(line[1]) > _MAX_HEADER:
            break
    return head


def _find_header(head: list[Line], columns: Columns) -> _Header | None:
    """The first line to name the required column. A lone "Notes" may be a title: a fuller line beats it."""
    lone = None
    for index, (_, text) in enumerate(head):
        if len(text) > _MAX_HEADER:
            break
        for separator in declared_separator(head[0][1]) or _SEPARATORS:
            names = split_line(text, separator)
            known = columns.recognise(names)
            if columns.required not in known:
                continue
            if sum(bool(name.strip()) for name in names) == 1:
                lone = lone or _Header(index, separator if len(names) > 1 else NO_SEPARATOR, names)
            elif not lone or len(known) > 1:
                return _Header(index, separator, names)
    return lone


def declared_separator(line: str) -> str:
    line = line.lstrip('"')
    return line[4:5].strip("\r\n") if line[:4].lower() == "sep=" else ""


def _is_padded(lines: list[Line], header: _Header) -> bool:
    """Whether the writer ends all rows with a separator. In one row alone, it is an unquoted comma."""
    rows = [cells for _, text in lines if text.strip() and (cells := split_line(text, header.separator))]
    return len(rows) > 1 and all(len(cells) > len(header.names) and not cells[-1] for cells in rows)


def _is_filler(cells: list[str], header: _Header) -> bool:
    """An empty row, or the header again where files were joined."""
    if not any(cell.strip(" \t\xa0\x1a") for cell in cells):
        return True
    pairs = zip(cells, header.names, strict=False)
    return len(cells) == len(header.names) and all(
        cell.strip("\ufeff ") == name.strip() for cell, name in pairs
    )


def join_fragments(rows: Iterator[CellRow], width: int, text_first: bool) -> Iterator[CellRow]:
    """Short rows pass, as writers drop empty last cells, unless they add up to one row that was cut."""
    ahead: deque[CellRow] = deque()
    while row := ahead.popleft() if ahead else next(rows, None):
        count, taken = len(row.cells), 0
        while count < width and any(map(str.strip, row.cells)) and taken < _MAX_FRAGMENTS:
            if taken == len(ahead):
                ahead.extend(islice(rows, 1))
            if taken == len(ahead) or ahead[taken].fault or _start(ahead[taken]) == _start(row):
                break
            if len(ahead[taken].cells) == width and not text_first:
                break  # a whole row below a comment or a subtitle
            count += len(ahead[taken].cells) - 1
            taken += 1
        if taken and count == width:
            raw = "\n".join([row.raw, *(ahead.popleft().raw for _ in range(taken))])
            row = CellRow(row.line, raw, [], _LINE_BREAK)
        yield row


def _start(row: CellRow) -> tuple[bool, bool]:
    """Enough of the first cell's look to tell an id from the rest of a sentence."""
    cell = row.cells[0].strip()
    return " " in cell, bool(re.search(r"\d", cell))


def _check(row: CellRow, width: int, padded: bool) -> None:
    if row.fault:
        raise RowError(row.fault)
    check_raw(row.raw)
    count = len(row.cells)
    too_many = count > width and (not padded or any(row.cells[width:]))
    if too_many or (count < width and row.suspect):
        raise RowError(
            f"the header has {width} cells and the row has {count}. "
            "Put quotes around each cell that holds a separator or a line break"
        )
