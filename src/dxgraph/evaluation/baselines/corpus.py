"""A workspace's corpus, as the baselines read it."""

import pyarrow as pa
import tantivy

from dxgraph.kb.workspace import Generation
from dxgraph.schema.inputs import PASSAGES

NO_CORPUS = "The baseline that searches the corpus was not run. It needs a workspace that was built from one"

_COLUMNS = pa.schema([PASSAGES.field(name) for name in ("article", "title", "text")])
_ANALYZER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    .filter(tantivy.Filter.lowercase())
    .filter(tantivy.Filter.stopword("english"))
    .filter(tantivy.Filter.stemmer("english"))
    .build()
)


def corpus_of(generation: Generation) -> pa.Table | None:
    """An imported workspace has only the passages that units cite, which would weaken a baseline."""
    if generation.manifest.imported:
        return None
    passages = generation.read("passages", _COLUMNS)
    return passages if len(passages) else None


def stems_of(text: str) -> list[str]:
    return _ANALYZER.analyze(text)
