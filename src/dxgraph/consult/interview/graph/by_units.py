"""Hypotheses from a graph's units, for a patient who speaks English."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import logsumexp, softmax

from dxgraph.consult.arrays import Floats, saturated
from dxgraph.consult.interview.graph.hearing import Hearing, Transcript
from dxgraph.consult.interview.graph.inquiry import LEADERS, LISTED, Inquiry
from dxgraph.consult.interview.graph.network import Network
from dxgraph.consult.interview.graph.repertoire import Repertoire
from dxgraph.consult.interview.graph.topics import meant_by
from dxgraph.consult.interview.graph.weights import weights
from dxgraph.consult.interview.history import History
from dxgraph.consult.kinship import folded
from dxgraph.consult.ranker import Ranker, Reading
from dxgraph.consult.terms import terms_in
from dxgraph.language.complaints.diseases import common_diseases, in_english
from dxgraph.schema.interviews import Hypothesis, InterviewDiagnosis
from dxgraph.schema.results import Concept, Relation

# No more than this are searched for a reason in their explanations, which is slow.
_MOST_BY_WORDS = 12
_HALF, _BY_LENGTH = 2.0, 0.8


class ByUnits:
    def __init__(self, ranker: Ranker) -> None:
        self._ranker, atlas = ranker, ranker.atlas
        findings = atlas.findings
        common = {name for chinese, name in in_english().items() if chinese in common_diseases()}
        self._is_common = np.zeros(len(atlas.diseases))
        self._is_common[[one for name in common for one in ranker.linker.by_name(name)]] = 1
        network = Network(
            "units",
            findings.ids,
            findings.number,
            findings.names,
            [meant_by(names[0]) for names in findings.names],
            findings.ancestors,
            atlas.finding,
            atlas.disease,
            ranker.scales.links.strength,
            atlas.is_symptom,
            atlas.records,
            atlas.diseases.ids,
            softmax(ranker.read("").scores),
            self._described,
        )
        self.repertoire = Repertoire(network, in_chinese=False, mentioned=self._mentioned)
        self._hearing = Hearing(atlas, self.repertoire)

    def view(self, history: History) -> Inquiry:
        transcript = self._hearing.transcript(history)
        reading = self._weighed(transcript)
        chances = self._chances(reading)
        return Inquiry(
            self.repertoire,
            history,
            self._hypotheses(reading, chances),
            np.array([*chances], int),
            np.array([*chances.values()]),
            *self._hearing.heard(transcript, reading.weighing.evidence),
            functools.partial(self._explained, reading, transcript),
        )

    def _weighed(self, transcript: Transcript) -> Reading:
        """The ranker is fitted on case reports. A patient's illness is commoner, and their no says more."""
        reading = self._ranker.weigh(transcript.case)
        strength = self._ranker.scales.links.strength
        scores = reading.scores + weights("evidence")["common"] * self._is_common
        for one in reading.weighing.evidence:
            if one.kind == "denied" and transcript.remark_at(one.clue.start).is_present is False:
                scores[one.matches.diseases] += np.log1p(
                    -weights("evidence")["no"] * strength[one.matches.units]
                )
        return replace(reading, scores=scores)

    def _chances(self, reading: Reading) -> dict[int, float]:
        """Of the leading diseases, best first."""
        is_possible = self._ranker.scales.traits.impossible(reading.case.patient) == 0
        supported = np.flatnonzero(is_possible & (reading.weighing.shares_something > 0))
        leaders = supported[np.argsort(-reading.scores[supported], kind="stable")[:LEADERS]]
        scored, scores = self._ranker.compared(reading, leaders), reading.scores.copy()
        scores[[*scored]] = [*scored.values()]
        return dict(zip(scored, np.exp(scores[[*scored]] - logsumexp(scores)).tolist(), strict=True))

    def _hypotheses(self, reading: Reading, chances: dict[int, float]) -> list[Hypothesis]:
        diseases = self._ranker.atlas.diseases
        found = [
            Hypothesis(diseases.ids[one], diseases[one].name, sum(chances[each] for each in (one, *similar)))
            for one, similar in folded(diseases, _with_a_reason(reading, chances), LISTED).items()
        ]
        return sorted(found, key=lambda one: -one.score)

    def _explained(
        self, reading: Reading, transcript: Transcript, hypothesis: Hypothesis
    ) -> InterviewDiagnosis:
        disease, grounds = self._ranker.atlas.diseases.number[hypothesis.id], reading.grounds
        reasons, against = (
            [transcript.remark_at(one.start).as_reason(one) for one in own if one.match != "trait"]
            for own in (grounds.reasons(disease), grounds.against(disease))
        )
        return InterviewDiagnosis(hypothesis.id, hypothesis.name, hypothesis.score, reasons, against)

    def _mentioned(self, name: str) -> Floats:
        """From 0 to 1, how often each disease's passages use all the words of a name."""
        scales = self._ranker.scales
        terms, lengths = terms_in(name), scales.profiles.lengths
        known = scales.terms.known(terms)
        if not terms or len(known) < len(terms):
            return np.zeros(len(lengths))
        counts = scales.profiles.counts[:, known].toarray().min(axis=1)
        return saturated(counts, lengths / lengths.mean(), half=_HALF, by_length=_BY_LENGTH)

    def _described(self, unit: int, _in_chinese: bool) -> tuple[Concept, Relation, Concept, str]:
        atlas = self._ranker.atlas
        finding, disease = atlas.findings[int(atlas.finding[unit])], atlas.diseases[int(atlas.disease[unit])]
        status = "validated" if atlas.is_validated[unit] else "unconfirmed"
        return finding, atlas.relation(unit), disease, status


def _with_a_reason(reading: Reading, diseases: Iterable[int]) -> Iterator[int]:
    features, searched = reading.weighing.features, 0
    for disease in diseases:
        if features["findings"][disease] or features["paraphrases"][disease]:
            yield disease
        elif searched < _MOST_BY_WORDS:
            searched += 1
            if any(one.match != "trait" for one in reading.grounds.reasons(disease)):
                yield disease
