"""A plain full-text index, for the baselines that search a workspace's corpus."""

import tempfile
from collections.abc import Iterable

import pyarrow as pa
import tantivy

from dxgraph.kb.workspace import Generation
from dxgraph.schema.inputs import PASSAGES

NO_CORPUS = "No baseline was run: it needs a workspace that was built from a corpus, and not imported"

_HEAP_BYTES = 128_000_000
_COLUMNS = pa.schema([PASSAGES.field(name) for name in ("key", "article", "title", "text")])


def corpus_of(generation: Generation) -> pa.Table | None:
    """An imported workspace has only the passages that units cite, which would weaken a baseline."""
    if generation.manifest.imported:
        return None
    passages = generation.read("passages", _COLUMNS)
    return passages if len(passages) else None


class TextIndex:
    """Texts, known by their position, as English stems without stop words."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._analyzer = (
            tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
            .filter(tantivy.Filter.lowercase())
            .filter(tantivy.Filter.stopword("english"))
            .filter(tantivy.Filter.stemmer("english"))
            .build()
        )
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("position", stored=True, tokenizer_name="raw")
        builder.add_text_field("text", tokenizer_name="whitespace")
        self._schema = builder.build()
        self._folder = tempfile.TemporaryDirectory(prefix="dxgraph-")
        index = tantivy.Index(self._schema, self._folder.name)
        writer = index.writer(_HEAP_BYTES, num_threads=1)  # one thread keeps ties in the texts' order
        for position, text in enumerate(texts):
            stems = " ".join(self._analyzer.analyze(text))
            writer.add_document(tantivy.Document(position=str(position), text=stems))
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()

    def search(self, text: str, top: int, among: Iterable[int] | None = None) -> list[tuple[int, float]]:
        """Positions and BM25 scores, best first."""
        stems = sorted(set(self._analyzer.analyze(text)))
        clauses = [(tantivy.Occur.Should, self._term(stem)) for stem in stems]
        if among is not None:
            allowed = tantivy.Query.term_set_query(self._schema, "position", list(map(str, among)))
            clauses.append((tantivy.Occur.Must, tantivy.Query.const_score_query(allowed, 0.0)))
        hits = self._searcher.search(tantivy.Query.boolean_query(clauses), top, count=False).hits
        return [(int(self._searcher.doc(address)["position"][0]), score) for score, address in hits]

    def together(self, *phrases: str) -> bool:
        """Whether one text has all of these."""
        clauses = []
        for stems in map(self._analyzer.analyze, phrases):
            if not stems:
                return False
            query = self._term(stems[0])
            if len(stems) > 1:
                query = tantivy.Query.phrase_query(self._schema, "text", [*stems])
            clauses.append((tantivy.Occur.Must, query))
        return bool(self._searcher.search(tantivy.Query.boolean_query(clauses), 1, count=False).hits)

    def close(self) -> None:
        self._folder.cleanup()

    def _term(self, stem: str) -> tantivy.Query:
        return tantivy.Query.term_query(self._schema, "text", stem, index_option="freq")
