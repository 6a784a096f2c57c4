"""What is drawn from all the units together: the graph's concepts, and the counts."""

from collections import Counter
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.kb.files import count_rows
from dxgraph.kb.workspace import Generation, read_shard
from dxgraph.language.lexicon import Lexicon
from dxgraph.schema.tables import NODES, REJECTIONS, UNITS
from dxgraph.workers.candidates import name_order

_ALL_ANCESTORS = 20


def _columns(schema: pa.Schema, *names: str) -> pa.Schema:
    return pa.schema([schema.field(name) for name in names])


def concept_nodes(lexicon: Lexicon, generation: Generation) -> pa.Table:
    units = generation.read("units", _columns(UNITS, "finding", "finding_name", "inner", "disease"))
    phrases: dict[str, tuple[str, str]] = {}
    for row in units.group_by(["finding", "finding_name", "inner"]).aggregate([]).to_pylist():
        name, inner = phrases.get(row["finding"], (row["finding_name"], ""))
        phrases[row["finding"]] = min(name, row["finding_name"], key=name_order), max(inner, row["inner"])
    rows = [_node(lexicon, "Finding", id, *phrases[id]) for id in sorted(phrases)]
    rows += [_node(lexicon, "Disease", id, "", "") for id in sorted(pc.unique(units["disease"]).to_pylist())]
    return pa.Table.from_pylist(rows, NODES)


def _node(lexicon: Lexicon, label: str, id: str, name: str, inner: str) -> dict[str, Any]:
    known = lexicon.concepts.get(id)
    ancestors = lexicon.ancestors(inner or id, _ALL_ANCESTORS) | ({inner} - {""})
    return {
        "label": label,
        "id": id,
        "name": known.name if known else name,
        "synonyms": known.synonyms if known else [],
        "aliases": known.aliases if known else [],
        "ancestors": sorted(ancestors),
    }


def counts(generation: Generation) -> dict[str, Any]:
    """The fields of `Status` that come from the tables."""
    units = generation.read("units", _columns(UNITS, "finding", "disease", "status", "reason", "records"))
    validated = units.filter(pc.equal(units["status"], "validated"))
    rejected: Counter[str] = Counter()
    for table in ("rejections", "record_rejections"):
        rejected.update(generation.read(table, _columns(REJECTIONS, "reason"))["reason"].to_pylist())
    explained = len(units.group_by(["finding", "disease"]).aggregate([]))
    articles = (read_shard(path, ["article"])["article"] for path in generation.shards("passages").values())
    return {
        **{
            table: sum(map(count_rows, generation.shards(table).values()))
            for table in ("passages", "records", "set_aside")
        },
        "articles": sum(len(pc.unique(shard)) for shard in articles),
        "units": len(validated),
        "unconfirmed": len(units) - len(validated),
        "triples": 0,
        "diseases": len(pc.unique(validated["disease"])),
        "findings": len(pc.unique(validated["finding"])),
        "units_with_records": len(validated.filter(pc.greater(validated["records"], 0))),
        "candidates": explained + rejected.total(),
        "explained": explained,
        "unconfirmed_by_reason": _by_count(Counter(units["reason"].drop_null().to_pylist())),
        "rejected_by_reason": _by_count(rejected),
    }


def _by_count(reasons: Counter[str]) -> dict[str, int]:
    return dict(sorted(reasons.items(), key=lambda item: (-item[1], item[0])))
