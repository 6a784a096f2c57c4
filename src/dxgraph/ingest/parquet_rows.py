"""Rows of a Parquet file."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from dxgraph.ingest.columns import Columns, MissingColumnError
from dxgraph.ingest.rows import Row, access_error, file_error
from dxgraph.ingest.uris import Location

_ROWS_AT_ONCE = 64
_BUFFER = 1 << 20


def read_parquet_rows(path: Location, columns: Columns | None) -> Iterator[Row]:
    """Without `columns`, every column goes by its own name."""
    try:
        stream = path.open("rb")  # Arrow cannot open a path that the locale cannot decode
    except OSError as error:
        raise access_error(path, error) from None
    with stream:
        try:
            file = pq.ParquetFile(
                stream, buffer_size=_BUFFER, pre_buffer=False, page_checksum_verification=True
            )
            yield from _rows(file, columns)
        except (pa.ArrowException, OSError, ValueError, OverflowError):
            # Arrow's own message may quote a value.
            raise file_error(
                path, "is truncated, damaged or not Parquet", "Copy or export it again"
            ) from None


def _rows(file: pq.ParquetFile, columns: Columns | None) -> Iterator[Row]:
    header = tuple(file.schema_arrow.names)
    wanted = {name: name for name in header}
    if columns:
        wanted = {column: header[position] for column, position in columns.locate(header).items()}
        if columns.required not in wanted:
            raise MissingColumnError(columns.missing)
    number = 0
    for batch in file.iter_batches(_ROWS_AT_ONCE, columns=list(wanted.values()), use_threads=False):
        for cells in batch.to_pylist():
            number += 1
            yield Row(number, None, {column: cells[name] for column, name in wanted.items()})
