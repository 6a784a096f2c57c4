"""What a column holds, to judge by its cells."""

import re
from collections.abc import Iterable

from dxgraph.ingest.triples.cleaning import cleaned, curie_of
from dxgraph.ingest.triples.grid import Grid
from dxgraph.ingest.triples.words import HAS_HAN, entries, look, meaning_of

_SAMPLE = 400
_LEAST = {"department": 0.5, "disease": 0.25, "symptom": 0.25}
_BETWEEN = re.compile(r"""[|;；,，、'"\[\]]""")
_PREFIXES = {"DOID": "disease", "MONDO": "disease", "OMIM": "disease", "HP": "symptom", "SYMP": "symptom"}


def kind_of(grid: Grid, *columns: int) -> str:
    """Whether the cells clearly look like those of a "disease", "symptom" or "department" column."""
    found = shares(grid.texts(*columns))
    (best, most), (_, next_most), _ = sorted(found.items(), key=lambda item: -item[1])
    return best if most >= _LEAST[best] and most >= 2 * next_most else ""


def shares(texts: Iterable[str]) -> dict[str, float]:
    names = [name for text in sample(texts) for name in _names(text)]
    kinds = list(map(_kind, names))
    return {kind: kinds.count(kind) / max(len(names), 1) for kind in _LEAST}


def sample(texts: Iterable[str]) -> list[str]:
    """The same whatever the order of rows."""
    distinct = sorted(set(texts))
    return distinct[:: 1 + len(distinct) // _SAMPLE]


def holds_flags(grid: Grid, column: int) -> bool:
    flags = entries("cells", "yes") | entries("cells", "no")
    return all(text.strip().casefold() in flags for text in set(grid.texts(column)))


def holds_words(grid: Grid, column: int) -> bool:
    texts = sample(grid.texts(column))
    return 2 * sum(any(map(str.isalpha, text)) for text in texts) > len(texts)


def holds_curies(grid: Grid, column: int) -> bool:
    texts = sample(grid.texts(column))
    return 2 * sum(bool(curie_of(text)) for text in texts) > len(texts)


def lists_diseases(grid: Grid, column: int) -> bool:
    """True of "肺炎、哮喘", and not of "胃、十二指肠溃疡" or "diabetes, type 2"."""
    cells = [_names(text) for text in sample(grid.texts(column))]
    named = [sum(_kind(name) == "disease" and not name.startswith("type") for name in cell) for cell in cells]
    return 3 * sum(count > 1 for count in named) > len(cells)


def holds_relations(grid: Grid, column: int) -> bool:
    meanings = [meaning_of(text) for text in grid.texts(column)]
    return 5 * sum(meaning in ("symptom", "department") for meaning in meanings) > len(meanings)


def _names(text: str) -> list[str]:
    parts = _BETWEEN.split(text[:1_000])
    parts = [word for part in parts for word in (part.split() if HAS_HAN.search(part) else [part])]
    return [name for part in parts if part.strip() and (name := cleaned(part).name)]


def _kind(name: str) -> str:
    if curie_of(name):
        return _PREFIXES.get(name.partition(":")[0], "")
    # The first that fits, as "pain medicine" and "痛风" are no symptoms.
    return next((kind for kind in _LEAST if look(kind).search(name)), "")
