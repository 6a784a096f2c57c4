"""Finds a vocabulary's names in a text, longest first."""

import re
from collections.abc import Iterator, Sequence

import pyarrow as pa

_WORD = re.compile(r"[^\W_]+")


class Lookup:
    """Case and punctuation do not count, but an abbreviation must be in capitals, or "as" would be one."""

    def __init__(self, vocabularies: Sequence[pa.Table]) -> None:
        terms = [term for table in vocabularies for term in table.to_pylist()]
        labels = [(term["name"], term["id"]) for term in terms]
        labels += [(synonym, term["id"]) for term in terms for synonym in term["synonyms"]]
        self._ids: dict[tuple[str, ...], str] = {}
        for label, id in labels:
            self._ids.setdefault(tuple(_WORD.findall(label if label.isupper() else label.lower())), id)
        self._longest = max(map(len, self._ids))

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Starts, ends and ids, left to right and without overlaps."""
        words = list(_WORD.finditer(text))
        written, lower = tuple(word[0] for word in words), tuple(word[0].lower() for word in words)
        first = 0
        while first < len(words):
            for last in range(min(len(words), first + self._longest), first, -1):
                if id := self._ids.get(lower[first:last]) or self._ids.get(written[first:last]):
                    yield words[first].start(), words[last - 1].end(), id
                    break
            first = last
