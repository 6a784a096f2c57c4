"""Whose a row is that had to be set aside, so that it can be forgotten with them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from dxgraph.ingest import values
from dxgraph.ingest.identity import source_of
from dxgraph.ingest.rows import Row, RowError
from dxgraph.schema.ids import owner_hash
from dxgraph.schema.inputs import BadRow

T = TypeVar("T")


def with_owners(
    results: Iterable[tuple[Row, T | BadRow]], source: str | None, *, are_records: bool
) -> Iterator[tuple[Row, T | BadRow]]:
    for row, result in results:
        if isinstance(result, BadRow) and row.values:
            with suppress(RowError):
                name = source_of(row, source)
                result = replace(
                    result,
                    source_hash=owner_hash("source", name),
                    record_hash=_hash("record", name, row, "id") if are_records else "",
                    patient_hash=_hash("patient", name, row, "patient") if are_records else "",
                )
        yield row, result


def _hash(kind: str, source: str, row: Row, column: str) -> str:
    with suppress(RowError):
        if id := values.identifier(row, column):
            return owner_hash(kind, source, id)
    return ""
