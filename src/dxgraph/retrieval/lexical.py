"""BM25 search over passages, on disk."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

import pyarrow as pa
import tantivy

_HEAP_BYTES = 64_000_000
# Past this many hits with one score, ties break by their place in the index.
_MOST_TIED = 4096


class Retriever(Protocol):
    def search(self, disease: str, names: Sequence[str], top: int) -> list[str]:
        """Keys of the best passages on a disease that hold a finding, under any of its names."""


def write_index(texts: Iterable[pa.Table], folder: Path) -> None:
    """Indexes `SEARCH_TEXTS`, with a bounded part of them in memory."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("passage", stored=True, tokenizer_name="raw")
    builder.add_text_field("diseases", tokenizer_name="whitespace", index_option="basic")
    builder.add_text_field("words", tokenizer_name="whitespace", index_option="freq")
    folder.mkdir()
    writer = tantivy.Index(builder.build(), str(folder)).writer(_HEAP_BYTES, num_threads=1)
    for table in texts:
        for row in table.to_pylist():
            writer.add_document(tantivy.Document(**row))
    writer.commit()
    writer.wait_merging_threads()


class LexicalRetriever:
    def __init__(self, folder: Path) -> None:
        index = tantivy.Index.open(str(folder))
        self._schema, self._searcher = index.schema, index.searcher()

    def search(self, disease: str, names: Sequence[str], top: int) -> list[str]:
        must, query = tantivy.Occur.Must, tantivy.Query
        named = [
            query.boolean_query([(must, self._term("words", word)) for word in name.split()])
            for name in names
        ]
        about = query.const_score_query(self._term("diseases", disease), 0.0)
        wanted = query.boolean_query([(must, about), (must, query.disjunction_max_query(named))])
        return self._best(wanted, top)

    def search_any(self, disease: str, words: Sequence[str], top: int) -> list[str]:
        """Keys of the best passages on a disease that hold any of the words."""
        query = tantivy.Query
        about = query.const_score_query(self._term("diseases", disease), 0.0)
        must = tantivy.Occur.Must
        return self._best(query.boolean_query([(must, about), (must, self._any_of(words))]), top)

    def search_all(self, disease: str, words: Sequence[str], top: int) -> list[str]:
        """The same among all passages. Titles are not indexed, so being on the disease counts as a word."""
        about = (tantivy.Occur.Should, self._term("diseases", disease))
        return self._best(
            tantivy.Query.boolean_query([about, (tantivy.Occur.Must, self._any_of(words))]), top
        )

    def _any_of(self, words: Sequence[str]) -> tantivy.Query:
        terms = [(tantivy.Occur.Should, self._term("words", word)) for word in sorted(set(words))]
        return tantivy.Query.boolean_query(terms)

    def _best(self, query: tantivy.Query, top: int) -> list[str]:
        """Ties break by key, so that how the corpus is split into shards does not matter."""
        limit = top + 1
        while True:
            hits = self._searcher.search(query, limit, count=False).hits
            scores = [round(score, 4) for score, _ in hits]
            if len(hits) < limit or scores[-1] < scores[top - 1] or limit >= _MOST_TIED:
                break
            limit *= 4
        keys = (str(self._searcher.doc(address)["passage"][0]) for _, address in hits)
        ranked = sorted(zip(scores, keys, strict=True), key=lambda hit: (-hit[0], hit[1]))
        return [key for _, key in ranked[:top]]

    def _term(self, field: str, text: str) -> tantivy.Query:
        return tantivy.Query.term_query(
            self._schema, field, text, index_option="freq" if field == "words" else "basic"
        )
