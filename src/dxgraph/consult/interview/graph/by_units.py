"""Hypotheses from a graph's units, for a patient who speaks English."""

import bisect
import functools
import itertools
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from dxgraph.consult.arrays import Numbers
from dxgraph.consult.case import Case, Clue, read_case
from dxgraph.consult.interview.graph.askable import askable_in_english
from dxgraph.consult.interview.graph.inquiry import LEADERS, LISTED, Heard, Inquiry
from dxgraph.consult.interview.graph.network import Network, asked_by
from dxgraph.consult.interview.graph.remarks import Remark, remarks_in
from dxgraph.consult.interview.graph.repertoire import Repertoire
from dxgraph.consult.interview.history import History
from dxgraph.consult.kinship import folded
from dxgraph.consult.ranker import Ranker, Reading
from dxgraph.consult.symptoms.complaint import Told, told_in
from dxgraph.consult.terms import terms_in
from dxgraph.language.complaints.glossary import Dictionary
from dxgraph.language.complaints.meaning import meaning_of
from dxgraph.language.records.demographics import Patient
from dxgraph.schema.diagnosis import Ground
from dxgraph.schema.interviews import Hypothesis, InterviewDiagnosis, InterviewReason
from dxgraph.schema.results import Concept, Relation
from dxgraph.schema.visits import Visit

_REMARKS_KEPT = 2048


