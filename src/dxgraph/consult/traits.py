"""Weighs a patient's age and sex against what each disease's name and texts say of them."""

import numpy as np

from dxgraph.consult.arrays import Floats
from dxgraph.consult.atlas import Concepts
from dxgraph.consult.profiles import Profiles
from dxgraph.consult.terms import Terms, terms_in
from dxgraph.language.records.demographics import Patient
from dxgraph.language.tokens import name_words
from dxgraph.language.wordlists import phrases, section_lines
from dxgraph.language.words import stem_of

_ADULT_FROM = 20
# A disease's own words are mixed with this many average ones, so that a short text says little.
_AVERAGE_WORDS = 100
_AGE_GROUPS = {name: name.split() for name in section_lines("case_words") if name.startswith("ages ")}


class Traits:
    def __init__(self, diseases: Concepts, terms: Terms, profiles: Profiles) -> None:
        stems = [{stem for word in name_words(names[0]) for stem in word.stems} for names in diseases.names]

        def named(section: str) -> Floats:
            words = set(map(stem_of, phrases("case_words", section)))
            return np.array([not words.isdisjoint(own) for own in stems], float)

        def leaning(section: str) -> Floats:
            words = {term for word in phrases("case_words", section) for term in terms_in(word)}
            counts = profiles.counts[:, sorted(terms.known(words))].sum(axis=1)
            usual = (counts.sum() + 1) / (profiles.lengths.sum() + 1)
            share = (counts + _AVERAGE_WORDS * usual) / (profiles.lengths + _AVERAGE_WORDS)
            return np.asarray(np.log(share / usual))

        women, men = named("only in women"), named("only in men")
        self._never = {"male": women * (1 - men), "female": men * (1 - women)}
        self._young = named("only in the young")
        self._leaning = {group: leaning(group) for group in _AGE_GROUPS}
        self._female = leaning("only in women") - leaning("only in men")

    def features(self, patient: Patient) -> dict[str, Floats]:
        nothing, age = np.zeros(len(self._young)), patient.age
        found = {}
        for group, (_, youngest, _, oldest) in _AGE_GROUPS.items():
            is_in = age is not None and int(youngest) <= age <= int(oldest)
            found[group] = self._leaning[group] if is_in else nothing
            found[f"not {group}"] = self._leaning[group] if age is not None and not is_in else nothing
        found["too old"] = self._young if age is not None and age >= _ADULT_FROM else nothing
        found["sex"] = {"female": self._female, "male": -self._female, None: nothing}[patient.sex]
        return found

    def impossible(self, patient: Patient) -> Floats:
        """1 for a disease of the other sex. A newborn's story includes its mother's."""
        is_known = patient.sex is not None and patient.age != 0
        return self._never[patient.sex or ""] if is_known else np.zeros(len(self._young))
