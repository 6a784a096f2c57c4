"""Stretches of text to be replaced."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int
    label: str


def matches(pattern: re.Pattern[str], text: str, label: str) -> Iterator[Span]:
    """A pattern that also reads context names the part to be masked `it`."""
    group = pattern.groupindex.get("it", 0)
    return (Span(*match.span(group), label) for match in pattern.finditer(text))


def follows(cue: re.Pattern[str], text: str, start: int) -> bool:
    """Whether a cue, whose pattern ends in `\\Z`, stands right before `start`."""
    return bool(cue.search(text, max(0, start - 48), start))


def merged(spans: Iterable[Span]) -> list[Span]:
    """Overlapping spans become one, with the label of the first to start, or else to be given."""
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if joined and span.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined
