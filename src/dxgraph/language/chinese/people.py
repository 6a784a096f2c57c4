"""Tells what is said of the patient from what is said of their family and of others."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from dxgraph.language.chinese.lists import pattern
from dxgraph.language.chinese.turns import Turns

_PERSON = (
    r"<<no person>>|(?:[我他她俺]们?(?:的|家的?)?|<<babies>>的?)?"
    r"(?:(?P<family><<male relatives>>|<<female relatives>>|<<relatives>>)|(?P<other><<others>>))"
    r"|(?P<patient>(?:我们?(?:的|家的?)?)?<<babies>>|<<the patient>>)"
)
_OPENING = r"(?:<<openers>>|[\W\d]){0,40}+"
_NEAR = 12


@dataclass(frozen=True)
class Person:
    """A word for somebody other than the patient, and how far on the text is about them."""

    subject: str
    start: int
    end: int
    until: int


class People:
    """`patient` is the word for the relative or friend on whose behalf the text is written, if any."""

    def __init__(self, text: str, turns: Turns) -> None:
        self._text = text
        named = [
            found
            for found in pattern("people", _PERSON).finditer(text)
            if found.lastgroup
            and not pattern("people", "<<only telling>>").match(text, found.end())
            and not pattern("people", "<<only company>>$").search(
                text, max(found.start() - 2, 0), found.start()
            )
        ]
        self.patient = self._written_for([one for one in named if not turns.is_doctors(one.start())], turns)
        self._others = []
        for at, found in enumerate(named):
            kind = found.lastgroup or ""
            if kind == "patient" or (self.patient and _same(found[kind], self.patient)):
                continue
            until = named[at + 1].start() if at + 1 < len(named) else len(text)
            until = min(until, turns.sentence(found.start())[1])
            if back := pattern("people", "[, ]<<back to the patient>>").search(text, found.end(), until):
                until = back.start()
            self._others.append(Person(kind, *found.span(kind), until))
        self._starts = [person.start for person in self._others]

    def other_at(self, offset: int) -> Person | None:
        before = bisect_right(self._starts, offset)
        return self._others[before - 1] if before and offset < self._others[before - 1].until else None

    def _written_for(self, named: list[re.Match[str]], turns: Turns) -> str:
        """Whoever opens the complaint, unless only their history is given, as a clue to the writer's own."""
        if not named or named[0].lastgroup == "patient":
            return ""
        text, first = self._text, named[0]
        person = first[first.lastgroup or 0]
        if pattern("people", "<<nobody in particular>>").fullmatch(person):
            return ""
        opens = pattern("people", _OPENING).fullmatch(text, turns.at(first.start()).start, first.start())
        opens_text = opens and not any(
            turn.end > turn.start and not turn.by_doctor and turn.end <= first.start() for turn in turns.all
        )
        clause_end = min(turns.clause(first.start())[1], first.end() + _NEAR)
        if pattern("people", "<<dead>>").search(text, first.end(), clause_end):
            return ""
        if not pattern("people", "<<has a history>>").match(text, first.end()):
            introduced = pattern("people", r",?今年|,?\d+岁|突然").match(text, first.end())
            writer_too = len(named) > 1 and pattern("people", "<<also>>").match(text, named[1].end())
            return person if (opens_text or introduced) and not writer_too else ""
        alone = all(found.lastgroup != "patient" for found in named)
        return person if opens_text and alone and pattern("people", "<<seeking help>>").search(text) else ""


def _same(word: str, other: str) -> bool:
    groups = pattern("people", "(<<father>>)|(<<mother>>)")
    one, two = groups.fullmatch(word), groups.fullmatch(other)
    return word == other or bool(one and two and one.lastindex == two.lastindex)
