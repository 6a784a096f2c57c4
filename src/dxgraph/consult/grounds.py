"""Says why a disease is listed, what speaks against it, and what would settle it."""

from collections.abc import Iterator, Sequence

import numpy as np

from dxgraph.consult.atlas import Atlas
from dxgraph.consult.case import Case, Clue
from dxgraph.consult.differential import Evidence, Scales, Weighing
from dxgraph.consult.terms import terms_in
from dxgraph.schema.diagnosis import Ground, Match, OpenQuestion

_QUESTIONS = 3
_IF_A_DISEASE = 0.3  # a complication is seldom there to be found at a first visit
_MOST_BY_WORDING = 3
# For a span to count by its words alone, their rarities must add up to this: a word that about one disease in
# fifty has, or two that one in seven have.
_LEAST_RARITY = 3.9


class Grounds:
    """For one case."""

    def __init__(self, atlas: Atlas, scales: Scales, case: Case, weighing: Weighing) -> None:
        self._atlas, self._scales, self._case, self._evidence = atlas, scales, case, weighing.evidence

    def reasons(self, disease: int) -> list[Ground]:
        """The weightiest first. No unit is given twice, and no two spans overlap."""
        found = self._matched(disease, [one for one in self._evidence if one.kind != "denied"])
        chosen = _distinct(found)
        by_wording = _distinct([*chosen, *self._by_wording(disease)])[len(chosen) :]
        return [self.ground(*one) for one in (*chosen, *by_wording[:_MOST_BY_WORDING])]

    def against(self, disease: int) -> list[Ground]:
        found = self._matched(disease, [one for one in self._evidence if one.kind == "denied"])
        return [self.ground(*one) for one in _distinct(found)]

    def would_settle(self, disease: int, rivals: Sequence[int]) -> list[OpenQuestion]:
        """Its best supported and most specific symptoms that neither the case nor a rival has in any form."""
        atlas, links = self._atlas, self._scales.links
        theirs = {finding for one in rivals for finding in atlas.finding[atlas.units_of(one)].tolist()}
        told = {one.finding for one in self._evidence if one.finding is not None}
        taken = {above for one in theirs | told for above in (one, *atlas.findings.ancestors[one])}
        denied = {one.finding for one in self._evidence if one.kind == "denied"}
        said = {term for clue in (*self._case.present, *self._case.denied) for term in clue.terms}
        units = atlas.units_of(disease)
        units = units[atlas.is_symptom[units]]
        worth = links.strength[units] ** 2 * np.sqrt(links.specificity[atlas.finding[units]])
        is_disease = [atlas.findings.ids[one] in atlas.diseases.number for one in atlas.finding[units]]
        worth *= np.where(is_disease, _IF_A_DISEASE, 1)
        questions = []
        for unit in units[np.argsort(-worth, kind="stable")].tolist():
            finding = int(atlas.finding[unit])
            lineage = {finding, *atlas.findings.ancestors[finding]}
            if (
                finding in taken
                or lineage & denied
                or said.issuperset(terms_in(atlas.findings[finding].name))
            ):
                continue
            taken |= lineage
            values = (atlas.value(unit, name) for name in ("id", "explanation", "status"))
            questions.append(OpenQuestion(atlas.findings[finding], atlas.relation(unit), *values))
            if len(questions) == _QUESTIONS:
                break
        return questions

    def ground(self, clue: Clue, unit: int, match: Match) -> Ground:
        atlas = self._atlas
        return Ground(
            clue.start,
            clue.end,
            self._case.text[clue.start : clue.end],
            atlas.value(unit, "id"),
            atlas.value(unit, "explanation"),
            atlas.findings[int(atlas.finding[unit])],
            atlas.relation(unit),
            atlas.value(unit, "status"),
            float(atlas.confidence[unit]),
            match,
            atlas.sources(unit),
        )

    def _matched(self, disease: int, evidence: list[Evidence]) -> list[tuple[Clue, int, Match]]:
        places = [(one, at) for one in evidence if (at := one.matches.place_of(disease)) is not None]
        places.sort(key=lambda place: (place[0].kind == "traits", -place[0].matches.points[place[1]]))
        units = [(one, int(one.matches.units[at])) for one, at in places]
        return [(one.clue, unit, self._match(one, unit)) for one, unit in units]

    def _match(self, evidence: Evidence, unit: int) -> Match:
        if evidence.kind in ("paraphrases", "traits"):
            return "trait" if evidence.kind == "traits" else "paraphrase"
        finding = int(self._atlas.finding[unit])
        if finding == evidence.finding:
            return "same"
        return "broader" if evidence.finding in self._atlas.findings.ancestors[finding] else "narrower"

    def _by_wording(self, disease: int) -> Iterator[tuple[Clue, int, Match]]:
        """Spans whose every term is in one explanation, other than as part of the disease's name."""
        atlas, scales = self._atlas, self._scales
        name = set(terms_in(atlas.diseases[disease].name))
        rarities = {
            clue: scales.profiles.rarity_of(set(clue.terms) - name)
            for clue in self._case.present
            if clue.weight == 1
        }
        least = min(_LEAST_RARITY, scales.profiles.rarest)
        clues = sorted((one for one in rarities if rarities[one] >= least), key=lambda one: -rarities[one])
        units = atlas.units_of(disease)
        strongest = units[np.argsort(-scales.links.strength[units], kind="stable")].tolist() if clues else []
        worded = [(unit, set(terms_in(atlas.value(unit, "explanation")))) for unit in strongest]
        for clue in clues:
            holding = [unit for unit, terms in worded if terms.issuperset(clue.terms)]
            if holding:
                names = {unit: terms_in(atlas.findings[int(atlas.finding[unit])].name) for unit in holding}
                yield clue, max(holding, key=lambda unit: len(set(clue.terms) & set(names[unit]))), "wording"


def _distinct(found: list[tuple[Clue, int, Match]]) -> list[tuple[Clue, int, Match]]:
    kept: list[tuple[Clue, int, Match]] = []
    for clue, unit, match in found:
        if all(unit != taken and (clue.end <= one.start or one.end <= clue.start) for one, taken, _ in kept):
            kept.append((clue, unit, match))
    return kept
