"""Diagnoses by BM25 over whole articles: the case is the query, and a hit's title is the diagnosis."""

import math
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from importlib import resources

import numpy as np
import pyarrow as pa

from dxgraph.evaluation.baselines.corpus import stems_of
from dxgraph.evaluation.disease_names import DiseaseNames
from dxgraph.evaluation.intervals import Array

BM25 = "BM25 over whole articles"

# Articles differ widely in length, and the baseline is stronger than with the usual b of 0.75, which is
# fixed in tantivy.
_K1, _B = 1.2, 0.9
_FUNCTION_WORDS = frozenset(
    resources.files(__package__).joinpath("function_words.txt").read_text("utf-8").split()
)


class ArticleSearch:
    def __init__(self, passages: pa.Table, names: DiseaseNames) -> None:
        articles = (
            passages.group_by("article").aggregate([("title", "min"), ("text", "list")]).sort_by("article")
        )
        self.titles: list[str] = articles["title_min"].to_pylist()
        self._names = names
        self._on: dict[str, list[int]] = defaultdict(list)
        # For each stem, an article and its count by turns.
        self._postings: dict[str, array[int]] = defaultdict(lambda: array("i"))
        lengths = np.zeros(len(articles))
        for article, (title, texts) in enumerate(zip(self.titles, articles["text_list"], strict=True)):
            counts = Counter(stems_of("\n".join([title, *texts.as_py()])))
            lengths[article] = counts.total()
            for stem, count in counts.items():
                self._postings[stem].extend((article, count))
            for key in names.keys(title):
                self._on[key].append(article)
        self._damping = _K1 * (1 - _B + _B * lengths / max(1, lengths.mean()))

    def rank(self, text: str, top: int) -> list[str]:
        """Articles on one disease take one place."""
        scores = self._scores(_query(text))
        ranked: list[str] = []
        for article in np.argsort(-scores, kind="stable"):
            if len(ranked) == top or not scores[article]:
                break
            if not self._names.among(self.titles[article], ranked):
                ranked.append(self.titles[article])
        return ranked

    def choose(self, text: str, options: Sequence[str]) -> list[str]:
        """Best first. An option scores as its own best article, or else as the best hit for its name."""
        scores = self._scores(_query(text))

        def score(option: str) -> float:
            if own := [article for key in self._names.keys(option) for article in self._on.get(key, ())]:
                return float(scores[own].max())
            by_name = self._scores(stems_of(option))
            return float(scores[by_name.argmax()]) if by_name.any() else 0

        return sorted(options, key=score, reverse=True)

    def _scores(self, stems: Iterable[str]) -> Array:
        scores = np.zeros(len(self.titles))
        for stem in sorted(self._postings.keys() & stems):
            articles, counts = np.array(self._postings[stem]).reshape(-1, 2).T
            rarity = math.log(1 + (len(scores) - len(articles) + 0.5) / (len(articles) + 0.5))
            scores[articles] += rarity * counts / (counts + self._damping[articles])
        return scores


def _query(text: str) -> list[str]:
    """Numbers, units and words such as "she" are rare in reference texts, so BM25 would overrate them."""
    words = (word for word in re.findall(r"[^\W_]+", text.lower()) if word.isalpha() and len(word) > 2)
    return stems_of(" ".join(word for word in words if word not in _FUNCTION_WORDS))
