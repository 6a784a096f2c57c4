"""Makes spans of a model's entities, each with a concept that reference texts can share."""

import bisect
import functools
from collections.abc import Mapping
from typing import Protocol

from dxgraph.language.cues import cue_matcher
from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.matching import Span
from dxgraph.language.records.entity_linker import EntityLinker, Link
from dxgraph.language.records.examination import Statement
from dxgraph.language.records.ner_model import Entity
from dxgraph.language.records.spans import SpanFinder
from dxgraph.language.records.spotting import SpansIn
from dxgraph.language.tokens import Tokens, name_words
from dxgraph.language.words import Word

_CUE_FILES = ("record_cues", "record_people", "record_times")


class EntityModel(Protocol):
    def read(self, text: str) -> tuple[list[Entity], dict[str, str]]:
        """Entities in order and without overlaps, and the long forms of the text's abbreviations."""


class EntitySpotter:
    def __init__(self, lexicon: Lexicon, model: EntityModel, linker: EntityLinker | None) -> None:
        self._lexicon, self._model, self._linker = lexicon, model, linker
        self._rules = SpanFinder(lexicon)

    def spot(self, tokens: Tokens) -> SpansIn:
        entities, long_forms = self._model.read(tokens.text)
        # The two tokenizers differ, so an entity takes every token that it touches.
        ends = [tokens.end(index) for index in range(len(tokens.words))]
        firsts = [bisect.bisect_right(ends, entity.start) for entity in entities]
        stops = [bisect.bisect_left(tokens.starts, entity.end) for entity in entities]

        def spans_in(first: int, stop: int, measured: list[Span]) -> list[Statement]:
            found: list[Statement] = [(span, None) for span in measured]
            for at in range(bisect.bisect_right(stops, first), bisect.bisect_left(firsts, stop)):
                inside = max(first, firsts[at]), min(stop, stops[at])
                found += self._statements(tokens, *inside, entities[at].kind, long_forms)
            return _without_overlaps(found)

        return spans_in

    def _statements(
        self, tokens: Tokens, first: int, stop: int, kind: str, long_forms: Mapping[str, str]
    ) -> list[Statement]:
        """The surest reading of an entity comes first."""
        if first >= stop:
            return []
        long_form = long_forms.get(tokens.slice(first, stop))
        if whole := self._lexicon.lookup(name_words(long_form) if long_form else tokens.words[first:stop]):
            return _clinical(tokens, [(Span(first, stop, whole), None)])
        parts = _clinical(tokens, self._rules.find(tokens, first, stop, []))
        if any(cue for _, cue in parts):  # "afebrile"
            return parts
        first, stop = _without_cues(tokens.words, first, stop)
        if first >= stop or any(span.first < first or span.stop > stop for span, _ in parts):
            return parts  # "cough without fever"
        name = long_forms.get(tokens.slice(first, stop)) or " ".join(tokens.slice(first, stop).split())
        links = self._linker.links(name) if self._linker else []
        if links and all(link.kind == "other" for link in links):
            return []
        links = [link for link in links if link.kind != "other"]
        concept = self._lexicon.link(name) or self._linked(links)
        if concept is None and not parts:
            concept = self._open(name, next((link.kind for link in links if link.kind), kind))
        return _clinical(tokens, [(Span(first, stop, concept), None)]) if concept else parts

    def _linked(self, links: list[Link]) -> Concept | None:
        """By id, else by an entry's own name, else by its other names. Each must lead to one concept."""
        for concepts in (
            (self._by_id.get(link.id) for link in links),
            (self._lexicon.link(link.names[0]) for link in links),
            (self._lexicon.link(name) for link in links for name in link.names),
        ):
            if found := {concept.id: concept for concept in concepts if concept}:
                return found.popitem()[1] if len(found) == 1 else None
        return None

    @functools.cached_property
    def _by_id(self) -> dict[str, Concept]:
        concepts = self._lexicon.concepts
        return {alias: concept for concept in concepts.values() for alias in concept.aliases} | concepts

    def _open(self, name: str, kind: str) -> Concept | None:
        """A phrase that only the model or the linker knows to be clinical. The lexicon does not keep it."""
        words = name_words(name)
        says_something = any(word.content and not (word.number or word.anatomy) for word in words)
        if not kind or not says_something or words[-1].drug:
            return None
        concept = self._lexicon.open_concept(words, name, kind, None)
        return None if concept.vague else concept


def _without_cues(words: list[Word], first: int, stop: int) -> tuple[int, int]:
    """The rules see no cue inside a span, so one that a model took in, as in "denies malaise", is cut off."""
    cues = [cue for file in _CUE_FILES for cue in cue_matcher(file).find(words, first, stop)]
    last = stop
    for cue in sorted((cue for cue in cues if cue.kind != "none"), key=lambda cue: -cue.stop):
        if cue.stop >= last or not any(word.content for word in words[cue.stop : last]):
            last = min(last, cue.first)
        else:
            first = max(first, cue.stop)
    while first < last and (words[first].punctuation or words[first].function):
        first += 1
    while first < last and (words[last - 1].punctuation or words[last - 1].function):
        last -= 1
    return first, last


def _clinical(tokens: Tokens, statements: list[Statement]) -> list[Statement]:
    """Of exposures, it keeps those such as smoking that the lexicon lists and that are no drug."""
    return [
        (span, cue)
        for span, cue in statements
        if span.concept.kind != "exposure"
        or not (span.concept.open or any(word.drug for word in tokens.words[span.first : span.stop]))
    ]


def _without_overlaps(statements: list[Statement]) -> list[Statement]:
    """The earlier in the list wins."""
    taken: set[int] = set()
    kept = []
    for span, cue in statements:
        if taken.isdisjoint(indexes := range(span.first, span.stop)):
            taken.update(indexes)
            kept.append((span, cue))
    return sorted(kept, key=lambda statement: statement[0].first)
