"""Draws patients from what the graph confirms of a disease."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from dxgraph.consult.guidance.dialogues.patients import Patient, who_can_have
from dxgraph.consult.interview.synthetic.templates import listing, templates
from dxgraph.consult.lay_words import in_lay_words
from dxgraph.language.chinese import is_chinese
from dxgraph.queries.whole import WholeGraph
from dxgraph.schema.interviews import Answer, Question
from dxgraph.schema.results import Concept
from dxgraph.schema.triples import TripleTables
from dxgraph.schema.visits import Visit

LEAST_SYMPTOMS = 3
_MOST_TOLD = 2
# The chances of having each symptom of a disease, each cause or risk factor, and of a "not sure".
_HAS_SYMPTOM, _HAS_PAST, _IS_UNSURE = 0.7, 0.3, 0.1
_USUAL_AGES = range(18, 76)
_SPEAKS_FOR_SELF_FROM = 14


@dataclass(frozen=True)
class DrawnPatient:
    """`told` are the symptoms in the opening, and `has` the ids of all findings, broader ones included."""

    disease: Concept
    opening: Visit
    told: list[Concept]
    has: frozenset[str]
    language: str
    chance: random.Random

    def answer(self, question: Question) -> str:
        answer: Answer = "unsure"
        if question.finding and self.chance.random() >= _IS_UNSURE:
            answer = "present" if question.finding.id in self.has else "absent"
        return str(self.chance.choice(templates()[self.language][answer]))


class Patients:
    """Uses the diseases and symptoms that have a name in the language, and no unconfirmed unit."""

    def __init__(self, graph: WholeGraph, tables: TripleTables, language: str) -> None:
        self._language = language
        self._names: dict[str, str] = {}
        self._broader: dict[str, list[str]] = {}
        for row in (*graph.concepts.to_pylist(), *tables.concepts.to_pylist()):
            names = (one for one in (row["name"], *row["synonyms"]) if is_chinese(one) == (language == "zh"))
            if name := next(names, None):
                self._names[row["id"]] = " ".join(name.split())
            if row["label"] == "Finding":
                self._broader.setdefault(row["id"], []).extend(row["ancestors"])
        self._symptoms: dict[str, list[str]] = defaultdict(list)
        for row in tables.symptoms.select(["finding", "disease", "status"]).to_pylist():
            finding, disease = row["finding"], row["disease"]
            is_named = finding in self._names and disease in self._names
            if row["status"] != "unconfirmed" and is_named and finding != disease:
                self._symptoms[disease].append(finding)
        self._past: dict[str, list[str]] = defaultdict(list)
        for row in graph.units.select(["finding", "disease", "relation", "status"]).to_pylist():
            if row["status"] == "validated" and row["relation"] != "symptom":
                self._past[row["disease"]].append(row["finding"])
        self._spread = Counter(one for own in self._symptoms.values() for one in own)
        self.diseases = sorted(id for id, own in self._symptoms.items() if len(own) >= LEAST_SYMPTOMS)

    def drawn(self, seed: int) -> Iterator[DrawnPatient | None]:
        """Every disease once, in a random order, and then again. None where no patient fits one."""
        order, diseases = random.Random(seed), list(self.diseases)
        while diseases:
            order.shuffle(diseases)
            for disease in diseases:
                yield self._patient(disease, random.Random(order.random()))

    def _patient(self, disease: str, chance: random.Random) -> DrawnPatient | None:
        fitting = sorted(who_can_have(self._names[disease]))
        if not fitting:
            return None
        who = chance.choice([one for one in fitting if one.years in _USUAL_AGES] or fitting)
        possible = [id for id in self._symptoms[disease] if who in who_can_have(self._names[id])]
        symptoms = [id for id in possible if chance.random() < _HAS_SYMPTOM]
        if not symptoms:
            return None
        # A patient opens with a common complaint, and not with the sign that gives the disease away.
        drawn = chance.choices(
            symptoms, [self._spread[id] for id in symptoms], k=chance.randint(1, _MOST_TOLD)
        )
        told = [Concept(id, self._names[id]) for id in dict.fromkeys(drawn)]
        own = [*symptoms, *(id for id in self._past[disease] if chance.random() < _HAS_PAST)]
        return DrawnPatient(
            Concept(disease, self._names[disease]),
            Visit(self._words(told, who, chance), age=who.age, sex=who.sex),
            told,
            frozenset(id for one in own for id in (one, *self._broader[one])),
            self._language,
            chance,
        )

    def _words(self, told: list[Concept], who: Patient, chance: random.Random) -> str:
        lines = templates()[self._language]
        line = chance.choice(lines["opening" if who.years >= _SPEAKS_FOR_SELF_FROM else "opening_for_child"])
        return str(line.format(symptoms=listing([in_lay_words(one.name) for one in told], self._language)))
