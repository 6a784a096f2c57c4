"""Searches the whole corpus for a text, as SEKAD does: with BM25, and with the encoder if there is one."""

from collections.abc import Collection, Sequence

from dxgraph.retrieval.lexical import LexicalRetriever
from dxgraph.workers.dense.search import Hybrid, Indexes, query_words, rows_with
from dxgraph.workers.llm.citing import Citable
from dxgraph.workers.resources import Resources

_COLUMNS = ["key", "id", "source", "article", "located", "title", "text"]


class Library:
    def __init__(self, resources: Resources, indexes: Indexes, gpu: bool) -> None:
        self._lexicon, self._indexes = resources.lexicon, indexes
        self._lexical = LexicalRetriever(indexes.lexical)
        self._hybrid = Hybrid(resources.settings, gpu, indexes) if indexes.parts else None
        self._known: dict[str, Citable] = {}

    def search(
        self, queries: Sequence[tuple[str, str]], left_out: Sequence[Collection[str]], top: int
    ) -> list[list[Citable]]:
        """Each query is a disease's id and a text."""
        if not queries:
            return []
        if self._hybrid:
            rankings = self._hybrid.ranked(queries, left_out)
        else:
            rankings = [
                [
                    key
                    for key in self._lexical.search_all(id, query_words(text), top + len(used))
                    if key not in used
                ]
                for (id, text), used in zip(queries, left_out, strict=True)
            ]
        if unread := {key for keys in rankings for key in keys[:top]} - self._known.keys():
            for row in rows_with(self._indexes.passages, unread, _COLUMNS):
                self._known[row["key"]] = Citable(self._lexicon, row)
        return [[self._known[key] for key in keys[:top]] for keys in rankings]
