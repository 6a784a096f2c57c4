"""What ranking by symptoms gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SymptomMatch:
    """The patient's words, and the symptom of the disease that they are like. Listed ones have no offsets.

    `finding` is the symptom's id, and the last three are as in `SYMPTOM_LINKS`.
    """

    text: str
    start: int | None
    end: int | None
    finding: str
    name: str
    similarity: float
    status: str
    unit: str
    confidence: float | None
    tables: tuple[str, ...]


@dataclass(frozen=True)
class RankedDisease:
    """`score` is its share, from 0 to 1, among all diseases. `against` are symptoms of it that are denied."""

    id: str
    name: str
    score: float
    matches: list[SymptomMatch]
    against: list[SymptomMatch]


@dataclass(frozen=True)
class NamedDisease:
    """A disease that the patient has, had or suspects."""

    id: str
    name: str
    text: str
    start: int | None
    end: int | None


@dataclass(frozen=True)
class Ranking:
    """Best first. Each disease has a match, or its name is like the patient's words."""

    diseases: list[RankedDisease]
    named: list[NamedDisease]
