"""Projects a workspace's tables onto the graph's nodes and edges."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.kb.workspace import Generation, read_shard
from dxgraph.schema.graph import EDGE_PROPERTIES, EDGE_TYPES, NODE_PROPERTIES
from dxgraph.schema.tables import NODES, UNITS


@dataclass(frozen=True)
class GraphTables:
    nodes: dict[str, pa.Table]
    edges: dict[tuple[str, str, str], pa.Table]


def read_units(generation: Generation, *, unconfirmed: bool) -> pa.Table:
    units = generation.read("units", UNITS)
    return units if unconfirmed else units.filter(pc.equal(units["status"], "validated"))


def project(generation: Generation, *, unconfirmed: bool) -> GraphTables:
    units = read_units(generation, unconfirmed=unconfirmed).combine_chunks()
    nodes = {"Unit": units.select(NODE_PROPERTIES["Unit"].names)}
    edges = {}
    concepts = generation.read("nodes", NODES)
    for label, column, edge in (("Finding", "finding", "ABOUT"), ("Disease", "disease", "SUPPORTS")):
        used = pc.and_(pc.equal(concepts["label"], label), pc.is_in(concepts["id"], pc.unique(units[column])))
        present = concepts.filter(used)
        nodes[label] = present.select(NODE_PROPERTIES[label].names)
        edges[edge, "Unit", label] = pa.table({"from": units["id"], "to": units[column]})
        edges["IS_A", label, label] = _hierarchy(present)
    for relation, edge in EDGE_TYPES.items():
        related = units.filter(pc.equal(units["relation"], relation))
        summary = related.select(["finding", "disease", "status", "grade", "confidence"])
        edges[edge, "Finding", "Disease"] = summary.append_column("origin", pa.repeat("unit", len(related)))
    evidence = pc.list_flatten(units["evidence"])
    cited = [pc.struct_field(evidence, name) for name in ("passage", "role", "start", "end", "quote")]
    citing = units["id"].take(pc.list_parent_indices(units["evidence"]))
    edges["CITES", "Unit", "Passage"] = pa.table(
        [citing, *cited], schema=EDGE_PROPERTIES["CITES", "Unit", "Passage"]
    )
    nodes["Passage"] = _passages(generation, pc.unique(cited[0]))
    return GraphTables(
        nodes, {key: table.rename_columns(EDGE_PROPERTIES[key].names) for key, table in edges.items()}
    )


def _hierarchy(concepts: pa.Table) -> pa.Table:
    """Joins each concept to its nearest ancestors that are in the graph."""
    ancestors = dict(zip(concepts["id"].to_pylist(), concepts["ancestors"].to_pylist(), strict=True))
    rows = []
    for concept, above in ancestors.items():
        present = [ancestor for ancestor in above if ancestor in ancestors]
        further = {higher for ancestor in present for higher in ancestors[ancestor]}
        rows += [{"from": concept, "to": ancestor} for ancestor in present if ancestor not in further]
    return pa.Table.from_pylist(rows, EDGE_PROPERTIES["IS_A", "Finding", "Finding"])


def _passages(generation: Generation, keys: pa.Array) -> pa.Table:
    schema = NODE_PROPERTIES["Passage"]
    columns = ["key", "id", "source", "title", "section", "url", "text"]
    shards = (read_shard(path, columns) for path in generation.shards("passages").values())
    cited = [shard.filter(pc.is_in(shard["key"], keys)).rename_columns(schema.names) for shard in shards]
    return pa.concat_tables([schema.empty_table(), *cited])
