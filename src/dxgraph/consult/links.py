"""Finds, for a finding of a case, each disease's best unit about it or a broader or narrower form."""

from dataclasses import dataclass

import numpy as np

from dxgraph.consult.arrays import Floats, Numbers, rarity, saturated
from dxgraph.consult.atlas import Atlas

_IF_VALIDATED, _IF_TWO_PUBLISHERS, _PER_RECORDS = 1.0, 0.5, 0.5
_IF_NO_SYMPTOM = 0.7
_HALF, _BY_LENGTH = 1.2, 0.4
# The share that counts when the unit's finding is narrower than the case's, and when it is broader.
_NARROWER, _BROADER = 0.6, 0.7


@dataclass(frozen=True)
class Matches:
    """One unit for each of some diseases, which are in order."""

    diseases: Numbers
    units: Numbers
    points: Floats

    def place_of(self, disease: int) -> int | None:
        place = int(np.searchsorted(self.diseases, disease))
        return place if place < len(self.diseases) and self.diseases[place] == disease else None


class Links:
    """A unit is worth its `strength` times the `specificity` of the broader of the two findings."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        support = 1 + _IF_VALIDATED * atlas.is_validated + _IF_TWO_PUBLISHERS * atlas.has_two_publishers
        counts = atlas.confidence * (support + _PER_RECORDS * np.log1p(atlas.records))
        counts *= np.where(atlas.is_symptom, 1, _IF_NO_SYMPTOM)
        sizes = atlas.per_disease()
        self.strength = saturated(
            counts, sizes[atlas.disease] / sizes.mean(), half=_HALF, by_length=_BY_LENGTH
        )
        by_finding = np.argsort(atlas.finding, kind="stable")
        self._own = np.split(by_finding, np.cumsum(np.bincount(atlas.finding))[:-1])
        self._forms: list[list[int]] = [[finding] for finding in range(len(atlas.findings))]
        for finding, ancestors in enumerate(atlas.findings.ancestors):
            for ancestor in ancestors:
                self._forms[ancestor].append(finding)
        holders = [len(set(atlas.disease[self._within(one)].tolist())) for one in range(len(self._forms))]
        self.specificity = rarity(np.array(holders), len(atlas.diseases))

    def present(self, findings: list[int], *, is_named: bool) -> Matches:
        """Unless the case names the first of the findings, what it has is narrower than them all."""
        parts = []
        if is_named:
            units = self._within(findings[0])
            shares = np.where(self._atlas.finding[units] == findings[0], 1, _NARROWER)
            parts.append((units, shares * self.specificity[findings[0]]))
        above = {one for finding in findings for one in self._atlas.findings.ancestors[finding]}
        for broader in sorted(above.union(findings[is_named:])):
            units = self._own[broader]
            parts.append((units, np.full(len(units), _BROADER * self.specificity[broader])))
        units, worth = map(np.concatenate, zip(*parts, strict=True))
        return self._best(units, worth)

    def only(self, finding: int) -> Matches:
        units = self._own[finding]
        return self._best(units, np.full(len(units), self.specificity[finding]))

    def denied(self, finding: int) -> Matches:
        """To deny a finding denies its narrower forms, but no broader one. A missing cause says nothing."""
        units = self._within(finding)
        units = units[self._atlas.is_symptom[units]]
        return self._best(units, np.full(len(units), self.specificity[finding]))

    def _within(self, finding: int) -> Numbers:
        forms = self._forms[finding]
        return self._own[finding] if len(forms) == 1 else np.concatenate([self._own[one] for one in forms])

    def _best(self, units: Numbers, worth: Floats) -> Matches:
        points, diseases = worth * self.strength[units], self._atlas.disease[units]
        order = np.lexsort((units, -points, diseases))
        best = order[np.unique(diseases[order], return_index=True)[1]]
        return Matches(diseases[best], units[best], points[best])
