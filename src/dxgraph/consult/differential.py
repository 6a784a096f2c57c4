"""Phase one: weighs every disease against a case."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from dxgraph.consult.arrays import Floats, Matrix
from dxgraph.consult.atlas import Atlas
from dxgraph.consult.case import Case, Clue
from dxgraph.consult.links import Links, Matches
from dxgraph.consult.paraphrases import Paraphrases
from dxgraph.consult.profiles import Profiles
from dxgraph.consult.terms import Terms, terms_in
from dxgraph.consult.traits import Traits

Kind = Literal["findings", "paraphrases", "traits", "denied"]
KINDS: tuple[Kind, ...] = ("findings", "paraphrases", "traits", "denied")
_USUAL_TERMS, _FEWEST_TERMS = 30, 8


@dataclass(frozen=True)
class Evidence:
    """A span and its units. `finding` is the one that it names, if the graph has it."""

    kind: Kind
    clue: Clue
    finding: int | None
    matches: Matches


@dataclass(frozen=True)
class Weighing:
    """Each feature has a value for each disease. `word_points` has a row for each and a column for a term."""

    evidence: list[Evidence]
    word_points: Matrix
    features: dict[str, Floats]

    @property
    def explains_a_finding(self) -> Floats:
        return np.sign(self.features["findings"] + self.features["paraphrases"])


class Scales:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas, findings = atlas, atlas.findings
        self.terms = Terms(atlas.passages["text"].combine_chunks(), [names[0] for names in findings.names])
        self.links = Links(atlas)
        self.profiles = Profiles(atlas, self.terms, *self.terms.counts)
        self.traits = Traits(atlas.diseases, self.terms, self.profiles)
        self._paraphrases = Paraphrases(findings)
        self._priors = _priors(atlas) | {"words cited": np.log1p(self.profiles.lengths)}

    def weigh(self, case: Case) -> Weighing:
        evidence, count = self._evidence(case), len(self._atlas.diseases)
        features: dict[str, Floats] = {kind: np.zeros(count) for kind in KINDS}
        for one in evidence:
            features[one.kind][one.matches.diseases] += one.matches.points
        query = self.profiles.query(case.present)
        word_points = self.profiles.points(query)
        features["words"] = word_points.sum(axis=1)
        # A long case says one thing in many ways, so each of its words is worth less.
        scale = np.sqrt(_USUAL_TERMS / max(len(query), _FEWEST_TERMS))
        features |= {name: scale * features[name] for name in ("findings", "paraphrases", "words")}
        features["already known"] = self._named(case.present)
        features["ruled out"] = self._named(case.denied)
        return Weighing(evidence, word_points, features | self.traits.features(case.patient) | self._priors)

    def _evidence(self, case: Case) -> list[Evidence]:
        """A finding counts once. One that is both present and denied, as at two times, is present."""
        number, lexicon = self._atlas.findings.number, self._atlas.lexicon
        found: dict[int | str, Evidence] = {}
        for clue in case.present:
            known = [number[id] for id in clue.concepts if id in number]
            named = number.get(clue.concepts[0]) if known else None
            key = clue.concepts[0] if known and named is None else named
            if key is not None and key not in found:
                matches = self.links.present(known, is_named=named is not None)
                found[key] = Evidence("findings", clue, named, matches)
        others: list[tuple[Kind, int | None, Clue]] = [
            ("paraphrases", finding, clue)
            for phrase in case.phrases
            for finding, clue in self._paraphrases.within(phrase)
            if self.profiles.is_telling(terms_in(self._atlas.findings[finding].name))
        ]
        for name, offsets in case.patient.traits.items():
            trait = lexicon.link(name)
            others.append(("traits", number.get(trait.id) if trait else None, Clue(*offsets, (), ())))
        for kind, finding, clue in others:
            if finding is not None and finding not in found:
                found[finding] = Evidence(kind, clue, finding, self.links.only(finding))
        implied = {
            above for key in found if isinstance(key, int) for above in self._atlas.findings.ancestors[key]
        }
        for clue in case.denied:
            finding = number.get(clue.concepts[0]) if clue.concepts else None
            if finding is not None and finding not in found and finding not in implied:
                found[finding] = Evidence("denied", clue, finding, self.links.denied(finding))
        return list(found.values())

    def _named(self, clues: list[Clue]) -> Floats:
        number, named = self._atlas.diseases.number, np.zeros(len(self._atlas.diseases))
        named[
            [number[clue.concepts[0]] for clue in clues if clue.concepts and clue.concepts[0] in number]
        ] = 1
        return named


def _priors(atlas: Atlas) -> dict[str, Floats]:
    """What makes a disease likely to be a case's diagnosis, whatever the case."""
    most_records = np.zeros(len(atlas.diseases))
    np.maximum.at(most_records, atlas.disease, atlas.records)
    as_symptom = np.bincount(atlas.finding, atlas.is_symptom, len(atlas.findings))
    also = [atlas.findings.number.get(id) for id in atlas.diseases.ids]
    titles = atlas.passages["title"].combine_chunks().dictionary_encode(null_encoding="encode")
    cited = np.unique(np.stack([atlas.disease[atlas.citing], titles.indices.to_numpy()[atlas.cited]]), axis=1)
    return {
        "units": np.log1p(atlas.per_disease()),
        "validated units": np.log1p(atlas.per_disease(atlas.is_validated.astype(float))),
        "records": np.log1p(most_records),
        "titles": np.log1p(np.bincount(cited[0], minlength=len(atlas.diseases))),
        "is a symptom": np.log1p([0 if finding is None else as_symptom[finding] for finding in also]),
    }
