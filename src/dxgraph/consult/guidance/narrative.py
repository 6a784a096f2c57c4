"""An English visit as plain statements about the patient, which is what the readers of records expect."""

import bisect
import functools
import re
from collections.abc import Sequence

from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.lexicon_builder import lexicon_of_graph
from dxgraph.language.matching import Span
from dxgraph.language.records import RecordReader
from dxgraph.language.records.examination import Statement
from dxgraph.language.records.spotting import SpansIn
from dxgraph.language.tokens import Tokens
from dxgraph.schema.tables import NODES
from dxgraph.schema.visits import Visit

Offsets = tuple[int, int]

_ANSWER = re.compile(r"(?P<yes>yes|yeah|yep|(?:i|he|she|it) (?:do|does|have|has)\.)|no|nope|not|never", re.I)
_QUESTION = re.compile(
    r"\b(?:(?:do|does|did|have|has|is|are) (?:you|he|she|they|it|there)"
    r"(?: (?:also|ever|have|had|been|get|feel|noticed?|any))*|any) ([^.?!\n]{1,200})\?",
    re.IGNORECASE,
)
# Someone who is brought in, or asked about, is the patient. To a reader of records they are a relative.
_BROUGHT = re.compile(
    r"\A(?:[^.!?\n]{0,40}?[,.!]\s)?\W*(?P<who>(?:my|our) (?:[\w-]+ ){0,4}?(?:son|daughter|child|kid|baby|boy|girl"
    r"|toddler|newborn|wife|husband|partner|mother|father|mum|mom|dad|grand\w+))\b(?![^.!?\n]*\bI\b)",
    re.IGNORECASE,
)
_ANYTHING = Concept("", "", "finding", open=True)


def narrative(visit: Visit) -> str:
    """The patient's turns, the questions that they answer with yes or no, and the listed symptoms."""
    lines, last = [], 0
    for start, end in visit.turns or ((0, len(visit.text)),):
        asked = _QUESTION.findall(visit.text, last, start)
        answer = _ANSWER.match(visit.text, start)
        if asked and answer and not visit.text[answer.end() : answer.end() + 1].isalpha():
            lines.append(f"{'Has' if answer['yes'] else 'Denies'} {asked[-1]}.")
        lines.append(visit.text[start:end])
        last = end
    lines += [f"{name}." for name in visit.present] + [f"Denies {name}." for name in visit.absent]
    return "\n\n".join(filter(None, lines))


def brought_in(text: str) -> str:
    """Words such as "my little boy", if the text is about them and not about its writer."""
    brought = _BROUGHT.match(text)
    return brought["who"] if brought else ""


def as_record(text: str) -> str:
    """The same text and offsets, without the words that would make the patient a relative."""
    if not (brought := _BROUGHT.match(text)):
        return text
    start, end = brought.span("who")
    return text[:start] + "she".rjust(end - start) + text[end:]


def patients_own(text: str, spans: Sequence[Offsets]) -> list[Offsets]:
    """Those spans that are neither denied nor someone else's. They are in order and do not overlap."""
    mentions = RecordReader(_no_lexicon(), _GivenSpans(spans)).mentions(as_record(text))
    denied = [one for one in mentions if one.concept is _ANYTHING and not one.is_patients_own]
    denied = [
        one for one in denied if (one.context.assertion, one.context.subject) != ("possible", "patient")
    ]
    ends = [one.end for one in denied]
    following = (bisect.bisect_right(ends, start) for start, _ in spans)
    return [
        span
        for span, at in zip(spans, following, strict=True)
        if at == len(ends) or denied[at].start >= span[1]
    ]


@functools.cache
def _no_lexicon() -> Lexicon:
    return Lexicon(lexicon_of_graph(NODES.empty_table()))


class _GivenSpans:
    def __init__(self, spans: Sequence[Offsets]) -> None:
        self._spans = spans

    def spot(self, tokens: Tokens) -> SpansIn:
        starts = tokens.starts
        given = dict((bisect.bisect_left(starts, a), bisect.bisect_left(starts, b)) for a, b in self._spans)  # noqa: C402

        def spans_in(first: int, stop: int, values: list[Span]) -> list[Statement]:
            within = (at for at in range(first, stop) if at < given.get(at, 0) <= stop)
            return [(Span(at, given[at], _ANYTHING), None) for at in within]

        return spans_in
