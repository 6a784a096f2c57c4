"""Compares what Neo4j holds with what it should, by hashes, and writes nothing."""

from dataclasses import dataclass

import neo4j
import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.kb.neo4j.mirror import KINDS, Kind, Mirror
from dxgraph.schema.errors import StoreError

_ROWS_PER_QUERY = 100_000
# Neo4j plans a statement again when its statistics have changed, as they do all through a sync.
ONE_PLAN = "CYPHER replan=skip"


@dataclass(frozen=True)
class Holdings:
    """The `hash` and server's `place` of what syncs wrote, and by label the ids of users' nodes and stubs."""

    rows: dict[Kind, pa.Table]
    users: dict[str, list[str]]
    stubs: dict[str, list[str]]


@dataclass(frozen=True)
class Difference:
    """`create`, `update` and `revive` are rows of the mirror. `remove` has only the columns of identity."""

    create: pa.Table
    update: pa.Table
    revive: pa.Table
    remove: pa.Table


def read_holdings(transaction: neo4j.ManagedTransaction) -> Holdings:
    rows, users = {}, {}
    for kind in KINDS:
        # Where a type has one pair of labels, not checking them saves reading two nodes for each row.
        is_sole = kind.ends and sum(other.name == kind.name for other in KINDS) == 1
        pattern = f"()-[x:{kind.name}]->()" if is_sole else kind.pattern
        # id() is deprecated, but elementId() is a long string, and these are only good for a moment.
        [(hashes, places, others)] = transaction.run(
            f"{ONE_PLAN} MATCH {pattern} WITH x, x.dx_hash AS hash "
            "RETURN collect(hash), collect(CASE WHEN hash IS NOT NULL THEN id(x) END), "
            "collect(CASE WHEN hash IS NULL THEN x.id END)"
        )
        rows[kind] = pa.table({"hash": pa.array(hashes, pa.int64()), "place": pa.array(places, pa.int64())})
        users[kind.name] = [id for id in others if isinstance(id, str)]
    stubs = transaction.run(
        "MATCH (x:Retracted) WHERE x.dx_label IS NOT NULL RETURN x.dx_label, collect(x.id)"
    )
    return Holdings(rows, users, {record[0]: record[1] for record in stubs})


def read_other_workspace(transaction: neo4j.ManagedTransaction, own: str) -> str | None:
    """For a database whose state node was deleted."""
    for kind in (kind for kind in KINDS if not kind.ends):
        query = f"MATCH {kind.pattern} WHERE x.dx_workspace <> $own RETURN x.dx_workspace LIMIT 1"
        for [other] in transaction.run(query, own=own):
            return str(other)
    return None


def differences(session: neo4j.Session, holdings: Holdings, mirror: Mirror) -> dict[Kind, Difference]:
    return {kind: _difference(session, holdings, kind, mirror.tables[kind]) for kind in KINDS}


def _difference(session: neo4j.Session, holdings: Holdings, kind: Kind, wanted: pa.Table) -> Difference:
    held = holdings.rows[kind]
    missing = wanted.filter(pc.invert(pc.is_in(wanted["dx_hash"], held["hash"].combine_chunks())))
    unwanted = held.filter(pc.invert(pc.is_in(held["hash"], wanted["dx_hash"].combine_chunks())))
    stale = _identities(session, kind, unwanted)
    is_held = pc.is_in(_keys(missing, kind), _keys(stale, kind))
    new, update = missing.filter(pc.invert(is_held)), missing.filter(is_held)
    remove = stale.filter(pc.invert(pc.is_in(_keys(stale, kind), _keys(update, kind))))
    if kind.ends:
        return Difference(new, update, new[:0], remove)
    taken = new["id"].filter(pc.is_in(new["id"], pa.array(holdings.users.get(kind.name, []), pa.string())))
    if len(taken):
        raise StoreError(
            f"Neo4j has a {kind.name} with the id {taken[0]} that no sync wrote ({len(taken):,} in all)",
            "Give it another id or label, or sync to another database",
        )
    is_stub = pc.is_in(new["id"], pa.array(holdings.stubs.get(kind.name, []), pa.string()))
    return Difference(new.filter(pc.invert(is_stub)), update, new.filter(is_stub), remove)


def _identities(session: neo4j.Session, kind: Kind, held: pa.Table) -> pa.Table:
    schema = pa.schema([kind.schema.field(name) for name in kind.identity])
    values = [{"from": "a.id", "to": "b.id"}.get(name, f"x.`{name}`") for name in kind.identity]
    query = (
        f"{ONE_PLAN} UNWIND range(0, size($place) - 1) AS row "
        f"MATCH {'(a)-[x]->(b)' if kind.ends else '(x)'} WHERE id(x) = $place[row] "
        f"WITH * WHERE x.dx_hash = $hash[row] RETURN collect(DISTINCT [{', '.join(values)}])"
    )

    def read(transaction: neo4j.ManagedTransaction, some: pa.Table) -> list[dict[str, object]]:
        [found] = transaction.run(query, some.to_pydict()).value()
        return [dict(zip(kind.identity, row, strict=True)) for row in found]

    rows = []
    for start in range(0, len(held), _ROWS_PER_QUERY):
        rows += session.execute_write(read, held[start : start + _ROWS_PER_QUERY])
    return pa.Table.from_pylist(rows, schema)


def _keys(rows: pa.Table, kind: Kind) -> pa.Array:
    columns = (rows[name].combine_chunks().cast(pa.string()) for name in kind.identity)
    return pc.binary_join_element_wise(*columns, "\x1e")
