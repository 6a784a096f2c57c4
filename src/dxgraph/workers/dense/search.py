"""The stage that finds passages for open pairs: FAISS and BM25, fused, and perhaps reranked."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.kb.workspace import read_shard
from dxgraph.language.tokens import name_words
from dxgraph.models.encoder import load_encoder
from dxgraph.models.reranker import load_reranker
from dxgraph.retrieval.dense import DenseIndex
from dxgraph.retrieval.embeddings import heading
from dxgraph.retrieval.fusion import fuse
from dxgraph.retrieval.lexical import LexicalRetriever
from dxgraph.schema.settings import Settings
from dxgraph.schema.tables import RETRIEVED

# As in SEKAD.
TO_EXPLAIN, TO_CONFIRM = 5, 8
# Asked of each retriever. It leaves room for the passages that a confirmation must not come from.
_DEPTH = 64
_RERANKED = 32
# Bounds the texts that the reranker holds.
_PAIRS_AT_ONCE = 2048


@dataclass(frozen=True)
class Indexes:
    parts: dict[Path, Sequence[Path]]
    lexical: Path
    passages: Sequence[Path]


def search(settings: Settings, gpu: bool, indexes: Indexes, queries: pa.Table) -> tuple[pa.Table]:
    if not len(queries):
        return (RETRIEVED.empty_table(),)
    retriever = Hybrid(settings, gpu, indexes)
    pairs = queries.sort_by([("disease", "ascending"), ("finding", "ascending")]).to_pylist()
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        batch = pairs[start : start + _PAIRS_AT_ONCE]
        to_explain, to_confirm = (
            [(pair["disease"], pair[column]) for pair in batch] for column in ("to_explain", "to_confirm")
        )
        for pair, keys in zip(batch, retriever.ranked(to_explain, [()] * len(batch)), strict=True):
            pair["explaining"] = keys[:TO_EXPLAIN]
        used = [{*pair["explaining"], *pair["own_passages"]} for pair in batch]
        for pair, keys in zip(batch, retriever.ranked(to_confirm, used), strict=True):
            pair["confirming"] = keys[:TO_CONFIRM]
    return (pa.Table.from_pylist(pairs, RETRIEVED),)


class Hybrid:
    def __init__(self, settings: Settings, gpu: bool, indexes: Indexes) -> None:
        self._encoder = load_encoder(settings.dense, gpu)
        self._reranker = load_reranker(settings.reranker, gpu) if settings.reranker else None
        self._dense = DenseIndex(indexes.parts, self._encoder.signature, gpu)
        self._lexical, self._passages = LexicalRetriever(indexes.lexical), indexes.passages

    def ranked(self, asked: Sequence[tuple[str, str]], used: Sequence[Collection[str]]) -> list[list[str]]:
        """For each disease and query, the keys of the best passages but those used."""
        queries = [query for _, query in asked]
        dense = self._dense.search(self._encoder.queries(queries), _DEPTH)
        fused = []
        for (disease, query), near, left_out in zip(asked, dense, used, strict=True):
            rankings = (near, self._lexical.search_any(disease, query_words(query), _DEPTH))
            fused.append(
                fuse(*([key for key in keys if key not in left_out] for keys in rankings))[:_RERANKED]
            )
        return self._reranked(queries, fused)

    def _reranked(self, queries: Sequence[str], rankings: list[list[str]]) -> list[list[str]]:
        if not self._reranker or not any(rankings):
            return rankings
        wanted = {key for keys in rankings for key in keys}
        rows = rows_with(self._passages, wanted, ["key", "title", "section", "text"])
        texts = {row["key"]: (heading(row["title"], row["section"]), row["text"]) for row in rows}
        asked = [(query, *texts[key]) for query, keys in zip(queries, rankings, strict=True) for key in keys]
        scores = iter(self._reranker.scores(asked).tolist())
        return [[key for _, key in sorted((-next(scores), key) for key in keys)] for keys in rankings]


def query_words(query: str) -> list[str]:
    return [stem for word in name_words(query) if word.content for stem in word.stems]


def rows_with(shards: Sequence[Path], keys: set[str], columns: list[str]) -> Iterator[dict[str, Any]]:
    wanted = pa.array(list(keys), pa.string())
    for path in shards:
        if pc.any(found := pc.is_in(read_shard(path, ["key"])["key"], wanted)).as_py():
            yield from read_shard(path, columns).filter(found).to_pylist()
