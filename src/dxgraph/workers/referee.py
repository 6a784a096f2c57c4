"""Decides a candidate: a unit, confirmed or not, or a rejection with its reason."""

import itertools
from collections.abc import Sequence
from typing import Any

from dxgraph.language.lexicon import Lexicon
from dxgraph.language.reference.frames import STATED
from dxgraph.schema.ids import phrase_id, unit_id
from dxgraph.schema.reasons import Reason
from dxgraph.workers.candidates import Candidate
from dxgraph.workers.doubt import doubt
from dxgraph.workers.explain import Explainer, ExtractiveExplainer
from dxgraph.workers.retrieve import PassageSearch
from dxgraph.workers.score import confidence
from dxgraph.workers.support import Support
from dxgraph.workers.validate import Doubt, Triangulation, triangulate

_CONTRADICTIONS_KEPT = 3
_QUOTES_PER_REJECTION = 2
_RELATIONS = ("symptom", "cause", "risk_factor")

Outcome = dict[str, Triangulation] | Reason


class Referee:
    def __init__(self, lexicon: Lexicon, disease: str, search: PassageSearch) -> None:
        self._lexicon, self._search = lexicon, search
        self._explainer: Explainer = ExtractiveExplainer()
        self.disease = lexicon.concepts[disease]
        self._classes = lexicon.ancestors(disease)

    def decide(self, candidates: Sequence[Candidate]) -> list[tuple[Candidate, Outcome]]:
        outcomes = [(candidate, self.outcome(candidate)) for candidate in candidates]
        validated = {candidate.finding for candidate, outcome in outcomes if _is_validated(outcome)}
        return [
            (candidate, Reason.DUPLICATE if _is_duplicate(candidate, outcome, validated) else outcome)
            for candidate, outcome in outcomes
        ]

    def outcome(self, candidate: Candidate) -> Outcome:
        if reason := self.why_no_finding(candidate):
            return reason
        outcome = self._weigh(candidate)
        proposed = candidate.shown or candidate.stated
        if proposed and not _is_validated(outcome) and (found := self._search.supports(candidate)):
            candidate.stated += found
            outcome = self._weigh(candidate)
        return outcome

    def why_only_proposed(self, candidate: Candidate) -> Reason:
        """For a candidate that no passage names."""
        return self.why_no_finding(candidate) or _why_unexplained(candidate)

    def why_no_finding(self, candidate: Candidate) -> Reason | None:
        if candidate.vague:
            return Reason.VAGUE
        return Reason.SAME_DISEASE if self._is_the_disease(candidate) else None

    def _is_the_disease(self, candidate: Candidate) -> bool:
        concept = candidate.inner or candidate.finding
        known = self._lexicon.concepts.get(concept)
        is_disease = known is not None and known.kind == "disease"
        # "Hemorrhagic shock" is a shock, whether or not a vocabulary says so. Scarlet fever has a fever.
        if (is_disease or " " in candidate.name) and self.disease.name.endswith(f" {candidate.name}"):
            return True
        if not is_disease:
            return False
        is_subtype = self.disease.id == concept or self.disease.id in self._lexicon.ancestors(concept)
        return is_subtype or candidate.finding in self._classes

    def _weigh(self, candidate: Candidate) -> Outcome:
        own = [*candidate.stated, *candidate.contained]
        results: dict[str, Triangulation] = {}
        weights, contradicted = {}, False
        for relation in _RELATIONS:
            explainers = self._explainer.rank([one for one in own if one.relation == relation])
            if not explainers:
                continue
            supports = [one for one in (*own, *candidate.narrower) if can_confirm(one, relation)]
            if len(_contradictions(candidate, relation)) > len({one.article for one in supports}):
                contradicted = True
                continue
            results[relation] = triangulate(
                explainers, supports, _doubt_about(self._lexicon, candidate.finding)
            )
            weights[relation] = len({one.article for one in explainers})
        if not results:
            return Reason.CONTRADICTED if contradicted else _why_unexplained(candidate)
        return _without_rivals(results, weights)

    def units(self, candidate: Candidate, results: dict[str, Triangulation]) -> list[dict[str, Any]]:
        """Their `records` are counted later, as are those of a rejection."""
        return [self._unit(candidate, relation, result) for relation, result in results.items()]

    def _unit(self, candidate: Candidate, relation: str, result: Triangulation) -> dict[str, Any]:
        disease = self.disease
        against = _contradictions(candidate, relation)
        identity = unit_id(candidate.finding, disease.id, relation)
        former = itertools.product(self._former_ids(candidate), (disease.id, *disease.aliases))
        return {
            "id": identity,
            "aliases": sorted({unit_id(finding, other, relation) for finding, other in former} - {identity}),
            "finding": candidate.finding,
            "finding_name": candidate.name,
            "inner": candidate.inner,
            "disease": disease.id,
            "relation": relation,
            "explanation": self._explainer.explain(result.explains, candidate.name, disease.name),
            "status": "validated" if result.confirms else "unconfirmed",
            "reason": result.reason,
            "grade": result.grade,
            "confidence": confidence(
                self._lexicon, candidate.finding, [result.explains, *result.confirms], len(against)
            ),
            "records": 0,
            "evidence": [
                result.explains.as_evidence("explains"),
                *(support.as_evidence("confirms") for support in result.confirms),
                *(support.as_evidence("contradicts") for support in against[:_CONTRADICTIONS_KEPT]),
            ],
            "made_by": [],
        }

    def _former_ids(self, candidate: Candidate) -> set[str]:
        """The ids that the finding has in a build without one of this build's vocabularies."""
        known = self._lexicon.concepts.get(candidate.finding)
        if known is None:
            return {candidate.finding}
        phrases = {
            phrase_id(" ".join(sorted(support.words.split())))
            for support in candidate.stated
            if support.words
        }
        return {known.id, *known.aliases, *phrases}


