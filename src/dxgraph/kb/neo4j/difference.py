"""Compares what Neo4j holds with what it should, by hashes, and writes nothing."""

from dataclasses import dataclass

import neo4j
import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.kb.neo4j.mirror import KINDS, Kind, Mirror
from dxgraph.schema.errors import StoreError

_HASHES_PER_QUERY = 200_000


@dataclass(frozen=True)
class Holdings:
    """The hashes of what syncs wrote, and by label the ids of users' own nodes and of stubs."""

    hashes: dict[Kind, pa.Array]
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
    hashes, users = {}, {}
    for kind in KINDS:
        # Where a type has one pair of labels, not checking them saves reading two nodes for each row.
        is_sole = kind.ends and sum(other.name == kind.name for other in KINDS) == 1
        pattern = f"()-[x:{kind.name}]->()" if is_sole else kind.pattern
        [(count, found)] = transaction.run(f"MATCH {pattern} RETURN count(*), collect(x.dx_hash)")
        hashes[kind] = pa.array(found, pa.int64())
        if not kind.ends and count > len(found):
            ids = transaction.run(f"MATCH {pattern} WHERE x.dx_hash IS NULL RETURN x.id").value()
            users[kind.name] = [id for id in ids if isinstance(id, str)]
    stubs = transaction.run(
        "MATCH (x:Retracted) WHERE x.dx_label IS NOT NULL RETURN x.dx_label, collect(x.id)"
    )
    return Holdings(hashes, users, {record[0]: record[1] for record in stubs})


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
    held = holdings.hashes[kind]
    missing = wanted.filter(pc.invert(pc.is_in(wanted["dx_hash"], held)))
    stale = _identities(
        session, kind, held.filter(pc.invert(pc.is_in(held, wanted["dx_hash"].combine_chunks())))
    )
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


def _identities(session: neo4j.Session, kind: Kind, hashes: pa.Array) -> pa.Table:
    schema = pa.schema([kind.schema.field(name) for name in kind.identity])
    values = [{"from": "a.id", "to": "b.id"}.get(name, f"x.`{name}`") for name in kind.identity]
    query = f"MATCH {kind.pattern} WHERE x.dx_hash IN $hashes RETURN collect(DISTINCT [{', '.join(values)}])"

    def read(transaction: neo4j.ManagedTransaction, some: pa.Array) -> list[dict[str, object]]:
        [found] = transaction.run(query, hashes=some.to_pylist()).value()
        return [dict(zip(kind.identity, row, strict=True)) for row in found]

    rows = []
    for start in range(0, len(hashes), _HASHES_PER_QUERY):
        rows += session.execute_write(read, hashes[start : start + _HASHES_PER_QUERY])
    return pa.Table.from_pylist(rows, schema)


def _keys(rows: pa.Table, kind: Kind) -> pa.Array:
    columns = (rows[name].combine_chunks().cast(pa.string()) for name in kind.identity)
    return pc.binary_join_element_wise(*columns, "\x1e")
