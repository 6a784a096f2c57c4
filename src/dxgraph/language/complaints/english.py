"""The context of given spans of English text, by the rules that read records."""

import functools
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from dxgraph.language.chinese import Context
from dxgraph.language.lexicon import CONCEPTS, NAMES, TOPICS, Concept, Lexicon, LexiconTables
from dxgraph.language.matching import Span
from dxgraph.language.records import RecordReader
from dxgraph.language.records.examination import Statement
from dxgraph.language.records.spotting import SpansIn
from dxgraph.language.tokens import Tokens


def contexts_of(text: str, spans: Sequence[tuple[int, int]]) -> list[Context]:
    """A span that the rules pass over, as in a heading, is taken as hypothetical."""
    contexts = [Context("hypothetical")] * len(spans)
    for found in RecordReader(_no_names(), _Given(spans)).mentions(text):
        said = found.context
        contexts[int(found.concept.id)] = Context(said.assertion, said.subject, said.historical)
    return contexts


@functools.cache
def _no_names() -> Lexicon:
    return Lexicon(LexiconTables(*(schema.empty_table() for schema in (CONCEPTS, NAMES, TOPICS))))


class _Given:
    """Spots the spans that it was given, each as a concept whose id is its number."""

    def __init__(self, spans: Sequence[tuple[int, int]]) -> None:
        self._spans = spans

    def spot(self, tokens: Tokens) -> SpansIn:
        spans = [
            Span(
                max(bisect_right(tokens.starts, start) - 1, 0),
                bisect_left(tokens.starts, end),
                Concept(str(number), "", "finding", phenotype=True),
            )
            for number, (start, end) in enumerate(self._spans)
        ]
        firsts = [span.first for span in spans]

        def within(first: int, stop: int, _measured: list[Span]) -> list[Statement]:
            own = spans[bisect_left(firsts, first) : bisect_left(firsts, stop)]
            return [(span, None) for span in own if span.first < span.stop <= stop]

        return within
