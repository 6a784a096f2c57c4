"""Joins the two kinds of link that meet in a disease into the API's triples."""

from collections import defaultdict
from collections.abc import Iterator

from dxgraph.kb.content import Content
from dxgraph.kb.links import among, symptom_links
from dxgraph.queries.units import UnitReader
from dxgraph.schema.results import Concept, Origin, Triple


def triples_in(content: Content) -> Iterator[Triple]:
    concepts, departments = (UnitReader(one).concepts for one in (content.concepts, content.departments))
    seen_in: dict[str, list[tuple[Concept, list[Origin]]]] = defaultdict(list)
    for row in content.treated_in.to_pylist():
        seen_in[row["disease"]].append(
            (departments[row["department"]], [Origin(**one) for one in row["origins"]])
        )
    links = among(symptom_links(content.units, content.table_links), "disease", content.treated_in["disease"])
    for batch in links.to_batches(max_chunksize=2000):
        for row in batch.to_pylist():
            for department, reasons in seen_in[row["disease"]]:
                yield Triple(
                    concepts[row["finding"]],
                    concepts[row["disease"]],
                    department,
                    row["status"],
                    row["unit"],
                    row["grade"],
                    row["confidence"],
                    [Origin(**one) for one in row["origins"] or ()],
                    list(reasons),
                )
