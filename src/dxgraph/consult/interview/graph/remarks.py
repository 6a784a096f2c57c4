"""Cuts a history into the things that were said, so that each is read once."""

from collections.abc import Iterator
from dataclasses import dataclass

from dxgraph.consult.interview.history import History, Reply
from dxgraph.schema.results import Concept


@dataclass(frozen=True)
class Remark:
    """Free text, or the name of a finding that `is_present` or not, for which the patient said `words`."""

    turn: int
    text: str
    is_present: bool | None = None
    finding: Concept | None = None
    words: str = ""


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
        if reply.more and not _only_doubts(reply):
            yield Remark(turn, reply.more)


def _only_doubts(reply: Reply) -> bool:
    """True of "I'm not sure about a rash", whose last words are no news of one."""
    said = reply.words.strip()
    before = said[: len(said) - len(reply.more)].rstrip()
    return (
        reply.answer == "unsure"
        and before[-1:].isalpha()
        and not before.lower().endswith(("but", "though", "and", "但", "但是", "不过"))
    )
