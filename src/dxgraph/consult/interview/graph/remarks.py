"""Cuts a history into the things that were said, so that each is read once."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from dxgraph.consult.interview.history import History, Reply
from dxgraph.schema.diagnosis import Ground
from dxgraph.schema.interviews import InterviewReason
from dxgraph.schema.results import Concept

# How many readings stay in memory, of all interviews together.
REMARKS_KEPT = 1024

_NEW_CLAUSE = re.compile(r"[^\w\s'’]|\b(?:but|and|though)\b|但是?|不过", re.IGNORECASE)


@dataclass(frozen=True)
class Remark:
    """Free text, or the name of a finding that `is_present` or not, for which the patient said `words`."""

    turn: int
    text: str
    is_present: bool | None = None
    finding: Concept | None = None
    words: str = ""

    def as_reason(self, ground: Ground) -> InterviewReason:
        words = self.words or ground.text
        return InterviewReason(
            self.turn, words, ground.finding, ground.status, ground.explanation, ground.unit, ground.sources
        )


def remarks_in(history: History) -> Iterator[Remark]:
    opening = history.opening
    for start, end in opening.turns or [(0, len(opening.text))]:
        if opening.text[start:end].strip():
            yield Remark(0, opening.text[start:end])
    for is_present, names in ((True, opening.present), (False, opening.absent)):
        yield from (Remark(0, name, is_present, words=name) for name in names)
    for turn, reply in enumerate(history.replies, 1):
        finding = reply.question.finding
        if finding and reply.answer != "unsure":
            yield Remark(turn, finding.name, reply.answer == "present", finding, reply.words)
        if news := _news_in(reply).strip():
            yield Remark(turn, news)


def _news_in(reply: Reply) -> str:
    """A doubt runs to the end of its clause: "I'm not sure about a rash" tells of none."""
    words = unicodedata.normalize("NFKC", reply.words).strip()
    doubt = _NEW_CLAUSE.split(words.removesuffix(reply.more))[-1].strip()
    if reply.answer != "unsure" or not reply.question.finding or not doubt:
        return reply.more
    return "".join(_NEW_CLAUSE.split(reply.more, maxsplit=1)[1:])
