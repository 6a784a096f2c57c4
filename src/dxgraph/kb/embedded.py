"""The embedded graph: a LadybugDB file, bulk-loaded once and then only read."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing
from decimal import Decimal
from importlib import metadata
from pathlib import Path
from typing import Any

import ladybug
import pyarrow as pa

from dxgraph.kb.cypher_guard import checked_query
from dxgraph.kb.files import atomically
from dxgraph.kb.projection import GraphTables
from dxgraph.schema.errors import QueryError, WorkspaceError
from dxgraph.schema.graph import EDGE_PROPERTIES, NODE_PROPERTIES

# A file opens only in the version that wrote it.
ENGINE_VERSION = ".".join(metadata.version("ladybug").split(".")[:2])

_TYPES = {
    pa.string(): "STRING",
    pa.int64(): "INT64",
    pa.float64(): "DOUBLE",
    pa.list_(pa.string()): "STRING[]",
}
# Left unset, these reserve 8 TiB of address space and most of the memory.
_MAX_FILE_BYTES = 1 << 36
_BUFFER_BYTES = 2 << 30
_LONGEST_SECONDS = 1e6


def _database(path: Path, *, read_only: bool) -> ladybug.Database:
    return ladybug.Database(
        path, read_only=read_only, max_db_size=_MAX_FILE_BYTES, buffer_pool_size=_BUFFER_BYTES
    )


def write_graph(graph: GraphTables, path: Path) -> None:
    with (
        atomically(path) as draft,
        closing(_database(draft, read_only=False)) as database,
        closing(ladybug.Connection(database)) as connection,
    ):
        connection.execute(";".join(_definitions()))
        for label, rows in graph.nodes.items():
            _copy(connection, f"COPY {label} FROM $rows", rows)
        for (edge, source, target), rows in graph.edges.items():
            _copy(connection, f"COPY {edge} FROM $rows (from='{source}', to='{target}')", rows)


def _copy(connection: ladybug.Connection, statement: str, rows: pa.Table) -> None:
    if len(rows):
        # COPY takes an empty chunk, such as a filter leaves, for the end of the table and drops the rest.
        connection.execute(statement, {"rows": rows.combine_chunks()})


def _definitions() -> Iterator[str]:
    for label, schema in NODE_PROPERTIES.items():
        yield f"CREATE NODE TABLE {label}({', '.join(_columns(schema))}, PRIMARY KEY(id))"
    ends, properties = defaultdict(list), {}
    for (edge, source, target), schema in EDGE_PROPERTIES.items():
        ends[edge].append(f"FROM {source} TO {target}")
        properties[edge] = _columns(schema)[2:]
    for edge in ends:
        yield f"CREATE REL TABLE {edge}({', '.join([*ends[edge], *properties[edge]])})"


def _columns(schema: pa.Schema) -> list[str]:
    return [f"`{field.name}` {_TYPES[field.type]}" for field in schema]


class EmbeddedGraph:
    def __init__(self, path: Path) -> None:
        try:
            self._database = _database(path, read_only=True)
        except RuntimeError as error:
            raise WorkspaceError(
                f"{path} cannot be opened: {_message(error)}", "Run `dxgraph build` to make it again"
            ) from None

    def query(self, cypher: str, parameters: Mapping[str, Any], seconds: float) -> list[dict[str, Any]]:
        if not seconds > 0:
            raise QueryError(f"A time limit of {seconds:g} s allows no query", "Give a number above 0")
        text = checked_query(cypher, parameters)
        with closing(ladybug.Connection(self._database)) as connection:
            # With it on, WITH ... ORDER BY ... LIMIT ... MATCH can return wrong rows.
            connection.execute("CALL enable_semi_mask=false")
            connection.set_query_timeout(math.ceil(min(seconds, _LONGEST_SECONDS) * 1000))
            try:
                result = connection.execute(text, dict(parameters))
                assert not isinstance(result, list)
                with closing(result):
                    return _rows(result)
            except RuntimeError as error:
                if str(error).startswith("Interrupted"):
                    raise QueryError(
                        f"The query ran for more than {seconds:g} s", "Narrow it, or allow more time"
                    ) from None
                raise QueryError(_message(error), "Correct the query") from None

    def close(self) -> None:
        self._database.close()


def _message(error: RuntimeError) -> str:
    return " ".join(str(error).split()).rstrip(". ^")


def _rows(result: ladybug.QueryResult) -> list[dict[str, Any]]:
    names = result.get_column_names()
    if repeated := [name for name in names if names.count(name) > 1]:
        raise QueryError(f"Two columns are named {repeated[0]}", "Name them apart with AS")
    return [dict(zip(names, map(_plain, row), strict=True)) for row in result.get_all()]


def _plain(value: Any) -> Any:
    """A value that JSON can hold. A node or relationship becomes its properties."""
    match value:
        case {"_LABEL": _}:
            return {key: _plain(one) for key, one in value.items() if key[0] != "_" and one is not None}
        case dict():
            return {str(key): _plain(one) for key, one in value.items()}
        case list():
            return [_plain(one) for one in value]
        case Decimal():  # as the sum of integers is
            return int(value) if value == int(value) else float(value)
        case float() if not math.isfinite(value):
            return None
    return value
