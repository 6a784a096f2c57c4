"""Rows of JSON Lines, of a JSON array, and of indented objects one after another."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice

from dxgraph.ingest.columns import Columns
from dxgraph.ingest.decoding import Line, check_raw, first_pieces, read_pieces
from dxgraph.ingest.json_items import BRACKET, split_items
from dxgraph.ingest.rows import Row, RowError
from dxgraph.ingest.uris import Location

MAX_DEPTH = 100

# Objects stay tuples of pairs, since a dict would hide a repeated key. Raw tabs in strings are allowed.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, strict=False)
_DOCUMENT = re.compile(r'\s*(?:\[\s*(?:\{|\]\s*\Z)|\[[ \t]*[\r\n]|\{.*(?<![}\s])\s*[\r\n]\s*")')
_PADDING = " \t\r\n\ufeff\x1a"  # joined files hold byte-order marks, and DOS ends a file with Ctrl-Z


def read_json_rows(path: Location, columns: Columns) -> Iterator[Row]:
    for number, raw in json_texts(path, read_pieces(path)):
        try:
            pairs = parse_object(raw)
            positions = columns.locate(tuple([key for key, _ in pairs]))
            yield Row(number, raw, {column: pairs[position][1] for column, position in positions.items()})
        except RowError as error:
            yield Row(number, raw, {}, str(error))


def json_texts(path: Location, pieces: Iterator[Line]) -> Iterator[Line]:
    """The text of each row, with the line that it starts on."""
    head = list(islice((piece for piece in pieces if piece[1].strip(_PADDING)), 2))
    lines: Iterator[Line] = chain(head, pieces)
    is_document = _DOCUMENT.match("".join(text for _, text in head))
    for number, text in split_items(path, lines) if is_document else first_pieces(lines):
        if text.strip(_PADDING):
            yield number, text.rstrip("\r\n")


def parse_object(raw: str) -> tuple[tuple[str, object], ...]:
    check_raw(raw)
    _check_depth(raw)
    try:
        pairs = _DECODER.decode(raw.strip(_PADDING).removesuffix(","))
    except json.JSONDecodeError as error:
        raise RowError(
            f"the row is not valid JSON at character {error.pos + 1}. Write one JSON object on each line"
        ) from None
    except ValueError:
        raise RowError("the row holds a number with too many digits. Write it as a string") from None
    if not isinstance(pairs, tuple):
        raise RowError('the row is not a JSON object. Write it as {"text": "..."}')
    return pairs


def _check_depth(raw: str) -> None:
    if raw.count("[") + raw.count("{") <= MAX_DEPTH:
        return
    depth = position = 0
    while match := BRACKET.match(raw, position):
        if match[1] == '"':
            return  # a string that never ends: the decoder stops there
        position = match.end()
        depth += 1 if match[1] in "[{" else -1
        if depth > MAX_DEPTH:
            raise RowError(f"the row nests more than {MAX_DEPTH} levels deep. Flatten it")
