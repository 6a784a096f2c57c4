"""The rows of the query modules. Fields are named and ordered as the columns of their Cypher."""

from dataclasses import dataclass
from typing import Literal

from dxgraph.schema.results import Relation

ConceptKind = Literal["finding", "disease"]


@dataclass(frozen=True)
class Hit:
    """`matched` is the name, synonym or id that is closest to the text, `edits` letters away."""

    name: str
    kind: ConceptKind
    matched: str
    edits: int
    units: int
    id: str


@dataclass(frozen=True)
class Claim:
    finding: str
    relation: Relation
    disease: str
    status: str
    grade: str | None
    confidence: float
    records: int | None
    finding_id: str
    disease_id: str
    unit: str
    explanation: str


@dataclass(frozen=True)
class RankedDisease:
    """`present` and `absent` are the ids of the given findings that count for and against it."""

    disease: str
    score: float
    present: list[str]
    absent: list[str]
    unconfirmed: bool
    disease_id: str


@dataclass(frozen=True)
class Link:
    finding: str
    relation: Relation
    disease: str
    status: str
    confidence: float
    finding_id: str
    disease_id: str


@dataclass(frozen=True)
class NearLink:
    hop: int
    finding: str
    relation: Relation
    disease: str
    status: str
    confidence: float
    finding_id: str
    disease_id: str


@dataclass(frozen=True)
class Citation:
    """`status` is the unit's."""

    role: str
    source: str
    title: str
    ref: str
    start: int
    end: int
    quote: str
    url: str
    status: str


@dataclass(frozen=True)
class Contradiction:
    finding: str
    relation: Relation
    disease: str
    status: str
    source: str
    ref: str
    quote: str
    unit: str


@dataclass(frozen=True)
class Dependent:
    """`quotes` are from the source. `others` explain or confirm the unit from other sources."""

    finding: str
    relation: Relation
    disease: str
    status: str
    quotes: int
    others: int
    unit: str
