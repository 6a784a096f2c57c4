"""Brings a Neo4j database in line with a graph, writing only what differs."""

import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import neo4j

from dxgraph.kb.manifest import Manifest
from dxgraph.kb.neo4j.batches import Write, transactions
from dxgraph.kb.neo4j.connection import Connection
from dxgraph.kb.neo4j.difference import differences, read_holdings, read_other_workspace
from dxgraph.kb.neo4j.indexes import ensure_indexes
from dxgraph.kb.neo4j.mirror import Mirror
from dxgraph.kb.neo4j.state import State, Writer, read_state, state_of
from dxgraph.kb.neo4j.writes import apply, unused_stubs
from dxgraph.schema.errors import StoreError
from dxgraph.schema.sharing import SyncReport


def checked_state(connection: Connection, manifest: Manifest, *, replace: bool) -> State:
    """What the database says of itself. Another workspace's graph is refused, or to be replaced."""
    # In a cluster, only write transactions see the latest state. Those that only read log nothing.
    with connection.explained(), connection.session(neo4j.WRITE_ACCESS) as session:
        state = session.execute_write(read_state)
        holder = state["workspace"] or session.execute_write(read_other_workspace, manifest.workspace)
    if holder and holder != manifest.workspace and not replace:
        raise StoreError(
            f"Neo4j at {connection.uri} holds the graph of another workspace, {holder}",
            "Sync to another database, or pass --replace",
        )
    is_behind = (state["generation"] or 0) > manifest.generation
    if is_behind and state["dx_tombstones"] not in (None, manifest.tombstones) and not replace:
        raise StoreError(
            f"Neo4j at {connection.uri} is from a later generation of this workspace, which has forgotten "
            "what this one may still hold",
            "Sync from the later one, or pass --replace",
        )
    return state


def sync(
    connection: Connection,
    state: State,
    make_mirror: Callable[[], Mirror],
    progress: Callable[[str, int, int], None],
) -> SyncReport:
    """`state` is from `checked_state`. If another writer has changed it since, nothing is written."""
    with ThreadPoolExecutor(1) as pool, connection.session(neo4j.WRITE_ACCESS) as session:
        pending = pool.submit(make_mirror)  # while the server lists its hashes
        with connection.explained():
            holdings = session.execute_write(read_holdings)
        mirror = pending.result()
        with connection.explained():
            found = differences(session, holdings, mirror)
            ensure_indexes(session)
            writer, batches = Writer(session, state, state_of(mirror)), transactions(found)
            kept = 0
            for done, batch in enumerate(batches, 1):
                kept += writer.write(functools.partial(_apply, batch, mirror.version.workspace))
                progress("write to Neo4j", done, len(batches))
            unused = session.execute_write(unused_stubs, delete=False) if holdings.stubs else 0
            if unused:
                writer.write(functools.partial(unused_stubs, delete=True))
            is_changed = bool(batches or unused) or state != state_of(mirror)
            if is_changed:
                writer.finish()
    return SyncReport(
        mirror.version,
        is_changed,
        created=sum(len(one.create) + len(one.revive) for one in found.values()),
        updated=sum(len(one.update) for one in found.values()),
        removed=sum(len(one.remove) for one in found.values()) + unused,
        kept=kept,
    )


def _apply(batch: list[Write], workspace: str, transaction: neo4j.ManagedTransaction) -> int:
    return sum(apply(transaction, write, workspace) for write in batch)
