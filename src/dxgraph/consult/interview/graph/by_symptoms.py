"""Hypotheses from symptom links, for a patient who speaks Chinese or a graph that has only tables."""

import functools

import numpy as np

from dxgraph.consult.atlas import Atlas
from dxgraph.consult.interview.graph.inquiry import LEADERS, LISTED, Heard, Inquiry
from dxgraph.consult.interview.graph.network import Network
from dxgraph.consult.interview.graph.remarks import REMARKS_KEPT, Remark, remarks_in
from dxgraph.consult.interview.graph.repertoire import Repertoire
from dxgraph.consult.interview.graph.topics import finely
from dxgraph.consult.interview.history import History
from dxgraph.consult.symptoms.complaint import Told, once, told_in
from dxgraph.consult.symptoms.diagnoses import SymptomDiagnoser
from dxgraph.consult.symptoms.ranker import Weighing
from dxgraph.consult.symptoms.results import SymptomMatch
from dxgraph.schema.interviews import Hypothesis, InterviewDiagnosis, InterviewReason
from dxgraph.schema.results import Concept, Relation
from dxgraph.schema.triples import TripleTables
from dxgraph.schema.visits import Visit

# Rows of tables are all rated nearly certain, which no patient bears out.
_OF_A_ROW = 0.6
_UNWELL = frozenset({"不适"})  # alone, it is true of every patient


class BySymptoms:
    def __init__(self, tables: TripleTables, atlas: Atlas | None) -> None:
        self._diagnoser = SymptomDiagnoser(tables, atlas)
        self._ranker = ranker = self._diagnoser.ranker
        catalogue = ranker.catalogue
        findings = catalogue.findings
        network = Network(
            "symptoms",
            findings.ids,
            findings.number,
            findings.names,
            [finely(one, shown[1]) for one, shown in zip(findings.meanings, findings.shown, strict=True)],
            [()] * len(findings),
            catalogue.finding,
            catalogue.disease,
            _OF_A_ROW * catalogue.strength,
            np.ones(len(catalogue.finding), bool),
            np.zeros(len(catalogue.finding), int),
            catalogue.diseases.ids,
            ranker.chance,
            self._described,
        )
        self.repertoires = [Repertoire(network, in_chinese=chinese) for chinese in (False, True)]
        self._read = functools.lru_cache(REMARKS_KEPT)(self._read_anew)

    def view(self, history: History) -> Inquiry:
        said = [
            (remark, told)
            for remark in remarks_in(history)
            for told in self._read(remark.text, remark.is_present)
        ]
        told = once([one for _, one in said if one.meaning.core != _UNWELL])
        weighing = self._ranker.weigh_told(told, history.as_visit(), chinese=history.in_chinese)
        supported = np.flatnonzero(weighing.supported)
        leaders = supported[np.argsort(-weighing.scores[supported], kind="stable")[:LEADERS]]
        diseases = self._ranker.catalogue.diseases
        hypotheses = [
            Hypothesis(
                diseases.ids[one], diseases.shown[one][history.in_chinese], float(weighing.scores[one])
            )
            for one in leaders[:LISTED].tolist()
        ]
        return Inquiry(
            self.repertoires[history.in_chinese],
            history,
            hypotheses,
            leaders,
            weighing.scores[leaders],
            Heard(meanings={finely(one.meaning, one.text) for _, one in said if one.weight > 0}),
            Heard(meanings={finely(one.meaning, one.text) for _, one in said if one.weight < 0}),
            functools.partial(self._explained, weighing, said),
        )

    def _read_anew(self, text: str, is_present: bool | None) -> list[Told]:
        visit = (
            Visit(text)
            if is_present is None
            else Visit(present=(text,))
            if is_present
            else Visit(absent=(text,))
        )
        return told_in(visit, self._ranker.catalogue.names)

    def _explained(
        self, weighing: Weighing, said: list[tuple[Remark, Told]], hypothesis: Hypothesis
    ) -> InterviewDiagnosis:
        disease = self._ranker.ranked(self._ranker.catalogue.diseases.number[hypothesis.id], weighing)

        def reason(match: SymptomMatch, *, is_present: bool) -> InterviewReason:
            remark = next(
                remark for remark, one in said if one.text == match.text and (one.weight > 0) == is_present
            )
            return remark.as_reason(self._diagnoser.ground(match, disease, {match.text: 0}))

        return InterviewDiagnosis(
            hypothesis.id,
            hypothesis.name,
            hypothesis.score,
            [reason(one, is_present=True) for one in disease.matches],
            [reason(one, is_present=False) for one in disease.against],
        )

    def _described(self, link: int, in_chinese: bool) -> tuple[Concept, Relation, Concept, str]:
        catalogue = self._ranker.catalogue
        finding, disease = (
            Concept(concepts.ids[one], concepts.shown[one][in_chinese])
            for concepts, one in (
                (catalogue.findings, catalogue.finding[link]),
                (catalogue.diseases, catalogue.disease[link]),
            )
        )
        return finding, "symptom", disease, catalogue.rows[link][0]
