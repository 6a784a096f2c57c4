"""Reads a whole graph through the query modules, for front-ends that weigh every disease at once."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.kb.content import CONCEPT_COLUMNS, in_order
from dxgraph.queries.runners import Runner
from dxgraph.schema.tables import NODES

_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())
_CONCEPTS = pa.schema([*list(NODES)[:-1], ("lineage", _TEXTS)])
_UNITS = pa.schema(
    [
        *((name, _TEXT) for name in ("id", "finding", "disease", "relation", "status", "grade")),
        ("confidence", pa.float64()),
        ("records", pa.int64()),
        ("explanation", _TEXT),
    ]
)
_CITATIONS = pa.schema([(name, _TEXT) for name in ("unit", "passage", "role")])
_PASSAGES = pa.schema([(name, _TEXT) for name in ("id", "source", "title", "ref", "url", "section", "text")])


@dataclass(frozen=True)
class WholeGraph:
    """The same rows, in the same order, from either store. `concepts` are as `NODES`."""

    concepts: pa.Table
    units: pa.Table
    citations: pa.Table
    passages: pa.Table


def read_whole(runner: Runner) -> WholeGraph:
    """A row that refers to none is left out, as a sync may be under way."""
    concepts = runner.table("whole/concepts", _CONCEPTS)
    units = runner.table("whole/units", _UNITS)
    citations = runner.table("whole/citations", _CITATIONS)
    passages = runner.table("whole/passages", _PASSAGES)
    for label, column in CONCEPT_COLUMNS.items():
        units = _among(units, column, concepts.filter(pc.equal(concepts["label"], label))["id"])
    citations = _among(_among(citations, "unit", units["id"]), "passage", passages["id"])
    return WholeGraph(
        pa.concat_tables(_used(concepts, label, units[column]) for label, column in CONCEPT_COLUMNS.items()),
        in_order(units, "disease", "finding", "relation").combine_chunks(),
        citations.sort_by([("unit", "ascending"), ("role", "descending"), ("passage", "ascending")]),
        in_order(_among(passages, "id", citations["passage"]), "id").combine_chunks(),
    )


def _among(rows: pa.Table, column: str, values: pa.ChunkedArray) -> pa.Table:
    return rows.filter(pc.is_in(rows[column], values.combine_chunks()))


def _used(concepts: pa.Table, label: str, ids: pa.ChunkedArray) -> pa.Table:
    rows = in_order(_among(concepts.filter(pc.equal(concepts["label"], label)), "id", ids), "id").to_pylist()
    present = {row["id"] for row in rows}
    for row in rows:
        row["synonyms"], row["aliases"] = row["synonyms"] or [], row["aliases"] or []  # null in Neo4j
        row["ancestors"] = [one for one in row["lineage"][1:] if one in present]
    return pa.Table.from_pylist(rows, NODES)
