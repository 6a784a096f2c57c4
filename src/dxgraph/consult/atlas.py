"""A graph in memory, with its findings, diseases, units and passages numbered."""

import functools

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.consult.arrays import Floats, Numbers
from dxgraph.language.lexicon import Lexicon
from dxgraph.language.lexicon_builder import lexicon_of_graph
from dxgraph.language.vocabulary import built_in_names
from dxgraph.queries.whole import WholeGraph
from dxgraph.schema.diagnosis import Source
from dxgraph.schema.results import Concept, Relation


class Concepts:
    """The findings, or the diseases. `names` has each one's name first, and then its synonyms."""

    def __init__(self, rows: pa.Table) -> None:
        self.ids: list[str] = rows["id"].to_pylist()
        self.number = {id: at for at, id in enumerate(self.ids)}
        named = zip(rows["name"].to_pylist(), rows["synonyms"].to_pylist(), strict=True)
        self.names: list[list[str]] = [[name, *synonyms] for name, synonyms in named]
        self.ancestors = [[self.number[id] for id in above] for above in rows["ancestors"].to_pylist()]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, number: int) -> Concept:
        return Concept(self.ids[number], self.names[number][0])


class Atlas:
    """Units are in order of disease, and citations in order of unit."""

    def __init__(self, graph: WholeGraph) -> None:
        self._concepts = concepts = graph.concepts
        self.findings = Concepts(concepts.filter(pc.equal(concepts["label"], "Finding")))
        self.diseases = Concepts(concepts.filter(pc.equal(concepts["label"], "Disease")))
        self.units, self.passages = units, passages = graph.units, graph.passages
        self.finding = _places(units["finding"], pa.array(self.findings.ids, pa.string()))
        self.disease = _places(units["disease"], pa.array(self.diseases.ids, pa.string()))
        self.confidence: Floats = units["confidence"].to_numpy()
        self.records: Numbers = units["records"].fill_null(0).to_numpy()
        self.is_symptom = _is(units["relation"], "symptom")
        self.is_validated = _is(units["status"], "validated")
        self.has_two_publishers = _is(units["grade"], "source")
        citing = _places(graph.citations["unit"], units["id"].combine_chunks())
        order = np.argsort(citing, kind="stable")
        self.citing = citing[order]
        self.cited = _places(graph.citations["passage"], passages["id"].combine_chunks())[order]
        self._first_unit = np.searchsorted(self.disease, np.arange(len(self.diseases) + 1))
        self._first_citation = np.searchsorted(self.citing, np.arange(len(units) + 1))

    @functools.cached_property
    def lexicon(self) -> Lexicon:
        """Without the open phrases, which a reader finds as the build did. As names, they would hide cues."""
        concepts = self._concepts
        is_listed = (
            (pc.field("label") == "Disease")
            | ~pc.starts_with(pc.field("id"), "DX:")
            | (pc.list_value_length(pc.field("synonyms")) > 0)
            | pc.field("name").isin(built_in_names())
        )
        return Lexicon(lexicon_of_graph(concepts.filter(is_listed)))

    def units_of(self, disease: int) -> Numbers:
        return np.arange(self._first_unit[disease], self._first_unit[disease + 1])

    def value(self, unit: int, column: str) -> str:
        return self.units[column][unit].as_py() or ""

    def relation(self, unit: int) -> Relation:
        relation: Relation = self.units["relation"][unit].as_py()
        return relation

    def sources(self, unit: int) -> list[Source]:
        cited = self.cited[self._first_citation[unit] : self._first_citation[unit + 1]]
        return [
            Source(
                *(self.passages[name][passage].as_py() or "" for name in ("source", "title", "ref", "url"))
            )
            for passage in cited.tolist()
        ]

    def per_disease(self, values: Floats | None = None) -> Floats:
        """The sum of a value of units, or else their number."""
        return np.bincount(self.disease, values, len(self.diseases)).astype(float)


def _places(values: pa.ChunkedArray, among: pa.Array) -> Numbers:
    return np.asarray(pc.index_in(values, among).to_numpy(), np.int64)


def _is(column: pa.ChunkedArray, value: str) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    return np.asarray(pc.equal(column, value).fill_null(False).to_numpy(), np.bool_)
