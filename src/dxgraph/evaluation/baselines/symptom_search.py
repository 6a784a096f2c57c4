"""Diagnoses by BM25 over tables: the case is the query, and a disease's symptoms are its document."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc
from sklearn.feature_extraction.text import CountVectorizer

from dxgraph.consult.arrays import rarity, saturated
from dxgraph.evaluation.baselines.corpus import stems_of
from dxgraph.evaluation.disease_names import folded
from dxgraph.evaluation.intervals import Array
from dxgraph.language.chinese import is_chinese
from dxgraph.schema.triples import TripleTables

BM25_OF_TABLES = "BM25 over the tables' symptoms"

_K1, _B = 1.2, 0.75
_CHINESE = re.compile("[\u3400-\u9fff]+")


class SymptomSearch:
    """Names are in Chinese where `chinese` is set and a table has them so."""

    def __init__(self, tables: TripleTables, *, chinese: bool) -> None:
        names = {
            row["id"]: next(filter(is_chinese, [row["name"], *row["synonyms"]] * chinese), row["name"])
            for row in tables.concepts.select(["id", "name", "synonyms"]).to_pylist()
        }
        symptoms: dict[str, list[str]] = defaultdict(list)
        links = tables.symptoms.filter(pc.list_value_length(pc.field("tables")) > 0)
        for link in links.select(["finding", "disease"]).to_pylist():
            symptoms[names[link["disease"]]].append(names[link["finding"]])
        self.titles = sorted(symptoms)
        self._number = {folded(title): number for number, title in enumerate(self.titles)}
        self._counter = CountVectorizer(analyzer=_terms, dtype=np.float64)
        counts = self._counter.fit_transform(" ".join(symptoms[title]) for title in self.titles).tocoo()
        lengths = np.bincount(counts.row, counts.data)
        weights = saturated(counts.data, lengths[counts.row] / lengths.mean(), half=_K1, by_length=_B)
        counts.data = weights * rarity(np.bincount(counts.col), len(self.titles))[counts.col]
        self._weights = counts.tocsc()

    def rank(self, text: str, top: int) -> list[str]:
        scores = self._scores(text)
        return [self.titles[number] for number in np.argsort(-scores, kind="stable")[:top] if scores[number]]

    def choose(self, text: str, options: Sequence[str]) -> list[str]:
        """Best first. An option that no table has scores nothing."""
        scores = np.append(self._scores(text), 0)
        return sorted(options, key=lambda option: -scores[self._number.get(folded(option), -1)])

    def _scores(self, text: str) -> Array:
        return np.asarray(self._weights[:, self._counter.transform([text]).indices].sum(axis=1)).ravel()


def _terms(text: str) -> list[str]:
    """Stems, and pairs of Chinese characters."""
    pairs = [run[at : at + 2] for run in _CHINESE.findall(text) for at in range(max(len(run) - 1, 1))]
    return [*pairs, *stems_of(_CHINESE.sub(" ", text))] or [""]
