"""The one node that says which graph a database holds, and that keeps its writer to one at a time."""

import uuid
from collections.abc import Callable
from dataclasses import asdict, fields, replace
from typing import Any

import neo4j

from dxgraph.schema.errors import StoreUnavailableError
from dxgraph.schema.sharing import GraphVersion

State = dict[str, Any]
Work = Callable[[neo4j.ManagedTransaction], int]

_ATTEMPTS = 3
_FIELDS = [field.name for field in fields(GraphVersion)]
_KEYS = ["id", *_FIELDS, "dx_workspace", "dx_writer", "dx_step"]
# Setting a property takes the node's write lock before it is read.
_LOCK = "MERGE (s:DxGraph {id: 'graph'}) SET s.id = 'graph' RETURN properties(s)"


def read_state(transaction: neo4j.ManagedTransaction) -> State:
    found = transaction.run("MATCH (s:DxGraph {id: 'graph'}) RETURN properties(s)").value()
    return _ours(found[0] if found else {"id": "graph"})


def _ours(properties: State) -> State:
    return {key: properties.get(key) for key in _KEYS}


def version_in(state: State) -> GraphVersion | None:
    return GraphVersion(**{name: state[name] for name in _FIELDS}) if state["workspace"] else None


def state_of(version: GraphVersion) -> State:
    return _ours({"id": "graph", **asdict(version), "dx_workspace": version.workspace})


class Writer:
    """Each transaction moves the state on by a step, and only if no one else has moved it.

    So a difference is only ever applied to the database that it was taken from, and each step at most once.
    """

    def __init__(self, session: neo4j.Session, seen: State, version: GraphVersion) -> None:
        self._session, self._state, self._version = session, seen, version
        self._name = uuid.uuid4().hex

    def write(self, work: Work) -> int:
        step = (self._state["dx_step"] or 0) + 1
        under_way = state_of(replace(self._version, complete=False))
        return self._move(under_way | {"dx_writer": self._name, "dx_step": step}, work)

    def finish(self) -> None:
        self._move(state_of(self._version), lambda transaction: 0)

    def _move(self, state: State, work: Work) -> int:
        result = 0

        def step(transaction: neo4j.ManagedTransaction) -> None:
            nonlocal result
            found = _ours(transaction.run(_LOCK).value()[0])
            if found == self._state:
                result = work(transaction)
                transaction.run("MATCH (s:DxGraph {id: 'graph'}) SET s += $state", state=state).consume()
            elif found != state:
                raise StoreUnavailableError(
                    "Another sync is writing to this database", "Run this again when it ends"
                )

        # The driver retries all that is transient, except a commit whose answer was lost.
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                self._session.execute_write(step)
                break
            except neo4j.exceptions.IncompleteCommit:
                if attempt == _ATTEMPTS:
                    raise
        self._state = state
        return result
