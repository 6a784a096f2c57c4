"""Writes a workspace's input tables again, without the rows that tombstones cover."""

from dataclasses import asdict
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.kb.tombstones import Tombstones
from dxgraph.kb.workspace import Generation, Workspace, read_shard
from dxgraph.schema.forgetting import Removed
from dxgraph.schema.inputs import SET_ASIDE

_OWNER_COLUMNS = {"passages": ["source"], "records": ["source", "id", "patient"]}


def purged(
    workspace: Workspace, generation: Generation, tombstones: Tombstones
) -> tuple[dict[str, dict[str, Path]], Removed]:
    """The shards of the tables that can lose rows. Those that lose none stay, and so does their work."""
    shards = {table: generation.shards(table) for table in _OWNER_COLUMNS}
    removed = dict.fromkeys(_OWNER_COLUMNS, 0)
    for table, columns in _OWNER_COLUMNS.items():
        for bucket, path in generation.shards(table).items():
            covered = tombstones.covered(read_shard(path, columns))
            removed[table] += covered.true_count
            if not covered.false_count:
                del shards[table][bucket]
            elif covered.true_count:
                shards[table][bucket] = workspace.store(table, read_shard(path).filter(pc.invert(covered)))
    bad = generation.bad_rows()
    kept = pa.Table.from_pylist([asdict(row) for row in tombstones.scrubbed(bad)], SET_ASIDE)
    shards["set_aside"] = {"all": workspace.store("set_aside", kept)}
    return shards, Removed(**removed, set_aside=len(bad) - len(kept))
