"""Rows gathered into Arrow tables of bounded size."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import pyarrow as pa

from dxgraph.ingest.rows import Row
from dxgraph.schema.inputs import BadRow

_ROWS = 2_048
_CHARACTERS = 8_000_000


@dataclass
class Batch:
    """`lines[i]` is the 1-based line on which row `i` starts, or its row number in Parquet."""

    rows: pa.Table
    lines: list[int]
    bad: list[BadRow]


def in_batches(
    results: Iterable[tuple[Row, Mapping[str, object] | BadRow]], schema: pa.Schema
) -> Iterator[Batch]:
    good: list[Mapping[str, object]] = []
    lines: list[int] = []
    bad: list[BadRow] = []
    size = 0
    for row, result in results:
        if isinstance(result, BadRow):
            bad.append(result)
            size += len(result.content)
        else:
            good.append(result)
            lines.append(row.line)
            size += len(str(result["text"]) if row.raw is None else row.raw)
        if len(good) + len(bad) >= _ROWS or size >= _CHARACTERS:
            yield Batch(pa.Table.from_pylist(good, schema), lines, bad)
            good, lines, bad, size = [], [], [], 0
    if good or bad:
        yield Batch(pa.Table.from_pylist(good, schema), lines, bad)
