"""What guidance returns. `dataclasses.asdict` of each gives the keys of `--json`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from dxgraph.schema.results import Concept, SetAside
from dxgraph.schema.visits import RedFlag, Sex


@dataclass(frozen=True)
class Reason:
    """Words of the visit, and the department that they lead to, as the graph or the built-in tree names it.

    They match a `triple`'s finding, name a `disease`, or are `words` for a part of the body, a service or the
    department itself. `status` is that of the link from finding to disease, and `unit` and `tables` are what
    says so. `basis` is what gives the disease its department: "table", "corpus", "vocabulary" or its
    own "name".
    """

    kind: Literal["triple", "disease", "words"]
    words: str
    department: str
    finding: Concept | None = None
    disease: Concept | None = None
    status: str = ""
    unit: str = ""
    tables: tuple[str, ...] = ()
    basis: tuple[str, ...] = ()


@dataclass(frozen=True)
class Advice:
    """What the graph makes of a visit: shares of 1 for a hospital's listed departments, with reasons.

    `diseases` has the likeliest ones' shares, by id. `findings` are the ids of those that the visit has.
    """

    scores: Mapping[str, float] = field(default_factory=dict)
    reasons: Mapping[str, tuple[Reason, ...]] = field(default_factory=dict)
    diseases: Mapping[str, float] = field(default_factory=dict)
    findings: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Referral:
    """One of the hospital's departments. `score` is from 0 to 1."""

    name: str
    score: float
    reasons: list[Reason] = field(default_factory=list)


@dataclass(frozen=True)
class SimilarCase:
    """A learnt case. `mistaken` is the wrong answer that it first got, and empty for an experience."""

    id: str
    source: str
    similarity: float
    answer: list[str]
    mistaken: list[str]


@dataclass(frozen=True)
class Guidance:
    """`departments` are those chosen, best first. `age` and `sex` are the patient's, as they were understood.

    `note` says to seek emergency care, or that nothing was understood. `question` is asked when in doubt.
    """

    departments: list[Referral] = field(default_factory=list)
    alternatives: list[Referral] = field(default_factory=list)
    urgent: bool = False
    red_flags: list[RedFlag] = field(default_factory=list)
    note: str = ""
    question: str | None = None
    age: float | None = None
    sex: Sex | None = None
    similar_cases: list[SimilarCase] = field(default_factory=list)
    chosen_by: Literal["graph", "banks", "model"] = "graph"


@dataclass(frozen=True)
class GuidedRow:
    """`error` says why a row could not be guided."""

    id: str | int
    guidance: Guidance
    error: str | None = None


@dataclass(frozen=True)
class Unanswered:
    """A lesson on which a language model gave no usable reply. The next run asks again."""

    id: str
    source: str
    cause: str


@dataclass(frozen=True)
class ModelLearning:
    """The lessons that a language model got right at once, right after its reflection, and wrong twice."""

    experiences: int
    reflections: int
    still_wrong: int
    unanswered: list[Unanswered]


@dataclass(frozen=True)
class LearntHospital:
    """`off_list` are departments that these answers name and the list lacks. They can be chosen from now on.

    Of these visits, the `left_out` ones have been forgotten. Then come the sizes of the banks.
    """

    id: str
    name: str
    departments: list[str]
    off_list: list[str]
    added: int
    replaced: int
    unchanged: int
    left_out: int
    experiences: int
    reflections: int
    model: ModelLearning | None = None


@dataclass(frozen=True)
class LearningReport:
    """`set_aside` are the rows that could not be read."""

    hospitals: list[LearntHospital]
    set_aside: list[SetAside]
