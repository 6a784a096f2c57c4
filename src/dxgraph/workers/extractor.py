"""Finds mentions in texts outside a build."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from dxgraph.ingest.obo import read_obo
from dxgraph.ingest.paths import find_files
from dxgraph.ingest.records import read_texts
from dxgraph.language.lexicon import Lexicon
from dxgraph.language.lexicon_builder import build_lexicon
from dxgraph.language.records import RecordReader
from dxgraph.schema.inputs import BadRow
from dxgraph.schema.results import Concept, Mention, Offsets
from dxgraph.workers.build import OnePathOrMore, as_list


@dataclass(frozen=True)
class ExtractedRow:
    """`error` says why a row could not be read."""

    id: str | int
    mentions: list[Mention]
    error: str | None = None


class Extractor:
    """Reads findings and diseases in clinical text, with HPO and any OBO vocabularies in `vocab`."""

    def __init__(self, vocab: OnePathOrMore = ()) -> None:
        vocabularies = [read_obo(file.path) for file in find_files(as_list(vocab), "vocab").files]
        self._reader = RecordReader(Lexicon(build_lexicon(vocabularies, [])))

    def mentions(self, text: str) -> list[Mention]:
        return [
            Mention(
                found.start,
                found.end,
                text[found.start : found.end],
                "disease" if found.concept.kind == "disease" and not found.measured else "finding",
                Concept(found.concept.id, found.concept.name),
                found.context.assertion,
                found.context.subject,
                found.context.historical,
                [Offsets(*cue) for cue in found.cues],
            )
            for found in self._reader.mentions(text)
        ]

    def rows(self, path: str | os.PathLike[str]) -> Iterator[ExtractedRow]:
        """One result for each row of a file, folder or glob, in order."""
        for file in find_files([path], "records").files:
            for id, text in read_texts(file):
                if isinstance(text, BadRow):
                    yield ExtractedRow(id, [], f"{text.file}, line {text.line}: {text.cause}")
                else:
                    yield ExtractedRow(id, self.mentions(text))
