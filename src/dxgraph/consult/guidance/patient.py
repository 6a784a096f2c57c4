"""The patient's age and sex, and which departments they rule out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from dxgraph.consult.guidance.narrative import narrative
from dxgraph.consult.guidance.speech import speaks_chinese
from dxgraph.language import chinese
from dxgraph.language.departments import admits
from dxgraph.language.records import demographics
from dxgraph.schema.visits import Sex, Visit


@dataclass(frozen=True)
class Whom:
    age: float | None
    sex: Sex | None


def completed(visit: Visit) -> Visit:
    """With the age and sex that its text gives, where its columns give none."""
    told = chinese.patient_in(visit.text) if speaks_chinese(visit) else demographics.patient_in(narrative(visit))
    return replace(visit, age=told.age if visit.age is None else visit.age, sex=visit.sex or told.sex)


def whom(visit: Visit) -> Whom:
    return Whom(visit.age, visit.sex)


def barred(visit: Visit, labels: Iterable[str]) -> frozenset[str]:
    patient = whom(visit)
    return frozenset(label for label in labels if not admits(label, patient.age, patient.sex))
