"""Scores each disease by its prior, and by how much likelier it makes each symptom than other diseases do."""

import functools
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from dxgraph.consult.arrays import Floats
from dxgraph.consult.symptoms import priors
from dxgraph.consult.symptoms.catalogue import Catalogue
from dxgraph.consult.symptoms.complaint import Told, told_in
from dxgraph.consult.symptoms.listing import in_chinese
from dxgraph.consult.symptoms.neighbours import Neighbours
from dxgraph.consult.symptoms.results import NamedDisease, RankedDisease, Ranking, SymptomMatch, Words
from dxgraph.consult.weights import weighed
from dxgraph.language.chinese import is_chinese, patient_in
from dxgraph.language.complaints.glossary import key_of
from dxgraph.language.complaints.meaning import Meaning, meaning_of
from dxgraph.language.records import demographics
from dxgraph.schema.triples import TripleTables
from dxgraph.schema.visits import Sex, Visit

_MOST_TOLD = 100
_USUAL_TOLD = 4
_BEARINGS_KEPT = 128  # each takes half a megabyte on a large graph
_SAME_NAME = 0.8
_PRIOR_OF_OPTIONS = 0.2  # whoever offers a disease has already judged it likely enough


@functools.cache
def weights() -> dict[str, dict[str, float]]:
    return tomllib.loads((Path(__file__).parent / "weights.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Weighing:
    """`likeness` has that of every finding, and `by_name` that of every disease, for each thing told."""

    told: list[Told]
    likeness: list[Floats]
    by_name: list[Floats]
    scores: Floats
    supported: Floats
    chinese: bool


class _Bearing(NamedTuple):
    """What one meaning says: of each finding in `likeness`, and of each disease in the rest."""

    likeness: Floats
    by_name: Floats
    fit: Floats
    if_present: Floats


class SymptomRanker:
    def __init__(self, tables: TripleTables) -> None:
        self.catalogue = catalogue = Catalogue(tables)
        narrower = priors.subtypes(catalogue)
        self._neighbours = Neighbours(catalogue, narrower, tables.treated_in)
        self._eligibility = priors.Eligibility(catalogue)
        self._prior = weighed(priors.commonness(catalogue, narrower), weights()["prior"])
        self.chance = softmax(self._prior) if len(self._prior) else self._prior
        self._bearing = functools.lru_cache(_BEARINGS_KEPT)(self._bearing_anew)
        shown = catalogue.diseases.shown
        # For English and then for Chinese, the diseases that have no name in it.
        self._foreign = (
            np.array([is_chinese(english) for english, _ in shown], float),
            np.array([not is_chinese(chinese) for _, chinese in shown], float),
        )

    def rank(self, visit: Visit, top: int) -> Ranking:
        """Names are in the visit's language, where the graph has them. Age and sex may be in its words."""
        weighing = self._weigh(visit, 1)
        diseases = self.catalogue.diseases
        numbers = np.flatnonzero(weighing.supported)
        best = numbers[np.argsort(-weighing.scores[numbers], kind="stable")[:top]]
        named = [
            NamedDisease(
                diseases.ids[one.disease],
                diseases.shown[one.disease][weighing.chinese],
                one.text,
                one.start,
                one.end,
            )
            for one in weighing.told
            if one.disease is not None and one.weight > 0
        ]
        return Ranking([self.ranked(number, weighing) for number in best], named)

    def choose(self, visit: Visit, options: Sequence[str]) -> list[RankedDisease | None]:
        """For each option, the disease with its id or name, or else with a name very like it."""
        weighing, diseases = self._weigh(visit, _PRIOR_OF_OPTIONS), self.catalogue.diseases
        chosen: list[RankedDisease | None] = []
        for option in options:
            number = diseases.number.get(option, self.catalogue.names.values.get(key_of(option), -1))
            if number < 0 and (likeness := diseases.like(meaning_of(option))).max(initial=0) >= _SAME_NAME:
                number = int(np.argmax(likeness + self.chance / 100))
            chosen.append(self.ranked(number, weighing) if number >= 0 else None)
        return chosen

    def _weigh(self, visit: Visit, of_prior: float) -> Weighing:
        told = told_in(visit, self.catalogue.names)
        return self.weigh_told(told, visit, chinese=in_chinese(visit), of_prior=of_prior)

    def weigh_told(self, told: list[Told], visit: Visit, *, chinese: bool, of_prior: float = 1) -> Weighing:
        """The visit is read only for who the patient is."""
        catalogue, by, told = self.catalogue, weights()["evidence"], told[:_MOST_TOLD]
        words = "\n".join([visit.text, *visit.present])
        count = len(catalogue.diseases)
        evidence, supported = np.zeros(count), np.zeros(count)
        bearings = [self._bearing(one.meaning) for one in told]
        for one, (_, by_name, fit, if_present) in zip(told, bearings, strict=True):
            if one.weight < 0:
                evidence += by["denied"] * fit
            else:
                supported += fit + by_name
                evidence += one.weight * if_present
            if one.disease is not None:
                evidence[one.disease] += by["ruled out"] if one.weight < 0 else by["named"] * one.weight
                supported[one.disease] += one.weight > 0
        # A long complaint says one thing in many ways.
        evidence *= min(1, (_USUAL_TOLD / max(1, sum(one.weight > 0 for one in told))) ** 0.5)
        settings = set(meaning_of(words[:400]).settings) if count else set()
        barred, groups = self._eligibility.features(*_patient(visit, words, chinese), settings)
        groups["in another language"] = self._foreign[chinese]
        scores = of_prior * self._prior + weighed(groups, weights()["prior"]) + evidence
        allowed = np.logical_not(barred)
        if allowed.any():
            scores[allowed] = softmax(scores[allowed])
        likenesses, by_names = [one.likeness for one in bearings], [one.by_name for one in bearings]
        return Weighing(told, likenesses, by_names, scores * allowed, supported * allowed, chinese)

    def _bearing_anew(self, meaning: Meaning) -> _Bearing:
        catalogue, sharpness = self.catalogue, weights()["evidence"]["sharpness"]
        likeness, by_name = catalogue.findings.like(meaning), catalogue.diseases.like(meaning) ** sharpness
        fit = np.zeros(len(catalogue.diseases))
        links = np.flatnonzero((likeness > 0)[catalogue.finding])
        points = likeness[catalogue.finding[links]] ** sharpness * catalogue.strength[links]
        np.maximum.at(fit, catalogue.disease[links], points)
        return _Bearing(likeness, by_name, fit, self._evidence(meaning, fit, by_name))

    def _evidence(self, meaning: Meaning, by_symptom: Floats, by_name: Floats) -> Floats:
        near, by_chance = self._neighbours, weights()["evidence"]["by chance"]
        features = {"symptom": by_symptom, "name": by_name, "kin": near.kin(by_symptom)}
        features["place"] = near.place(meaning)
        features["department"] = near.department(by_symptom + features["place"])
        fit = weighed(features, weights()["fit"])
        # The constant keeps a poor match with a rare symptom from deciding everything.
        return np.asarray(np.log(by_chance + (1 - by_chance) * fit / (fit @ self.chance + 0.005)))

    def ranked(self, number: int, weighing: Weighing) -> RankedDisease:
        catalogue = self.catalogue
        first, stop = catalogue.starts[number : number + 2]
        matches: list[SymptomMatch] = []
        against: list[SymptomMatch] = []
        for told, likeness in zip(weighing.told, weighing.likeness, strict=True):
            own = likeness[catalogue.finding[first:stop]]
            if own.max(initial=0) < (_SAME_NAME if told.weight < 0 else 1e-9):
                continue
            link = first + int(np.argmax(own**3 * catalogue.strength[first:stop]))
            finding = catalogue.finding[link]
            status, unit, confidence, tables = catalogue.rows[link]
            (matches if told.weight > 0 else against).append(
                SymptomMatch(
                    told.text,
                    told.start,
                    told.end,
                    catalogue.findings.ids[finding],
                    catalogue.findings.shown[finding][weighing.chinese],
                    round(float(likeness[finding]), 3),
                    status,
                    unit or "",
                    confidence,
                    tuple(tables or ()),
                )
            )
        matches.sort(key=lambda match: -match.similarity)
        name = catalogue.diseases.shown[number][weighing.chinese]
        matched = {match.text for match in matches}
        like_its_name = [
            Words(told.text, told.start, told.end)
            for told, by_name in zip(weighing.told, weighing.by_name, strict=True)
            if told.weight > 0 and told.text not in matched and (by_name[number] or told.disease == number)
        ]
        score = float(weighing.scores[number])
        return RankedDisease(catalogue.diseases.ids[number], name, score, matches, against, like_its_name)


def _patient(visit: Visit, words: str, chinese: bool) -> tuple[float | None, Sex | None]:
    said = patient_in(words) if chinese else demographics.patient_in(visit.text)
    return said.age if visit.age is None else visit.age, visit.sex or said.sex
