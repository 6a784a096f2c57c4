"""Decides whether two names are of one disease. It is kept apart from the linking that it judges."""

import re
from collections import defaultdict
from collections.abc import Iterable

import pyarrow as pa

_IGNORED = re.compile(
    r"""
      \( [^)] [^)]+ \)  # an aside, but not the "(a)" of lipoprotein(a)
    | ['’]s \b
    """,
    re.VERBOSE,
)


def folded(name: str) -> str:
    """Without case, punctuation, asides, possessives, plurals and British vowels."""
    plain = _IGNORED.sub("", name.lower())
    for vowels in ("ae", "oe"):
        plain = plain.replace(vowels, "e")
    return " ".join(map(_singular, "".join(char if char.isalnum() else " " for char in plain).split()))


def _singular(word: str) -> str:
    is_plural = len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is"))
    return word[:-1] if is_plural else word


class DiseaseNames:
    """Names match if they fold alike, or are names or exact synonyms of one Disease Ontology term."""

    def __init__(self, vocabularies: Iterable[pa.Table]) -> None:
        self._terms: dict[str, set[str]] = defaultdict(set)
        for table in vocabularies:
            for term in table.select(["id", "name", "synonyms"]).to_pylist():
                if term["id"].startswith("DOID:"):
                    for name in (term["name"], *term["synonyms"]):
                        self._terms[folded(name)].add(term["id"])

    @property
    def has_synonyms(self) -> bool:
        return bool(self._terms)

    def keys(self, *names: str) -> set[str]:
        """Two names match if they share a key."""
        return {key for name in map(folded, names) for key in (name, *self._terms.get(name, ()))}

    def among(self, name: str, others: Iterable[str]) -> bool:
        return not self.keys(name).isdisjoint(self.keys(*others))