def _doubt_about(lexicon: Lexicon, finding: str) -> Doubt:
    """Works each support's doubt out once, as triangulation asks for it many times."""
    known: dict[Support, int] = {}

    def points(support: Support) -> int:
        if support not in known:
            known[support] = doubt(lexicon, support, finding)
        return known[support]

    return points


def can_confirm(support: Support, relation: str) -> bool:
    """What causes a disease raises the risk of it, but not the reverse. A trigger is both."""
    kinds = {"cause": ("cause", "manifests", "trigger"), "risk_factor": ("cause", "risk", "trigger")}
    return support.kind in kinds[relation] if relation in kinds else support.relation == relation


def _contradictions(candidate: Candidate, relation: str) -> list[Support]:
    """One plain denial from each article that makes one and does not also state the pair."""
    stating = {one.article for one in candidate.stated if one.relation == relation}
    denials = (
        one
        for one in sorted(candidate.denials, key=lambda one: one.position, reverse=True)
        if one.strength >= STATED
        and (one.relation == "symptom") == (relation == "symptom")
        and one.article not in stating
    )
    return sorted({one.article: one for one in denials}.values(), key=lambda one: one.position)


def _without_rivals(results: dict[str, Triangulation], weights: dict[str, int]) -> dict[str, Triangulation]:
    """Keeps the best-attested relation, and the opposite direction too if it is validated about as well."""
    order = sorted(results, key=lambda relation: (not results[relation].confirms, -weights[relation]))
    best = order[0]
    opposite = [relation for relation in order if (relation == "symptom") != (best == "symptom")][:1]
    kept = [best, *(one for one in opposite if results[one].confirms and 2 * weights[one] > weights[best])]
    return {relation: results[relation] for relation in kept}


def _is_validated(outcome: Outcome) -> bool:
    return not isinstance(outcome, Reason) and any(result.confirms for result in outcome.values())


def _is_duplicate(candidate: Candidate, outcome: Outcome, validated: set[str]) -> bool:
    """True of "rash" where all that is said of it is the validated "sandpaper rash"."""
    return (
        not isinstance(outcome, Reason)
        and not candidate.stated
        and all(support.finding in validated for support in candidate.contained)
    )


def _why_unexplained(candidate: Candidate) -> Reason:
    if candidate.denials:
        return Reason.DENIED
    if candidate.stated or candidate.contained:
        return Reason.ONLY_IMPLIED
    if candidate.dismissed:
        treated = any(support.kind == "treatment" for support in candidate.dismissed)
        return Reason.SIDE_EFFECT if treated else Reason.DIFFERENTIAL
    return Reason.NO_PASSAGE if candidate.shown else Reason.INCONSISTENT_WITH_RECORD


def rejection(candidate: Candidate, disease: str, reason: Reason) -> dict[str, Any]:
    quoted: dict[str, Support] = {}
    for group in (candidate.denials, [*candidate.stated, *candidate.contained], candidate.dismissed):
        for support in sorted(group, key=lambda one: (-one.strength, one.position)):
            quoted.setdefault(support.article, support)
    kept = list(quoted.values())[:_QUOTES_PER_REJECTION]
    return {
        "finding": candidate.finding,
        "finding_name": candidate.name,
        "disease": disease,
        "relation": kept[0].relation if kept else None,
        "reason": reason,
        "records": 0,
        "evidence": [one.as_evidence("contradicts" if one.denied else "mentions") for one in kept],
    }
