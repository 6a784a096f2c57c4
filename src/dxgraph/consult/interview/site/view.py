"""What the interviews of one language make of one history."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import special

from dxgraph.consult.arrays import Floats, Numbers
from dxgraph.consult.interview.history import History
from dxgraph.consult.interview.knowledge import ANCHORS, LEAST_RIVAL, Edge, Probe
from dxgraph.consult.interview.site import classifier
from dxgraph.consult.interview.site.charts import FEWEST_PATIENTS, traits_of
from dxgraph.consult.interview.site.expectations import information, yes_or_no
from dxgraph.consult.interview.site.findings import ABSENT, PRESENT, UNSURE, Marks
from dxgraph.consult.interview.site.hearing import Hearing
from dxgraph.consult.interview.site.model import Model
from dxgraph.consult.interview.wording import line, question_about
from dxgraph.schema.interviews import Hypothesis, InterviewDiagnosis, InterviewReason

_LEADING = 30
# With this many interviews, a site is trusted by half.
_HALF_TRUSTED = 40
_OTHER_LANGUAGE = 0.02
# The chance, before any answer, that a patient answers as the site's files do.
_AS_RECORDED = 0.05
# The share of "not sure" among another patient's other answers than yes, as a beta distribution.
_UNSURE, _SURE = 1, 5
# The share of other patients whose opening is a list that denies a finding in the site's very words.
_LISTING_DENIALS = 0.1
_STATUS = "learnt"


class SiteView:
    def __init__(self, model: Model, history: History) -> None:
        self._model, self._history = model, history
        self._hearing = hearing = Hearing(model.findings, history)
        self._as_recorded, self._plainly = self._chances()
        self._recorded = self._chance_of_recorded()
        chances = self._recorded * self._as_recorded + (1 - self._recorded) * self._plainly
        # The rare diagnoses, and those that this patient cannot have, are never named.
        self._nameable = np.append(~model.disease_limits.impossible(history.opening), False)
        self._leading: Numbers = np.argsort(-chances, kind="stable")[:_LEADING]
        self._numbers = [int(one) for one in self._leading if self._nameable[one] and self._has_a_start()]
        self.hypotheses = [
            Hypothesis(one.id, one.name, float(chances[number]))
            for number in self._numbers
            for one in [model.disease_concepts[number]]
        ]
        squared = model.charts.patients.sum() ** 2
        language = 1 if model.in_chinese == history.in_chinese else _OTHER_LANGUAGE
        size = squared / (squared + _HALF_TRUSTED**2)
        self.fit = float(size * language * hearing.familiarity * chances[self._nameable].sum())

    def _has_a_start(self) -> bool:
        """A patient with no complaint to tell, even when asked, is asked about the site's usual ones."""
        hearing = self._hearing
        if np.isin(hearing.states, (PRESENT, ABSENT)).any():
            return True
        return bool(self._history.replies) and not (hearing.unknown or self._history.opening.text)

    def _chances(self) -> tuple[Floats, Floats]:
        """If the patient answers as the site's files do, and if a "no" is just a no."""
        model, hearing = self._model, self._hearing
        opening, answers = (
            np.stack([one, one * (one == PRESENT)]) for one in (hearing.opening, hearing.answers)
        )
        traits = np.tile(traits_of(self._history.opening), (2, 1))
        as_recorded, plainly = classifier.chances(
            opening, answers, traits, model.charts.implied, model.weights
        )
        # So a denial counts most against the disease that has the finding most often.
        lacking = np.log1p(-model.expectations.usual[:, 0, hearing.states == ABSENT]).sum(axis=1)
        return as_recorded, special.softmax(np.log(plainly + 1e-30) + lacking)

    def _chance_of_recorded(self) -> float:
        """Files say "not sure" of all that they do not list, where most people would say "no"."""
        hearing = self._hearing
        no, unsure = (hearing.asked & (hearing.answers == state) for state in (ABSENT, UNSURE))
        _, denied, unlisted = np.tensordot(self._plainly, self._model.expectations.usual, 1)
        share = denied / (denied + unlisted)
        recorded = np.log(share[no]).sum() + np.log1p(-share[unsure]).sum()
        plainly = special.betaln(_UNSURE + unsure.sum(), _SURE + no.sum()) - special.betaln(_UNSURE, _SURE)
        # An opening that is filled in like the site's own lists is a sign too.
        listed = len(set(self._history.opening.absent).intersection(self._model.charts.findings))
        recorded += listed * math.log(max(self._model.listing_denials / _LISTING_DENIALS, 1))
        return float(special.expit(special.logit(_AS_RECORDED) + recorded - plainly))

    def probes(self) -> Iterator[Probe]:
        model, hearing, leading = self._model, self._hearing, self._leading
        answers = model.expectations.given(hearing.states, leading)
        gains = self._recorded * information(_shares(self._as_recorded[leading]), answers)
        answers = model.expectations.given(hearing.states * (hearing.states == PRESENT), leading)
        gains += (1 - self._recorded) * information(_shares(self._plainly[leading]), yes_or_no(answers))
        barred = hearing.settled(model.charts.implied) | model.finding_limits.impossible(
            self._history.opening
        )
        for number in np.argsort(-gains, kind="stable"):
            if not barred[number]:
                question = question_about(model.finding_concepts[number], in_chinese=self._history.in_chinese)
                yield Probe(question, float(gains[number]))

    def subgraph(self) -> list[Edge]:
        model, having = self._model, self._model.charts.having
        linked: Marks = having >= FEWEST_PATIENTS
        anchors = self._numbers[:ANCHORS]
        shared = np.asarray(linked[anchors].any(axis=0))
        rivals = [
            number
            for number, one in list(zip(self._numbers, self.hypotheses, strict=True))[ANCHORS:]
            if one.score >= LEAST_RIVAL and (linked[number] & shared).any()
        ]
        return [
            Edge(
                1 if disease in anchors else 2 if shared[finding] else 3,
                model.finding_concepts[finding],
                "symptom",
                model.disease_concepts[disease],
                _STATUS,
            )
            for disease in (*anchors, *rivals)
            for finding in np.argsort(-having[disease], kind="stable")[: linked[disease].sum()]
        ]

    def explained(self, hypothesis: Hypothesis) -> InterviewDiagnosis:
        """By the findings that its patients had as often as the others did. Never by a count of a few."""
        model, charts = self._model, self._model.charts
        disease = self._numbers[[one.id for one in self.hypotheses].index(hypothesis.id)]
        having, patients = charts.having[disease], charts.patients[disease]
        shares, overall = having / patients, charts.having.sum(axis=0) / charts.patients.sum()
        sides: dict[int, dict[int, InterviewReason]] = {PRESENT: {}, ABSENT: {}}
        for remark in self._hearing.remarks:
            finding, state = remark.heard.finding, remark.heard.state
            if finding is None or state == UNSURE or state != self._hearing.states[finding]:
                continue
            if having[finding] >= FEWEST_PATIENTS and shares[finding] >= overall[finding]:
                concept = model.finding_concepts[finding]
                explanation = line("learnt", self._history.in_chinese).format(
                    count=having[finding], patients=patients, disease=hypothesis.name
                )
                reason = InterviewReason(remark.turn, remark.heard.text, concept, _STATUS, explanation)
                sides[state].setdefault(finding, reason)
        reasons, against = (
            [
                side[one]
                for one in sorted(side, key=lambda one: -shares[one] * math.log(shares[one] / overall[one]))
            ]
            for side in sides.values()
        )
        return InterviewDiagnosis(hypothesis.id, hypothesis.name, hypothesis.score, reasons, against)


def _shares(chances: Floats) -> Floats:
    return np.asarray((chances + 1e-12) / (chances + 1e-12).sum())
