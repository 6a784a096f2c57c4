"""Maps a graph's departments onto one hospital's own."""

import math
from collections.abc import Iterable

from dxgraph.language.departments.names import Clinic, is_other, meaning
from dxgraph.language.departments.terms import words_of
from dxgraph.language.departments.tree import (
    GENERAL_PRACTICE,
    MEDICINE,
    NEONATOLOGY,
    OTHER,
    PEDIATRICS,
    TCM,
    lineage,
    specialties,
)

# How well a department stands for another, by how they are related.
_CLOSE, _PARENT, _NEAR, _GENERALIST, _OTHER = 0.85, 0.8, 0.5, 0.3, 0.2
# What is left of that for a name that also means more, and for a branch that was not asked for.
_MIXED, _BRANCH = 0.95, 0.6
# For a child, what is left to adults' departments if the children's one is at least `_SUITABLE`.
_FOR_ADULTS, _SUITABLE = 0.6, 0.6
_CHILDHOOD, _FIRST_MONTH = 14, 0.085
_SHARPNESS = 3
_LEAST = 0.05


class Mapper:
    """`hospital_names` may be in English or Chinese, whatever the graph's are in."""

    def __init__(self, hospital_names: Iterable[str]) -> None:
        self._names = list(dict.fromkeys(hospital_names))
        self._clinics = {clinic for name in self._names for clinic in meaning(name).clinics} - {Clinic(OTHER)}
        self._is_for_children = 2 * sum(one.is_in(PEDIATRICS) for one in self._clinics) > len(self._clinics)
        self._fits: dict[tuple[str, float | None, str | None], dict[str, float]] = {}

    def fit(self, name: str, age: float | None = None, sex: str | None = None) -> dict[str, float]:
        """How well each of the hospital's names stands for this one, from 0 to 1, best first.

        Names that do not fit, or do not admit the patient, are left out. So are all of them if the
        department itself is not for this patient.
        """
        if (name, age, sex) not in self._fits:
            scores = self._scores(name, age, sex)
            best = max(scores.values(), default=0.0)
            # A parent is a good home only where the hospital has no better one.
            sharpened = {own: score * (score / best) ** _SHARPNESS for own, score in scores.items()}
            ranked = sorted(sharpened.items(), key=lambda item: (-item[1], item[0]))
            self._fits[name, age, sex] = {own: round(score, 3) for own, score in ranked if score >= _LEAST}
        return dict(self._fits[name, age, sex])

    def _scores(self, name: str, age: float | None, sex: str | None) -> dict[str, float]:
        meant = meaning(name).clinics
        wanted = [one for one in meant if specialties()[one.specialty].admits(age, sex)]
        if meant and not wanted:
            return {}
        fits = [self._clinic_scores(one, age, sex) for one in wanted]
        scores = {}
        for own in self._names:
            clinics = meaning(own).clinics
            score = max((fit.get(clinic, 0.0) for fit in fits for clinic in clinics), default=0.0)
            if words_of(own) != words_of(name):
                score *= 1.0 if meaning(own).exact else _MIXED
            elif not clinics:
                score = float(bool(words_of(own)) or own == name)
            if score:
                scores[own] = score
        others = [own for own in self._names if is_other(own)]
        if is_other(name):
            return dict.fromkeys(others, 1.0)
        return scores | (dict.fromkeys(others, _OTHER) if max(scores.values(), default=0) < _OTHER else {})

    def _clinic_scores(self, wanted: Clinic, age: float | None, sex: str | None) -> dict[Clinic, float]:
        is_child = self._is_for_children or wanted.is_in(PEDIATRICS) or (age is not None and age < _CHILDHOOD)
        open_to = [one for one in self._clinics if one.admits(age, sex)]
        scores = {one: _likeness(wanted, one, is_child=is_child) for one in open_to}
        parts = _parts(wanted, open_to)
        share = _PARENT / math.sqrt(len(parts) or 1)
        for one in open_to:
            unasked = {kind for kind in one.under if not wanted.is_in(kind)} - {PEDIATRICS}
            if one.is_in(PEDIATRICS) and not is_child:
                unasked.add(PEDIATRICS)
            if one in parts:
                scores[one] = max(scores[one], share)
            elif unasked and parts:
                # Children's dentistry is just one more part of dentistry, for a patient who may be an adult.
                scores[one] = min(scores[one], share)
            if age is not None and age < _FIRST_MONTH and one.specialty == NEONATOLOGY:
                scores[one] = max(scores[one], 1.0 if _is_medical(wanted) else _NEAR)
            scores[one] *= _BRANCH ** len(unasked) * (_CLOSE if wanted.is_in(TCM) > one.is_in(TCM) else 1)
        if is_child and any(one.is_in(PEDIATRICS) and score >= _SUITABLE for one, score in scores.items()):
            return {
                one: score * (1 if one.is_in(PEDIATRICS) else _FOR_ADULTS) for one, score in scores.items()
            }
        return scores


def _likeness(wanted: Clinic, offered: Clinic, *, is_child: bool) -> float:
    """By specialty alone, where `offered` is the same, broader or a neighbour."""
    above = lineage(wanted.specialty)
    scores = [_PARENT ** above[offered.specialty] if offered.specialty in above else 0.0]
    for name, steps in above.items():
        for worth, neighbours in ((_CLOSE, specialties()[name].close), (_NEAR, specialties()[name].near)):
            for neighbour in neighbours:
                # General surgery is close to surgery, but not for that reason to neurosurgery.
                discount = _NEAR if name in lineage(neighbour) else _PARENT
                if offered.specialty in lineage(neighbour):
                    scores.append(worth * discount**steps * _PARENT ** lineage(neighbour)[offered.specialty])
    if is_child and offered.specialty == PEDIATRICS and wanted.specialty != TCM:
        scores.append(_CLOSE if _is_medical(wanted) else _NEAR)
    if wanted == Clinic(PEDIATRICS) and offered == Clinic(MEDICINE, frozenset({PEDIATRICS})):
        scores.append(_MIXED)
    if offered.specialty == GENERAL_PRACTICE:
        scores.append(_GENERALIST)
    if offered == Clinic(TCM) and wanted.is_in(TCM):
        scores.append(_MIXED)
    return max(scores)


def _parts(wanted: Clinic, offered: list[Clinic]) -> list[Clinic]:
    """Those to spread it over. "Pediatrics" means children's medicine sooner than their surgery."""
    narrower = [one for one in offered if one.specialty != wanted.specialty and one.is_in(wanted.specialty)]
    parts = [one for one in narrower if not specialties()[one.specialty].support]
    return [one for one in parts if wanted.specialty == PEDIATRICS and _is_medical(one)] or parts


def _is_medical(clinic: Clinic) -> bool:
    return any(name in lineage(clinic.specialty) for name in (MEDICINE, PEDIATRICS, GENERAL_PRACTICE))
