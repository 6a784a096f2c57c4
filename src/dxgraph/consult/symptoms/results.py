"""What ranking by symptoms gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    """A span of a visit's text, or a listed symptom, which has no offsets."""

    text: str
    start: int | None
    end: int | None


@dataclass(frozen=True)
class SymptomMatch(Words):
    """The patient's words, and the symptom of the disease that they are like.

    `finding` is the symptom's id, and the last three are as in `SYMPTOM_LINKS`.
    """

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
    like_its_name: list[Words]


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
