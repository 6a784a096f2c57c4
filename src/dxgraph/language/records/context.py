"""What a record says about each thing that it mentions."""

from dataclasses import dataclass, field

from dxgraph.language.cues import Cue
from dxgraph.language.lexicon import Concept


@dataclass(slots=True)
class Context:
    """`other_cause` says that the text puts the finding down to something; `causes` are those it names.

    `only_treated` marks a mention that merely says what a treatment was for.
    """

    assertion: str = "present"
    subject: str = "patient"
    historical: bool = False
    other_cause: bool = False
    causes: list[str] = field(default_factory=list)
    only_treated: bool = False
    cues: list[Cue] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class RecordMention:
    start: int
    end: int
    concept: Concept
    context: Context
    cues: list[tuple[int, int]]
    measured: bool

    @property
    def is_patients_own(self) -> bool:
        return self.context.assertion == "present" and self.context.subject == "patient"
