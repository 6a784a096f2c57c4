"""Draws a patient, symptoms and a department from the triples of a disease."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dxgraph.consult.guidance.dialogues.patients import Patient, who_can_attend, who_can_have
from dxgraph.language.chinese import is_chinese
from dxgraph.language.departments import Mapper, is_other
from dxgraph.schema.triples import TripleTables

_MOST_TOLD, _MOST_ASKED = 3, 2
_USUAL_AGES = range(18, 76)


@dataclass(frozen=True)
class Named:
    id: str
    name: str


@dataclass(frozen=True)
class Case:
    """`department` is the graph's, and `answer` the name that the hospital has for it."""

    disease: Named
    department: Named
    answer: str
    patient: Patient
    told: list[Named]
    confirmed: list[Named]
    denied: list[Named]
    statuses: dict[str, str]


class Cases:
    """Uses the triples whose three parts all have a name in the language."""

    def __init__(self, triples: TripleTables, language: str, hospital: Sequence[str]) -> None:
        self._mapper = Mapper(hospital) if hospital else None
        self._names: dict[str, Named] = {}
        for table in (triples.concepts, triples.departments):
            for row in table.select(["id", "name", "synonyms"]).to_pylist():
                names = (
                    name for name in (row["name"], *row["synonyms"]) if is_chinese(name) == (language == "zh")
                )
                if name := next(names, None):
                    self._names[row["id"]] = Named(row["id"], " ".join(name.split()))
        self._symptoms: dict[str, dict[str, str]] = defaultdict(dict)
        for row in triples.symptoms.select(["finding", "disease", "status"]).to_pylist():
            if row["finding"] in self._names and row["finding"] != row["disease"]:
                self._symptoms[row["disease"]][row["finding"]] = row["status"]
        self._departments: dict[str, list[str]] = defaultdict(list)
        self._seen_in: dict[str, list[str]] = defaultdict(list)
        for row in triples.treated_in.select(["disease", "department"]).to_pylist():
            disease, department = row["disease"], row["department"]
            if disease in self._symptoms and disease in self._names and department in self._names:
                self._departments[disease].append(department)
                self._seen_in[department].append(disease)
        # "Surgery" is no answer for a disease that also has "Urology".
        self._parents = dict(
            zip(*(triples.departments[key].to_pylist() for key in ("id", "parents")), strict=True)
        )

    def drawn(self, chance: random.Random) -> Iterator[Case]:
        """Every usable disease once, in a random order, and then again. It ends only if none is usable."""
        diseases = sorted(self._departments)
        while diseases:
            chance.shuffle(diseases)
            usable = []
            for disease in diseases:
                if case := self._case(disease, chance):
                    usable.append(disease)
                    yield case
            diseases = usable

    def _case(self, disease: str, chance: random.Random) -> Case | None:
        own = self._departments[disease]
        broader = {parent for department in own for parent in self._parents[department]}
        for department in sorted(own, key=lambda id: (id in broader, chance.random())):
            for patient in self._patients(disease, department, chance):
                answer = self._answer(self._names[department].name, patient)
                symptoms = self._fitting(list(self._symptoms[disease]), patient) if answer else []
                if answer and symptoms:
                    chance.shuffle(symptoms)
                    told = chance.randint(1, min(_MOST_TOLD, max(1, len(symptoms) - 1)))
                    return Case(
                        self._names[disease],
                        self._names[department],
                        answer,
                        patient,
                        told=symptoms[:told],
                        confirmed=symptoms[told : told + chance.randint(1, _MOST_ASKED)],
                        denied=self._denied(disease, department, patient, chance),
                        statuses=self._symptoms[disease],
                    )
        return None

    def _patients(self, disease: str, department: str, chance: random.Random) -> list[Patient]:
        """Adults first, since a child's disease mostly says so, or has a child's department."""
        fitting = sorted(
            who_can_have(self._names[disease].name) & who_can_attend(self._names[department].name)
        )
        chance.shuffle(fitting)
        return sorted(fitting, key=lambda patient: patient.years not in _USUAL_AGES)

    def _answer(self, department: str, patient: Patient) -> str | None:
        if self._mapper is None:
            return department
        fits = self._mapper.fit(department, patient.age, patient.sex)
        best = [name for name, score in fits.items() if score == max(fits.values())]
        # A tie, as among the parts of Internal Medicine, would teach a guess.
        return best[0] if len(best) == 1 and not is_other(best[0]) else None

    def _fitting(self, findings: list[str], patient: Patient) -> list[Named]:
        named = {self._names[id].name: self._names[id] for id in findings}
        return [one for one in named.values() if patient in who_can_have(one.name)]

    def _denied(self, disease: str, department: str, patient: Patient, chance: random.Random) -> list[Named]:
        """What a nurse would rule out: symptoms of the department's other diseases, and not of this."""
        own = [self._names[id].name.casefold() for id in (disease, *self._symptoms[disease])]
        rivals = chance.choices(self._seen_in[department], k=3)
        others = [
            one
            for one in self._fitting([id for rival in rivals for id in self._symptoms[rival]], patient)
            if not any(name in one.name.casefold() or one.name.casefold() in name for name in own)
        ]
        return chance.sample(others, min(len(others), chance.randint(1, _MOST_ASKED)))
