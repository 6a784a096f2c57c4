"""Reads names and texts with a workspace's own lexicon."""

from dxgraph.evaluation.gold import Span
from dxgraph.kb.workspace import Generation
from dxgraph.language.abbreviations import common_abbreviations
from dxgraph.language.lexicon import Concept, key_of
from dxgraph.language.records import RecordReader
from dxgraph.language.tokens import name_words
from dxgraph.schema.ids import phrase_id
from dxgraph.workers.resources import LEXICON_TABLES, load_lexicon


class WorkspaceReader:
    def __init__(self, generation: Generation) -> None:
        self._lexicon = load_lexicon(tuple(generation.shards(table)["all"] for table in LEXICON_TABLES))
        self._reader = RecordReader(self._lexicon)
        concepts = self._lexicon.concepts.values()
        self._literal = {label: one for one in concepts for label in (*one.aliases, one.name.lower(), one.id)}

    def disease(self, name: str) -> Concept | None:
        return next((concept for concept in self._concepts(name) if concept.is_diagnosis), None)

    def meanings(self, name: str) -> set[str]:
        """The ids that a finding of this name can have."""
        return {phrase_id(key_of(name_words(name))), *(concept.id for concept in self._concepts(name))}

    def present(self, text: str) -> list[Span]:
        mentions = self._reader.mentions(text)
        return [(one.start, one.end) for one in mentions if one.context.assertion == "present"]

    def _concepts(self, name: str) -> list[Concept]:
        """A part of the name does not count, as it would be broader."""
        if short := common_abbreviations().get(name.upper()):
            name = short.long_form
        whole = [one.concept for one in self._reader.mentions(name) if one.end - one.start == len(name)]
        literal = self._literal.get(name) or self._literal.get(name.lower())
        return [one for one in (self._lexicon.link(name), literal, *whole) if one]
