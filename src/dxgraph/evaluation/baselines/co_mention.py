"""Takes a pair for true if one passage, with its title, has both names."""

import tempfile

import pyarrow as pa
import tantivy

from dxgraph.evaluation.baselines.corpus import stems_of

_HEAP_BYTES = 64_000_000


class CoMention:
    def __init__(self, passages: pa.Table) -> None:
        self._schema = tantivy.SchemaBuilder().add_text_field("text", tokenizer_name="whitespace").build()
        self._folder = tempfile.TemporaryDirectory(prefix="dxgraph-")
        index = tantivy.Index(self._schema, self._folder.name)
        writer = index.writer(_HEAP_BYTES, num_threads=1)
        for batch in passages.to_batches(2000):
            for row in batch.to_pylist():
                writer.add_document(
                    tantivy.Document(text=" ".join(stems_of(f"{row['title']} {row['text']}")))
                )
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()

    def holds(self, disease: str, finding: str) -> bool:
        both = [(tantivy.Occur.Must, self._phrase(name)) for name in (disease, finding)]
        return bool(self._searcher.search(tantivy.Query.boolean_query(both), 1, count=False).hits)

    def close(self) -> None:
        self._folder.cleanup()

    def _phrase(self, name: str) -> tantivy.Query:
        stems = stems_of(name)
        if len(stems) > 1:
            return tantivy.Query.phrase_query(self._schema, "text", [*stems])
        return tantivy.Query.term_query(self._schema, "text", "".join(stems))
