"""The embedded graph: a LadybugDB file, bulk-loaded once and then only read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import ladybug
import pyarrow as pa

from dxgraph.kb.cypher_guard import require_read_only
from dxgraph.kb.files import atomically
from dxgraph.kb.projection import GraphTables
from dxgraph.schema.errors import QueryError
from dxgraph.schema.graph import EDGE_PROPERTIES, NODE_PROPERTIES

# A file opens only in the version that wrote it.
ENGINE_VERSION = ".".join(ladybug.__version__.split(".")[:2])

_TYPES = {
    pa.string(): "STRING",
    pa.int64(): "INT64",
    pa.float64(): "DOUBLE",
    pa.list_(pa.string()): "STRING[]",
}
# Left unset, these reserve 8 TiB of address space and most of the memory.
_MAX_FILE_BYTES = 1 << 36
_BUFFER_BYTES = 2 << 30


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
            if len(rows):
                connection.execute(f"COPY {label} FROM $rows", {"rows": rows.combine_chunks()})
        for (edge, source, target), rows in graph.edges.items():
            if len(rows):
                connection.execute(
                    f"COPY {edge} FROM $rows (from='{source}', to='{target}')",
                    {"rows": rows.combine_chunks()},
                )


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
        self._database = _database(path, read_only=True)

    def query(self, cypher: str, parameters: Mapping[str, Any], seconds: float) -> list[dict[str, Any]]:
        require_read_only(cypher)
        with closing(ladybug.Connection(self._database)) as connection:
            # With it on, WITH ... ORDER BY ... LIMIT ... MATCH can return wrong rows.
            connection.execute("CALL enable_semi_mask=false")
            connection.set_query_timeout(max(1, round(seconds * 1000)))
            try:
                result = connection.execute(cypher, dict(parameters))
                assert not isinstance(result, list)
                with closing(result):
                    names = result.get_column_names()
                    return [dict(zip(names, map(_plain, row), strict=True)) for row in result.get_all()]
            except RuntimeError as error:
                if "Interrupted" in str(error):
                    raise QueryError(
                        f"The query ran for more than {seconds:g} s", "Narrow it, or allow more time"
                    ) from None
                raise QueryError(" ".join(str(error).split()).rstrip("."), "Correct the query") from None

    def close(self) -> None:
        self._database.close()


def _plain(value: Any) -> Any:
    """A node or relationship becomes its properties, without the engine's own addresses."""
    if isinstance(value, dict):
        stored = "_LABEL" in value
        return {
            key: _plain(inner)
            for key, inner in value.items()
            if not (stored and (key.startswith("_") or inner is None))
        }
    return [_plain(inner) for inner in value] if isinstance(value, list) else value
