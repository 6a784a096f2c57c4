"""Projects a graph's content onto nodes and edges."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.kb.content import CONCEPT_COLUMNS, Content
from dxgraph.retrieval.names import indexed_words
from dxgraph.schema.graph import EDGE_PROPERTIES, EDGE_TYPES, MADE_BY_LISTS, NODE_PROPERTIES

_UNIT_EDGES = {"Finding": "ABOUT", "Disease": "SUPPORTS"}


@dataclass(frozen=True)
class GraphTables:
    nodes: dict[str, pa.Table]
    edges: dict[tuple[str, str, str], pa.Table]


def project(content: Content) -> GraphTables:
    units, quotes = content.units, content.evidence()
    denied = quotes.filter(pc.equal(quotes["role"], "contradicts"))["unit"].combine_chunks()
    is_contradicted = pc.if_else(pc.is_in(units["id"], denied), True, None)
    nodes = {
        "Unit": _with_made_by_lists(units).append_column("dx_contradicted", is_contradicted),
        "Passage": content.passages.rename_columns({"key": "id", "id": "ref"}),
    }
    edges = {
        ("CITES", "Unit", "Passage"): quotes.select(["unit", "passage", "role", "start", "end", "quote"])
    }
    for label, column in CONCEPT_COLUMNS.items():
        concepts = content.concepts.filter(pc.equal(content.concepts["label"], label))
        nodes[label] = _concept_nodes(concepts, units.select([column, "status"]))
        edges[_UNIT_EDGES[label], "Unit", label] = units.select(["id", column])
        edges["IS_A", label, label] = _hierarchy(concepts)
    for relation, edge in EDGE_TYPES.items():
        summary = units.select(["finding", "disease", "status", "grade", "confidence", "relation"])
        summary = summary.filter(pc.equal(units["relation"], relation))
        edges[edge, "Finding", "Disease"] = summary.add_column(5, "origin", pa.repeat("unit", len(summary)))
    return GraphTables(
        {label: table.select(NODE_PROPERTIES[label].names) for label, table in nodes.items()},
        {key: table.rename_columns(EDGE_PROPERTIES[key].names) for key, table in edges.items()},
    )


def _with_made_by_lists(units: pa.Table) -> pa.Table:
    lists = units["made_by"].combine_chunks()
    offsets, entries = pc.subtract(lists.offsets, lists.offsets[0]), lists.flatten()
    for name, field in MADE_BY_LISTS.items():
        units = units.append_column(name, pa.ListArray.from_arrays(offsets, entries.field(field)))
    return units


def _concept_nodes(concepts: pa.Table, units: pa.Table) -> pa.Table:
    """`units` has each unit's concept and status."""
    names = zip(*concepts.select(["id", "name", "synonyms", "aliases"]).to_pydict().values(), strict=True)
    words = [indexed_words([name, *synonyms], [id, *aliases]) for id, name, synonyms, aliases in names]
    concepts = concepts.append_column("dx_words", pa.array(words, pa.string()))
    lineages = zip(concepts["id"].to_pylist(), concepts["ancestors"].to_pylist(), strict=True)
    concepts = concepts.append_column(
        "dx_lineage", pa.array([[id, *above] for id, above in lineages], pa.list_(pa.string()))
    )
    validated = units.filter(pc.equal(units["status"], "validated"))
    for name, counted in (("dx_validated", validated), ("dx_units", units)):
        ids, counts = pc.value_counts(counted.column(0)).flatten()
        concepts = concepts.append_column(name, counts.take(pc.index_in(concepts["id"], ids)).fill_null(0))
    return concepts


def _hierarchy(concepts: pa.Table) -> pa.Table:
    """Joins each concept to its nearest ancestors."""
    ancestors = dict(zip(concepts["id"].to_pylist(), concepts["ancestors"].to_pylist(), strict=True))
    rows = []
    for concept, above in ancestors.items():
        further = {higher for ancestor in above for higher in ancestors[ancestor]}
        rows += [{"from": concept, "to": ancestor} for ancestor in above if ancestor not in further]
    return pa.Table.from_pylist(rows, EDGE_PROPERTIES["IS_A", "Finding", "Finding"])
