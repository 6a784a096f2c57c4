"""Reads the graph that Neo4j holds."""

import math
from collections.abc import Mapping
from typing import Any

import neo4j
import neo4j.graph
import pyarrow as pa

from dxgraph.kb.cypher_guard import checked_query, checked_seconds, out_of_time, unusable_parameter
from dxgraph.kb.neo4j.connection import Connection, first_line
from dxgraph.kb.neo4j.state import read_state, version_in
from dxgraph.schema.errors import QueryError, StoreError
from dxgraph.schema.graph import INTERNAL_PREFIX, NODE_PROPERTIES
from dxgraph.schema.sharing import GraphVersion


class Neo4jGraph:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def version(self) -> GraphVersion:
        with self._connection.explained(), self._connection.session() as session:
            version = version_in(session.execute_read(read_state))
        if version is None:
            raise StoreError(
                f"Neo4j at {self._connection.uri} holds no graph of dxgraph's", "Run `dxgraph sync`"
            )
        return version

    def query(self, cypher: str, parameters: Mapping[str, Any], seconds: float) -> list[dict[str, Any]]:
        """Runs a user's Cypher. The server, too, refuses a write in a read transaction."""
        rows = self.run(checked_query(cypher, parameters, on_neo4j=True), parameters, seconds)
        return [{name: _plain(value) for name, value in row.items()} for row in rows]

    def run(self, cypher: str, parameters: Mapping[str, Any], seconds: float) -> list[dict[str, Any]]:
        query = neo4j.Query(cypher, timeout=checked_seconds(seconds))
        with self._connection.explained(), self._connection.session() as session:
            try:
                result = session.run(query, dict(parameters))
                names = result.keys()
                rows = [dict(zip(names, record, strict=True)) for record in result]
                summary = result.consume()
                if (
                    plan := summary.profile or summary.plan
                ):  # as the embedded graph answers EXPLAIN and PROFILE
                    return [{"explain result": plan["args"]["string-representation"]}]
                return rows
            except (ValueError, TypeError, OverflowError) as error:
                raise unusable_parameter(error) from None
            except neo4j.exceptions.ClientError as error:
                code = error.code or ""
                if "TransactionTimedOut" in code or code.endswith("LockClientStopped"):
                    raise out_of_time(seconds) from None
                if "dx_concept_words" in first_line(error):
                    raise StoreError("The database lacks its indexes", "Run `dxgraph sync`") from None
                if ".Statement." in code or ".Procedure." in code:
                    raise QueryError(first_line(error), "Correct the query") from None
                raise

    def close(self) -> None:
        self._connection.close()


def _plain(value: Any) -> Any:
    """A value that JSON can hold, shaped as the embedded graph gives it."""
    match value:
        case str() | int() | None:
            return value
        case float():
            return value if math.isfinite(value) else None
        case neo4j.graph.Node() | neo4j.graph.Relationship():
            properties = _empty_lists(value) | dict(value)
            return {
                key: _plain(one) for key, one in properties.items() if not key.startswith(INTERNAL_PREFIX)
            }
        case neo4j.graph.Path():
            return {"_NODES": _plain(list(value.nodes)), "_RELS": _plain(list(value.relationships))}
        case dict():
            return {key: _plain(one) for key, one in value.items()}
        case list():
            return [_plain(one) for one in value]
    return str(value)  # a time, a duration or a point


def _empty_lists(entity: neo4j.graph.Entity) -> dict[str, Any]:
    """A synced node's lists, which are not stored when they are empty."""
    if not isinstance(entity, neo4j.graph.Node) or "dx_hash" not in entity:
        return {}
    schemas = (NODE_PROPERTIES[label] for label in entity.labels & NODE_PROPERTIES.keys())
    return {field.name: [] for schema in schemas for field in schema if pa.types.is_list(field.type)}
