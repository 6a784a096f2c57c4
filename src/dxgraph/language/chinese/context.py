"""What a text says about a span: whether it holds, of whom, and when."""

import functools
from dataclasses import dataclass

from dxgraph.language.chinese.assertion import Assertions
from dxgraph.language.chinese.lists import pattern
from dxgraph.language.chinese.people import People
from dxgraph.language.chinese.questions import answered
from dxgraph.language.chinese.script import fold
from dxgraph.language.chinese.turns import Offsets, Turns

_REACH = 80
_NUMBER = r"[\d一二三四五六七八九十两几多数半]"
_PAST = (
    rf"(?P<far><<past>>|岁的?时候?)|{_NUMBER}年多?[以之]?前"
    r"|(?<![^\W我他她子宝但过是])<<earlier>>|<<has had>>"
)
_HISTORY_OF = r"(?:(?:[、和及与]\w{1,8}){0,6}?等?的?(?:病|手术|发作)?史|(?:已经?|都|也|现已)*<<over>>)"
_IN_FAMILY = r"(?:[、和及与]\w{1,8}){0,6}?等?的?(家族(?:遗传)?病?史)"


@dataclass(frozen=True)
class Context:
    """The values are those of a mention. `cues` are the offsets of the words that set them."""

    assertion: str = "present"
    subject: str = "patient"
    historical: bool = False
    cues: tuple[Offsets, ...] = ()

    @property
    def is_patients_own(self) -> bool:
        return self.assertion == "present" and self.subject == "patient"


def context_at(text: str, start: int, end: int) -> Context:
    """Cues inside the span are part of its name, as in 无力 and 没有食欲.

    What a doctor asks about is present or absent as the patient answers, and hypothetical without an answer.
    """
    return _reading(text).at(start, end)


class Reading:
    """One text, divided once for any number of spans."""

    def __init__(self, text: str) -> None:
        self._text = fold(text)
        self._turns = Turns(self._text)
        self._people = People(self._text, self._turns)
        self._assertions = Assertions(self._text, self._turns)

    def at(self, start: int, end: int, head: int | None = None) -> Context:
        """A denial may stand inside the span, before its `head`, as in 肚子不疼."""
        verdict = answered(self._text, self._turns, start, end)
        assertion, cues = verdict or self._assertions.at(head or start, end)
        subject = "patient"
        if person := self._people.other_at(start):
            subject, cues = person.subject, [*cues, (person.start, person.end)]
        elif family := pattern("cues", _IN_FAMILY).match(self._text, end):
            subject, cues = "family", [*cues, family.span(1)]
        past = self._past(start, end)
        return Context(
            assertion, subject, past is not None, tuple(sorted({*cues, *([past] if past else [])}))
        )

    def _past(self, start: int, end: int) -> Offsets | None:
        text = self._text
        clause, sentence = self._turns.clause(start), self._turns.sentence(start)
        if after := pattern("cues", _HISTORY_OF).match(text, end, max(end, clause[1])):
            return after.span()
        cues = list(pattern("cues", _PAST).finditer(text, max(sentence[0], start - _REACH), start))
        if not cues or (not cues[-1]["far"] and cues[-1].start() < clause[0]):
            return None
        if pattern("cues", "<<now>>").search(text, cues[-1].end(), start):
            return None
        lasts = pattern("cues", "<<until now>>").search(text, end, min(clause[1], end + _REACH))
        return None if lasts else cues[-1].span()


_reading = functools.lru_cache(maxsize=1)(Reading)
