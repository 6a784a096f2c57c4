"""Diagnoses by BM25 over whole articles: the case is the query, and a hit's title is the diagnosis."""

import re
from collections import defaultdict
from collections.abc import Sequence
from importlib import resources

import pyarrow as pa

from dxgraph.evaluation.baselines.text_index import TextIndex
from dxgraph.evaluation.disease_names import DiseaseNames

BM25 = "BM25 over whole articles"

_HITS_FOR_EACH_NAME = 20
_FUNCTION_WORDS = frozenset(resources.files(__package__).joinpath("function_words.txt").read_text("utf-8").split())


def _query(text: str) -> str:
    """Numbers, units and words such as "she" are rare in reference texts, so BM25 would overrate them."""
    words = re.findall(r"[^\W_]+", text.lower())
    return " ".join(word for word in words if word.isalpha() and len(word) > 2 and word not in _FUNCTION_WORDS)


class ArticleSearch:
    def __init__(self, passages: pa.Table, names: DiseaseNames) -> None:
        grouped = passages.sort_by("key").group_by("article", use_threads=False)
        articles = grouped.aggregate([("title", "first"), ("text", "list")]).sort_by("article")
        self.titles: list[str] = articles["title_first"].to_pylist()
        texts = zip(self.titles, articles["text_list"], strict=True)
        self._index = TextIndex("\n".join([title, *parts.as_py()]) for title, parts in texts)
        self._names = names
        self._on: dict[str, list[int]] = defaultdict(list)
        for position, title in enumerate(self.titles):
            for key in names.keys(title):
                self._on[key].append(position)

    def rank(self, text: str, top: int) -> list[str]:
        """Articles on one disease take one place."""
        ranked: list[str] = []
        for position, _ in self._index.search(_query(text), top * _HITS_FOR_EACH_NAME):
            if len(ranked) < top and not self._names.among(self.titles[position], ranked):
                ranked.append(self.titles[position])
        return ranked

    def choose(self, text: str, options: Sequence[str]) -> list[str]:
        """Best first. An option scores as its own best article, or else as the best hit for its name."""

        def score(option: str) -> float:
            own = [position for key in self._names.keys(option) for position in self._on.get(key, ())]
            articles = own or [position for position, _ in self._index.search(option, 1)]
            return max((score for _, score in self._index.search(_query(text), 1, articles)), default=0)

        return sorted(options, key=score, reverse=True)

    def close(self) -> None:
        self._index.close()
