"""What the parts of patient guidance hand to each other."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Sex = Literal["female", "male"]


@dataclass(frozen=True)
class Visit:
    """What a patient tells the front desk.

    `text` is the complaint or the whole dialogue, without any prompt template around it, and `turns` are the
    offsets of what the patient said in it. `present` and `absent` come from symptom lists. `age` is in years,
    with fractions for babies.
    """

    text: str = ""
    turns: tuple[tuple[int, int], ...] = ()
    present: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()
    age: float | None = None
    sex: Sex | None = None


@dataclass(frozen=True)
class Lesson:
    """A visit, the departments that were right for it, and whose it is.

    `advice` is the graph's score, from 0 to 1, for each of the hospital's departments.
    """

    id: str
    source: str
    patient: str
    visit: Visit
    answer: tuple[str, ...]
    advice: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class RedFlag:
    """`text` is the words that raised it: a span of the visit's text, or a listed symptom with no offsets."""

    name: str
    text: str
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True)
class VisitRow:
    """A row of a file of visits. `listed` are its hospital's departments, if the row gives them.

    `offset` is where the visit's text starts in the row's, which may be a whole prompt. The rest is read only
    for learning and scoring: `case` is the row's own id, or else a hash of its content.
    """

    visit: Visit
    listed: tuple[str, ...] = ()
    offset: int = 0
    answer: tuple[str, ...] = ()
    case: str = ""
    source: str = ""
    patient: str = ""
