"""Scores the diagnoser with one part of the graph or of the method taken away. No weight is fitted again.

python benchmarks/ablations.py --kb kb cases/*.jsonl
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph import Differential, KnowledgeBase, evaluation
from dxgraph.consult.atlas import Atlas
from dxgraph.consult.ranker import Ranker
from dxgraph.consult.weights import weights
from dxgraph.kb.content import with_column
from dxgraph.queries.graph import whole
from dxgraph.queries.whole import WholeGraph


def with_units(graph: WholeGraph, units: pa.Table) -> WholeGraph:
    return WholeGraph.of(graph.concepts, units, graph.citations, graph.passages)


def with_all(graph: WholeGraph, **values: object) -> WholeGraph:
    units = graph.units
    for column, value in values.items():
        units = with_column(units, column, pa.repeat(pa.scalar(value, units[column].type), len(units)))
    return replace(graph, units=units)


def graphs(graph: WholeGraph) -> Iterator[tuple[str, WholeGraph]]:
    yield "without records", with_all(graph, records=0)
    explaining = graph.citations.filter(pc.field("role") == "explains")
    unchecked = with_all(graph, status="unconfirmed", grade=None, confidence=0.85)
    yield "without triangulation", WholeGraph.of(graph.concepts, unchecked.units, explaining, graph.passages)
    listed = list(Atlas(graph).lexicon.concepts)
    yield "without open findings", with_units(graph, graph.units.filter(pc.field("finding").isin(listed)))
    yield "validated units only", with_units(graph, graph.units.filter(pc.field("status") == "validated"))
    no_text = with_column(graph.passages, "text", pa.repeat("", len(graph.passages)))
    yield "without the passages' words", replace(graph, passages=no_text)


def report(name: str, ranker: Ranker, arguments: argparse.Namespace) -> None:
    def diagnose(text: str, *, top: int = 10, options: object = ()) -> Differential:
        return ranker.differential(ranker.read(text), top)

    result = evaluation.score_diagnosis(arguments.cases, arguments.kb, diagnose=diagnose)
    scores = (f"{100 * result.measure(f'top {top}').score.value:.1f}" for top in (1, 5, 10))
    print(f"{name:30} {len(ranker.atlas.units):>8,} units  {' / '.join(scores)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", type=Path, nargs="+")
    parser.add_argument("--kb", required=True)
    arguments = parser.parse_args()
    with KnowledgeBase(arguments.kb) as kb:
        graph = whole(kb.graph(unconfirmed=True))
    ranker = Ranker(Atlas(graph))
    report("everything", ranker, arguments)
    with patch.dict(weights("contrast"), dict.fromkeys(weights("contrast"), 0) | {"first phase": 1}):
        report("without phase two", ranker, arguments)
    for name, changed in graphs(graph):
        report(name, Ranker(Atlas(changed)), arguments)


if __name__ == "__main__":
    main()
