"""Cuts a difference into transactions, in an order after each of which the graph makes sense."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.kb.neo4j.difference import Difference
from dxgraph.kb.neo4j.mirror import Kind
from dxgraph.schema.graph import EDGE_TYPES
from dxgraph.schema.ids import unit_id

Action = Literal["create", "update", "revive", "remove"]

# About a thousand units with their evidence, which a server with a small heap can hold.
BATCH_BYTES = 3_000_000
_BYTES_PER_ROW = 200
_RELATIONS = {edge: relation for relation, edge in EDGE_TYPES.items()}
_CITES = Kind("CITES", ("Unit", "Passage"))


@dataclass(frozen=True)
class Write:
    kind: Kind
    action: Action
    rows: pa.Table


def transactions(differences: dict[Kind, Difference]) -> list[list[Write]]:
    """Concepts come first, and go last. A unit's edges, quotes and new passages come and go with it."""
    phases: dict[int, list[Write]] = defaultdict(list)
    actions: tuple[Action, ...] = ("create", "update", "revive", "remove")
    writes = [
        Write(kind, action, getattr(one, action)) for kind, one in differences.items() for action in actions
    ]
    for write in sorted(writes, key=_place_in_transaction):
        if len(write.rows):
            phases[_phase(write)].append(write)
    new_quotes = pa.concat_tables([differences[_CITES].create, differences[_CITES].update])
    citers = new_quotes.group_by("to").aggregate([("from", "min")])
    return [batch for _, phase in sorted(phases.items()) for batch in _batches(phase, citers)]


def _is_of_units(kind: Kind) -> bool:
    return kind.name in ("Unit", *_RELATIONS) or bool(kind.ends and kind.ends[0] == "Unit")


def _phase(write: Write) -> int:
    if _is_of_units(write.kind) or (write.kind.name == "Passage" and write.action != "remove"):
        return 1
    if write.kind.ends:
        return 2
    return 3 if write.action == "remove" else 0


def _place_in_transaction(write: Write) -> int:
    return 1 if write.kind.ends else 2 if write.action == "remove" else 0


def _owners(write: Write, citers: pa.Table) -> pa.Array:
    """For each row, the id that it must share a transaction with."""
    kind, rows = write.kind, write.rows
    if relation := _RELATIONS.get(kind.name):
        pairs = zip(rows["from"].to_pylist(), rows["to"].to_pylist(), strict=True)
        return pa.array([unit_id(finding, disease, relation) for finding, disease in pairs])
    if kind.name == "Passage":
        first_citers = citers["from_min"].take(pc.index_in(rows["id"], citers["to"].combine_chunks()))
        return pc.coalesce(first_citers, rows["id"]).combine_chunks()
    return rows["from" if kind.ends else "id"].combine_chunks()


def _batches(writes: list[Write], citers: pa.Table) -> Iterator[list[Write]]:
    owners = [_owners(write, citers) for write in writes]
    loads = pa.concat_tables(
        pa.table({"owner": ids, "bytes": _bytes(write)}) for write, ids in zip(writes, owners, strict=True)
    )
    totals = loads.group_by("owner").aggregate([("bytes", "sum")]).sort_by("owner").combine_chunks()
    numbers = pc.divide(pc.cumulative_sum(totals["bytes_sum"]), BATCH_BYTES)
    batches: dict[int, list[Write]] = defaultdict(list)
    for write, ids in zip(writes, owners, strict=True):
        own = numbers.take(pc.index_in(ids, totals["owner"].chunk(0)))
        order = pc.sort_indices(own)
        rows, start = write.rows.take(order), 0
        for number, count in zip(
            *(one.to_pylist() for one in pc.value_counts(own.take(order)).flatten()), strict=True
        ):
            batches[number].append(Write(write.kind, write.action, rows.slice(start, count)))
            start += count
    return (batch for _, batch in sorted(batches.items()))


def _bytes(write: Write) -> pa.Array:
    if write.action == "remove":
        return pa.repeat(_BYTES_PER_ROW, len(write.rows))
    return pc.add(write.rows["bytes"].cast(pa.int64()), _BYTES_PER_ROW)
