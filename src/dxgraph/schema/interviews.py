"""What an interview takes and returns. `dataclasses.asdict` of each result gives the keys of `--json`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from dxgraph.schema.diagnosis import Source
from dxgraph.schema.errors import InputError
from dxgraph.schema.results import Concept, Relation, SetAside
from dxgraph.schema.visits import RedFlag, Visit

Answer = Literal["present", "absent", "unsure"]
Ending = Literal["sure", "concluded", "max_turns", "nothing_to_ask", "red_flag", "stopped"]


@dataclass(frozen=True)
class InterviewCase:
    """A row of a file of interviews.

    `opening` is what the patient tells at once, and `hidden` and `facts` what they tell only if asked. A
    case that is not split into facts has its `text` instead.

    The rest is read only for learning and scoring: `case` is the row's own id, or else a hash of its content.
    """

    opening: Visit
    hidden: Mapping[str, Answer] = field(default_factory=dict)
    facts: tuple[str, ...] = ()
    diagnoses: tuple[str, ...] = ()
    case: str = ""
    source: str = ""
    patient: str = ""
    text: str = ""


@dataclass(frozen=True)
class Question:
    """An open question has no `finding`."""

    text: str
    finding: Concept | None = None
    relation: Relation = "symptom"


@dataclass(frozen=True)
class AnsweredQuestion:
    """`answer` is the patient's words, and `understood` what they say of the finding."""

    text: str
    finding: Concept | None
    answer: str
    understood: Answer


@dataclass(frozen=True)
class Hypothesis:
    """`score` is its share, from 0 to 1, among all diseases."""

    id: str
    name: str
    score: float


@dataclass(frozen=True)
class InterviewReason:
    """Words of the opening, whose `turn` is 0, or the answer to a question, and what links them to a disease.

    `status` is "validated" or "unconfirmed" for a `unit`, "imported" for the tables in `sources`, and
    "learnt" for the site's own interviews.
    """

    turn: int
    text: str
    finding: Concept
    status: str
    explanation: str
    unit: str = ""
    sources: list[Source] = field(default_factory=list)


@dataclass(frozen=True)
class InterviewDiagnosis(Hypothesis):
    reasons: list[InterviewReason] = field(default_factory=list)
    against: list[InterviewReason] = field(default_factory=list)


@dataclass(frozen=True)
class Turn:
    """It has a `question` until it has `ended`, and then `diagnoses` and a `department`.

    `state` is plain JSON data, and all that is needed to go on. `hypotheses` are the four leading diseases.
    """

    state: dict[str, Any]
    question: Question | None
    questions: list[AnsweredQuestion]
    hypotheses: list[Hypothesis]
    ended: Ending | None = None
    diagnoses: list[InterviewDiagnosis] = field(default_factory=list)
    department: str | None = None
    urgent: bool = False
    red_flags: list[RedFlag] = field(default_factory=list)
    note: str = ""


@dataclass(frozen=True)
class SynthesisReport:
    """Of the `drawn` patients, so many `dialogues` ended well. They make `rows` in the file `out`."""

    out: str
    dialogues: int
    drawn: int
    rows: int


@dataclass(frozen=True)
class LearntInterviews:
    """What became of the rows in one language, of which the `left_out` have been forgotten.

    The rest counts all that is now learnt in it. `rare` are the interviews whose diagnoses are never given.
    """

    language: str
    added: int
    replaced: int
    unchanged: int
    left_out: int
    interviews: int
    diagnoses: int
    findings: int
    rare: int


@dataclass(frozen=True)
class InterviewsReport:
    """`set_aside` are the rows that could not be read."""

    languages: list[LearntInterviews]
    set_aside: list[SetAside]


Language = Literal["fluent", "basic", "intermediate", "advanced"]
Personality = Literal["plain", "verbose", "impatient", "distrustful", "overanxious", "pleasing"]
Recall = Literal["high", "low"]
Confusion = Literal["none", "moderate", "high"]
Detail = Literal["location", "character", "duration", "onset", "factors"]

# The first choice of each is the default.
TRAITS: dict[str, tuple[str, ...]] = {
    "language": get_args(Language),
    "personality": get_args(Personality),
    "recall": get_args(Recall),
    "confusion": get_args(Confusion),
}
DETAILS: tuple[Detail, ...] = get_args(Detail)


@dataclass(frozen=True)
class Persona:
    """How a simulated patient answers. `vague` are the details of symptoms that they cannot give."""

    language: Language = "fluent"
    personality: Personality = "plain"
    recall: Recall = "high"
    confusion: Confusion = "none"
    vague: tuple[Detail, ...] = ()

    def __post_init__(self) -> None:
        vague = (self.vague,) if isinstance(self.vague, str) else tuple(self.vague)
        given = [(trait, getattr(self, trait), choices) for trait, choices in TRAITS.items()]
        for what, value, choices in [*given, *(("detail to be vague about", one, DETAILS) for one in vague)]:
            if value not in choices:
                raise InputError(f"`{value}` is no {what}", f"Give one of: {', '.join(choices)}")
        object.__setattr__(self, "vague", tuple(one for one in DETAILS if one in vague))


@dataclass(frozen=True)
class SimulatedRow:
    """`turn` is the last of the row's interview. `error` says why there was none."""

    id: str | int
    turn: Turn
    error: str | None = None
