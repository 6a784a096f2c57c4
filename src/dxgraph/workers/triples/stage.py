"""The stage that links the facts of tables, and joins them to the departments that the build found."""

from collections import Counter

import pyarrow as pa

from dxgraph.language.lexicon_links import Links
from dxgraph.schema.tables import NODES
from dxgraph.schema.triples import DEPARTMENTS, TABLE_LINKS, TREATED_IN
from dxgraph.workers.resources import Resources
from dxgraph.workers.triples.concepts import Concepts
from dxgraph.workers.triples.departments import departments_of
from dxgraph.workers.triples.said import Origins, by_kind, origins
from dxgraph.workers.triples.tree import Tree

TRIPLE_TABLES = ("table_links", "table_nodes", "treated_in", "departments")


def link_tables(
    resources: Resources,
    facts: pa.Table,
    translations: pa.Table,
    mappings: pa.Table,
    nodes: pa.Table,
    built: pa.Table,
) -> tuple[pa.Table, pa.Table, pa.Table, pa.Table]:
    """Gives `TRIPLE_TABLES`. `nodes` are those of the units, and `built` is as `TREATED_IN`."""
    said = by_kind(facts)
    links = Links(resources.lexicon, translations, mappings)
    findings = Concepts("Finding", links, Counter((one.object, one.object_id) for one in said["symptom"]))
    named = Counter((one.subject, one.subject_id) for one in (*said["symptom"], *said["department"]))
    diseases = Concepts("Disease", links, named, said["alias"])
    known = {(node["label"], node["id"]): node for node in nodes.to_pylist()}
    # A disease that only symptom tables have would give no triple, so it goes by its place in the vocabulary.
    seen = {diseases.ids[one.subject, one.subject_id] for one in said["department"]}
    unseen = sorted(id for id in set(diseases.ids.values()) - seen if ("Disease", id) not in known)
    found = [*built.to_pylist(), *(departments_of(links.lexicon, unseen, {}).to_pylist() if unseen else ())]
    tree = Tree(said["part_of"], said["department"], (row["department"] for row in found))

    symptoms = origins(
        ((findings.ids[one.object, one.object_id], diseases.ids[one.subject, one.subject_id]), one)
        for one in said["symptom"]
    )
    treated = origins(((diseases.ids[one.subject, one.subject_id], id), one) for id, one in tree.seeing())
    for row in found:
        treated[row["disease"], row["department"]] += row["origins"]

    concepts = {("Disease", id): known["Disease", id] for id in built["disease"].to_pylist()}
    concepts |= {
        (node["label"], node["id"]): node for one in (findings, diseases) for node in one.nodes(known)
    }
    return (
        _links(symptoms, TABLE_LINKS),
        pa.Table.from_pylist([concepts[key] for key in sorted(concepts)], NODES),
        # A stable sort, as the build gives each disease's best department first.
        _links(treated, TREATED_IN).sort_by("disease"),
        pa.Table.from_pylist(tree.rows(), DEPARTMENTS),
    )


def _links(found: Origins, schema: pa.Schema) -> pa.Table:
    return pa.table(
        [[one for one, _ in found], [other for _, other in found], list(found.values())], schema=schema
    )
