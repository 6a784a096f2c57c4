"""An interview's state, and its form as plain data, which is checked as it may come back from a client."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, TypeVar, get_args

from dxgraph.ingest.visits import LONGEST_VISIT, visit_of
from dxgraph.schema.errors import InputError
from dxgraph.schema.interviews import Question
from dxgraph.schema.results import Concept, Relation
from dxgraph.schema.visits import Visit

T = TypeVar("T")

FORMAT = 1
MOST_TURNS = 50
LONGEST_ANSWER = 2000


@dataclass(frozen=True)
class State:
    """`asked` awaits its answer. The patient has chosen to go on in spite of the red flags in `warned`."""

    opening: Visit
    max_turns: int
    exchanges: tuple[tuple[Question, str], ...] = ()
    asked: Question | None = None
    warned: tuple[str, ...] = ()

    def plain(self) -> dict[str, Any]:
        opening = self.opening
        return {
            "format": FORMAT,
            "text": opening.text,
            "present": list(opening.present),
            "absent": list(opening.absent),
            "age": opening.age,
            "sex": opening.sex,
            "max_turns": self.max_turns,
            "exchanges": [{"question": asdict(one), "answer": words} for one, words in self.exchanges],
            "asked": asdict(self.asked) if self.asked else None,
            "warned": list(self.warned),
        }


def opening_of(text: str, present: list[str], absent: list[str], age: object, sex: object) -> Visit:
    """A patient may open with nothing at all."""
    is_silent = not (text.strip() or any(map(str.strip, (*present, *absent))))
    cells = {"symptoms": present, "absent_symptoms": absent, "age": age, "sex": sex}
    visit = visit_of(text="?" if is_silent else text, **cells).visit
    return Visit(age=visit.age, sex=visit.sex) if is_silent else visit


def checked_turns(count: int) -> int:
    if not 0 <= count <= MOST_TURNS:
        raise InputError(f"An interview cannot have {count} questions", f"Give 0 to {MOST_TURNS}")
    return count


def checked_answer(words: str) -> str:
    if len(words) > LONGEST_ANSWER:
        raise InputError(f"The answer has over {LONGEST_ANSWER:,} characters", "Give a shorter one")
    return words


def state_of(plain: Mapping[str, Any]) -> State:
    if _field(plain, "format", int) > FORMAT:
        raise InputError("The interview was begun by a newer dxgraph", "Upgrade dxgraph")
    present, absent = _texts(plain, "present"), _texts(plain, "absent")
    opening = opening_of(_field(plain, "text", str), present, absent, plain.get("age"), plain.get("sex"))
    exchanges = _field(plain, "exchanges", list)
    checked_turns(len(exchanges))
    return State(
        opening,
        checked_turns(_field(plain, "max_turns", int)),
        tuple(
            (_question(_field(one, "question", dict)), checked_answer(_field(one, "answer", str)))
            for one in exchanges
        ),
        None if plain.get("asked") is None else _question(_field(plain, "asked", dict)),
        tuple(_texts(plain, "warned")),
    )


def _question(plain: Mapping[str, Any]) -> Question:
    finding = plain.get("finding")
    if plain.get("relation") not in get_args(Relation):
        raise _damaged("relation")
    concept = None if finding is None else Concept(_field(finding, "id", str), _field(finding, "name", str))
    return Question(_field(plain, "text", str), concept, plain["relation"])


def _texts(plain: Mapping[str, Any], key: str) -> list[str]:
    items = _field(plain, key, list)
    if not all(isinstance(item, str) for item in items):
        raise _damaged(key)
    return items


def _field(plain: object, key: str, kind: type[T]) -> T:
    value = plain.get(key) if isinstance(plain, Mapping) else None
    if not isinstance(value, kind) or (isinstance(value, str) and len(value) > LONGEST_VISIT):
        raise _damaged(key)
    return value


def _damaged(key: str) -> InputError:
    return InputError(f"The interview's state has no valid `{key}`", "Give the last turn's `state` as it was")
