"""Runs a query module on a store."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import pyarrow as pa

from dxgraph.kb.neo4j.store import Neo4jGraph
from dxgraph.retrieval.names import SHORTLIST, NameQuery
from dxgraph.schema.sharing import GraphVersion

Rows = list[dict[str, Any]]

NO_LIMIT = 2**31 - 1
MODULES = Path(__file__).parent / "modules"


@functools.cache
def module_text(name: str) -> str:
    return (MODULES / f"{name}.cypher").read_text("utf-8")


class Runner(Protocol):
    """It supplies `$unconfirmed` and `$min_confidence` to each module that has them."""

    min_confidence: float

    def run(self, module: str, **parameters: Any) -> Rows:
        """The rows of `modules/<module>.cypher`."""

    def table(self, module: str, schema: pa.Schema) -> pa.Table:
        """The same as a table, for a module that has many rows and no parameter of its own."""

    def shortlist(self, query: NameQuery, kinds: Sequence[str]) -> Rows:
        """The rows of `search.cypher`."""

    def cypher(self, query: str, parameters: Mapping[str, Any]) -> Rows:
        """The rows of a user's query."""

    def version(self) -> GraphVersion | None: ...

    def close(self) -> None: ...


class Neo4jRunner:
    def __init__(
        self, store: Neo4jGraph, *, unconfirmed: bool, min_confidence: float, seconds: float
    ) -> None:
        self._store, self._unconfirmed, self._seconds = store, unconfirmed, seconds
        self.min_confidence = min_confidence

    def run(self, module: str, **parameters: Any) -> Rows:
        filters = {"unconfirmed": self._unconfirmed, "min_confidence": self.min_confidence}
        return self._store.run(module_text(module), parameters | filters, self._seconds)

    def table(self, module: str, schema: pa.Schema) -> pa.Table:
        return pa.Table.from_pylist(self.run(module), schema)

    def shortlist(self, query: NameQuery, kinds: Sequence[str]) -> Rows:
        return self.run("search", words=query.as_lucene(), kinds=list(kinds), shortlist=SHORTLIST)

    def cypher(self, query: str, parameters: Mapping[str, Any]) -> Rows:
        return self._store.query(query, parameters, self._seconds)

    def version(self) -> GraphVersion:
        return self._store.version()

    def close(self) -> None:
        self._store.close()
