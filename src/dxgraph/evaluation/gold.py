"""Reads gold files. A bad row stops an evaluation, as leaving it out would change the score."""

import json
import math
import os
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from dxgraph.ingest import values
from dxgraph.ingest.columns import Columns
from dxgraph.ingest.paths import InputFile, find_files
from dxgraph.ingest.reading import read_rows
from dxgraph.ingest.rows import Row, RowError, file_error_from
from dxgraph.schema.errors import InputError
from dxgraph.schema.inputs import BadRow

T = TypeVar("T")
Path = str | os.PathLike[str]
Span = tuple[int, int]


def files_of(path: Path) -> list[InputFile]:
    return find_files([path], "records").files


def named(files: list[InputFile]) -> dict[str, InputFile]:
    """Each by its name, or by its path if two share one."""
    if not files:
        raise InputError("No cases are given", "Give one file or more")
    place, times = Counter(file.place for file in files).most_common(1)[0]
    if times > 1:
        raise InputError(f"{place} is given twice, and its cases would count twice", "Give it once")
    names = Counter(file.name for file in files)
    return {file.name if names[file.name] == 1 else file.place: file for file in files}


def read_gold(path: Path, columns: Columns, convert: Callable[[Row], T]) -> list[T]:
    return [one for file in files_of(path) for one in read_gold_file(file, columns, convert)]


def read_gold_file(file: InputFile, columns: Columns, convert: Callable[[Row], T]) -> Iterator[T]:
    for _, result in read_rows(file, columns, convert):
        if isinstance(result, BadRow):
            raise file_error_from(file.path, f"has a bad row at line {result.line}", result.cause)
        yield result


def required(row: Row, column: str) -> str:
    if not (value := values.label(row, column)):
        raise RowError(f"`{column}` is missing or empty. Give it in every row")
    return value


def one_of(row: Row, column: str, choices: tuple[str, ...]) -> str:
    """The choice that a cell names, in any case."""
    given = values.label(row, column).casefold()
    for choice in choices:
        if choice.casefold() == given:
            return choice
    raise RowError(f"`{column}` is {'unknown' if given else 'missing'}. Give one of: {', '.join(choices)}")


def nested(row: Row, column: str) -> Any:
    """A cell as lists and dicts, or None. A CSV file holds such a cell as JSON."""
    value = row.values.get(column)
    if not isinstance(value, str):
        return _with_dicts(value)
    try:
        return json.loads(value) if value.strip() else None
    except (ValueError, RecursionError):
        raise RowError(f"`{column}` is not valid JSON. Write its list or object as JSON") from None


def _with_dicts(value: object) -> object:
    match value:
        case tuple():  # how the JSON reader gives an object
            if len(dict(value)) < len(value):
                raise RowError("an object has the same key twice. Keep one, or join their values")
            return {key: _with_dicts(item) for key, item in value}
        case [(str(), _) as first, *_] if isinstance(first, tuple):  # how Parquet gives a map
            return _with_dicts(tuple(value))
        case list():
            return [_with_dicts(item) for item in value]
    return value


def objects(value: object, what: str, keys: str) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise RowError(
            f"`{what}` is missing, or is not a list of objects. Give a list of objects with {keys}"
        )
    return value


def span_of(item: dict[str, Any], what: str, text: str) -> Span:
    start, end = item.get("start"), item.get("end")
    if type(start) is not int or type(end) is not int or not 0 <= start < end <= len(text):
        raise RowError(
            f"a span in `{what}` does not lie in the text. "
            "Give `start` and `end` as whole numbers of Unicode code points"
        )
    return start, end


def number(value: object, what: str) -> float | None:
    """None for an empty cell. A decimal comma is a spreadsheet's."""
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    try:
        if math.isfinite(result := float(str(value).replace(",", "."))):
            return result
    except ValueError:
        pass
    raise RowError(f"`{what}` is not a number. Write it as 0.25")
