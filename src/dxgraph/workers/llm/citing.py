"""Turns a stretch of a retrieved passage into evidence, if it names the pair. No model has a say."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

from dxgraph.language.abbreviations import common_abbreviations, defined_abbreviations, expand_abbreviations
from dxgraph.language.lexicon import Lexicon, key_of
from dxgraph.language.matching import match_names
from dxgraph.language.reference.frames import STATED
from dxgraph.language.sentences import Sentence, split_sentences
from dxgraph.language.tokens import Tokens, tokenize
from dxgraph.language.wordlists import phrases
from dxgraph.workers.copies import sketch
from dxgraph.workers.llm.claims import Pair, stems_in
from dxgraph.workers.llm.explainer import KINDS, Shown
from dxgraph.workers.support import Support

_REACH_TO_LEAD_IN = 4000
_DENYING = phrases("wording", "denying")


class Citable:
    """A row of `PASSAGES`."""

    def __init__(self, lexicon: Lexicon, row: Mapping[str, Any]) -> None:
        self._lexicon, self._row = lexicon, row
        self.key: str = row["key"]

    def shown(self, pair: Pair) -> Shown:
        return Shown(self.key, self._row["title"], self._row["text"], functools.partial(self._first, pair))

    def supports(self, pair: Pair, relation: str) -> Iterator[Support]:
        """Each whole sentence that names the finding, if it, its lead-in or the title names the disease."""
        return (support for _, support in self._sentences_on(pair, relation))

    def name_for(self, key: str) -> str | None:
        """How the passage words the open phrase with these stems."""
        tokens, wanted = self._tokens, set(key.split())
        for first, word in enumerate(tokens.words):
            for stop in range(first + 1, len(tokens.words) + 1) if word.stem in wanted else ():
                if not wanted.issuperset(tokens.words[stop - 1].stems):
                    break
                if key_of(tokens.words[first:stop]) == key:
                    return " ".join(tokens.slice(first, stop).split())
        return None

    def _first(self, pair: Pair, start: int, end: int, relation: str) -> Support | None:
        found = self._sentences_on(pair, relation)
        return next((one for own_start, one in found if own_start < end and start < one.end), None)

    def _sentences_on(self, pair: Pair, relation: str) -> Iterator[tuple[int, Support]]:
        tokens = self._tokens
        for sentence, stems in self._sentences:
            if not pair.is_named_by(stems):
                continue
            own_start, end = tokens.starts[sentence.first], tokens.end(sentence.stop - 1)
            lead = sentence.lead
            parts = (
                [lead, sentence]
                if lead and end - tokens.starts[lead.first] <= _REACH_TO_LEAD_IN
                else [sentence]
            )
            if any(self._denies(part, pair) for part in parts):
                continue
            topic = self._lexicon.topic(self._row["title"])
            on_topic = topic is not None and topic.id == pair.disease.id
            if on_topic or any(self._names(part, pair.disease.id) for part in parts):
                yield own_start, self._support(pair, relation, tokens.starts[parts[0].first], end, on_topic)

    def _denies(self, sentence: Sentence, pair: Pair) -> bool:
        """Whatever the "not" is about, unless it is part of a name. A model's sentence could drop it."""
        named = frozenset(stems_in(pair.disease.name)).union(*pair.keys)
        words = self._tokens.words[sentence.first : sentence.stop]
        return any(word.lower in _DENYING and word.stem not in named for word in words)

    def _names(self, sentence: Sentence, disease: str) -> bool:
        spans = match_names(self._lexicon, self._tokens.words, sentence.first, sentence.stop)
        return any(span.concept.id == disease for span in spans)

    def _support(self, pair: Pair, relation: str, start: int, end: int, on_topic: bool) -> Support:
        row = self._row
        return Support(
            disease=pair.disease.id,
            finding=pair.finding,
            name=pair.name,
            finding_kind="",
            vague=False,
            inner="",
            relation=relation,
            kind=KINDS[relation],
            strength=STATED,
            denied=False,
            words="",
            wording="",
            insight=False,
            on_topic=on_topic,
            article=row["article"],
            located=row["located"],
            sketch=self._sketch,
            passage=row["key"],
            ref=row["id"],
            source=row["source"],
            title=row["title"],
            start=start,
            end=end,
            quote=row["text"][start:end],
        )

    @functools.cached_property
    def _tokens(self) -> Tokens:
        tokens = tokenize(self._row["text"])
        expand_abbreviations(tokens, common_abbreviations() | defined_abbreviations([tokens]))
        return tokens

    @functools.cached_property
    def _sentences(self) -> list[tuple[Sentence, set[str]]]:
        words = self._tokens.words
        return [
            (sentence, {stem for word in words[sentence.first : sentence.stop] for stem in word.stems})
            for sentence in split_sentences(self._tokens, flattened_lists=True)
        ]

    @functools.cached_property
    def _sketch(self) -> bytes:
        return sketch([stem for word in self._tokens.words if word.content for stem in word.stems])