class ByUnits:
    def __init__(self, ranker: Ranker) -> None:
        self._ranker, atlas = ranker, ranker.atlas
        findings = atlas.findings
        network = Network(
            findings.ids,
            findings.number,
            findings.names,
            [meaning_of(names[0]) for names in findings.names],
            findings.ancestors,
            atlas.finding,
            atlas.disease,
            ranker.scales.links.strength,
            atlas.is_symptom,
            atlas.diseases.ids,
            self._described,
        )
        records = np.bincount(atlas.finding, atlas.records, len(findings)).astype(float)
        self.repertoire = Repertoire(
            network, askable_in_english(network), softmax(ranker.read("").scores), records
        )
        self._read = functools.lru_cache(_REMARKS_KEPT)(self._read_anew)

    def view(self, history: History) -> Inquiry:
        remarks = list(remarks_in(history))
        parts = [self._read(one.text, one.is_present, one.finding) for one in remarks]
        starts = list(itertools.accumulate((len(one.text) + 1 for one in remarks), initial=0))
        reading = self._ranker.weigh(_joined([case for case, _ in parts], starts, history.opening))
        scored = self._ranker.compared(reading, self._supported(reading))
        diseases, chances = np.array([*scored], int), softmax([*scored.values(), -1e9])[:-1]
        present, denied = self._heard(reading, [one for _, told in parts for one in told])
        return Inquiry(
            self.repertoire,
            history,
            self._hypotheses(dict(zip(diseases[:LEADERS].tolist(), chances.tolist(), strict=False))),
            diseases[:LEADERS],
            chances[:LEADERS],
            present,
            denied,
            functools.partial(self._explained, reading, remarks, starts),
        )

    def _supported(self, reading: Reading) -> Numbers:
        features = reading.weighing.features
        possible = 1 - self._ranker.scales.traits.impossible(reading.case.patient)
        return np.flatnonzero((features["findings"] + features["paraphrases"]) * possible)

    def _hypotheses(self, chances: dict[int, float]) -> list[Hypothesis]:
        diseases = self._ranker.atlas.diseases
        found = [
            Hypothesis(diseases.ids[one], diseases[one].name, sum(chances[each] for each in (one, *similar)))
            for one, similar in folded(diseases, chances, LISTED).items()
        ]
        return sorted(found, key=lambda one: -one.score)

    def _read_anew(
        self, text: str, is_present: bool | None, finding: Concept | None
    ) -> tuple[Case, list[Told]]:
        atlas = self._ranker.atlas
        if finding and finding.id in atlas.findings.number:
            case = Case(text, Patient(None, None, {}), [Clue(0, len(text), (finding.id,), terms_in(text))])
            told = [Told(text, 0, len(text), meaning_of(text), 1, None)]
        else:
            case, told = read_case(atlas.lexicon, text), told_in(Visit(text), Dictionary())
            self._add_lay_words(case, told)
        if is_present is False:
            return Case(text, case.patient, denied=case.present), [replace(one, weight=-1) for one in told]
        return case, told

    def _add_lay_words(self, case: Case, told: list[Told]) -> None:
        """ "My tummy hurts" names no finding, but means one."""
        findings = self._ranker.atlas.findings
        named = [
            one
            for one in (*case.present, *case.denied)
            if one.concepts and one.concepts[0] in findings.number
        ]
        for one in told:
            finding = self.repertoire.by_meaning.get(
                asked_by(one.meaning), self.repertoire.by_meaning.get(one.meaning.core)
            )
            start, end = one.start or 0, one.end or 0
            if (
                finding is not None
                and abs(one.weight) == 1
                and not any(c.start <= start and end <= c.end for c in named)
            ):
                clue = Clue(start, end, (findings.ids[finding],), terms_in(findings[finding].name))
                (case.present if one.weight > 0 else case.denied).append(clue)

    def _heard(self, reading: Reading, told: list[Told]) -> tuple[Heard, Heard]:
        case, network = reading.case, self.repertoire.network
        present = {
            network.number[id] for clue in case.present for id in clue.concepts if id in network.number
        }
        present |= {
            one.finding
            for one in reading.weighing.evidence
            if one.kind == "paraphrases" and one.finding is not None
        }
        denied = {
            network.number[id] for clue in case.denied for id in clue.concepts[:1] if id in network.number
        }
        return (
            Heard(present, {one.meaning for one in told if one.weight > 0}),
            Heard(
                denied,
                {one.meaning for one in told if one.weight < 0} | {network.meanings[one] for one in denied},
            ),
        )

    def _explained(
        self, reading: Reading, remarks: list[Remark], starts: list[int], hypothesis: Hypothesis
    ) -> InterviewDiagnosis:
        def reason(ground: Ground) -> InterviewReason:
            remark = remarks[bisect.bisect_right(starts, ground.start) - 1]
            return InterviewReason(
                remark.turn,
                remark.words or ground.text,
                ground.finding,
                ground.status,
                ground.explanation,
                ground.unit,
                ground.sources,
            )

        disease, grounds = self._ranker.atlas.diseases.number[hypothesis.id], reading.grounds
        return InterviewDiagnosis(
            hypothesis.id,
            hypothesis.name,
            hypothesis.score,
            [reason(one) for one in grounds.reasons(disease) if one.match != "trait"],
            [reason(one) for one in grounds.against(disease)],
        )

    def _described(self, unit: int, _in_chinese: bool) -> tuple[Concept, Relation, Concept, str]:
        atlas = self._ranker.atlas
        finding, disease = atlas.findings[int(atlas.finding[unit])], atlas.diseases[int(atlas.disease[unit])]
        return (
            finding,
            atlas.relation(unit),
            disease,
            "validated" if atlas.is_validated[unit] else "unconfirmed",
        )


def _joined(cases: list[Case], starts: list[int], opening: Visit) -> Case:
    """A line for each."""
    whole = Case("\n".join(case.text for case in cases), _patient(opening))
    for case, by in zip(cases, starts, strict=False):
        whole.present.extend(replace(one, start=one.start + by, end=one.end + by) for one in case.present)
        whole.denied.extend(replace(one, start=one.start + by, end=one.end + by) for one in case.denied)
        whole.phrases.extend(
            [replace(one, start=one.start + by, end=one.end + by) for one in phrase]
            for phrase in case.phrases
        )
    return whole


def _patient(opening: Visit) -> Patient:
    age = None if opening.age is None else int(opening.age)
    traits = [f"{opening.sex} sex"] * bool(opening.sex) + ["older age"] * ((age or 0) >= 65)
    return Patient(age, opening.sex, dict.fromkeys(traits, (0, 0)))
