"""Finds a disease's departments from its place in the vocabulary, and from its name."""

import functools
from collections.abc import Iterator

from dxgraph.language.departments.clues import FAIR, STRONG, Clue
from dxgraph.language.departments.disease_words import Pointer, class_of, named_by
from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.tokens import name_words

_LONGEST_NAME = 14


class Classifier:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._meant = functools.cache(self._class_pointers)

    def by_class(self, disease: Concept) -> list[Clue]:
        """From the most specific classes above it that have a department."""
        above = [id for id in sorted(self._lexicon.ancestors(disease.id)) if self._meant(id)]
        outranked = {
            (higher, pointer.specialty)
            for id in above
            for higher in self._lexicon.ancestors(id)
            for pointer in self._meant(higher)
            if self._outranks(id, pointer)
        }
        return [
            Clue(pointer.specialty, self._weight(id, pointer), "vocabulary", self._lexicon.concepts[id].name)
            for id in above
            for pointer in self._meant(id)
            if (id, pointer.specialty) not in outranked
        ]

    def by_name(self, disease: Concept) -> list[Clue]:
        return [Clue(one.specialty, one.weight, "name", one.words) for one in named_by(disease.name)]

    def inside(self, name: str) -> Iterator[Concept]:
        """The other diseases whose names are a part of this one, the longest and last first."""
        words = name_words(name)[:_LONGEST_NAME]
        for size in range(len(words) - 1, 0, -1):
            for first in range(len(words) - size, -1, -1):
                concept = self._lexicon.lookup(words[first : first + size], in_order=True)
                if concept and concept.is_diagnosis:
                    yield concept

    def _class_pointers(self, id: str) -> list[Pointer]:
        return class_of(self._lexicon.concepts[id].name)

    def _outranks(self, lower: str, pointer: Pointer) -> bool:
        """A lower class's organ replaces a higher one's, but "lung cancer" leaves "cancer" its oncology."""
        own = self._meant(lower)
        if pointer.is_organ:
            return any(one.is_organ for one in own)
        return any(one.specialty == pointer.specialty for one in own)

    @staticmethod
    def _weight(id: str, pointer: Pointer) -> int:
        """HPO files a disease under every organ that it touches."""
        return min(pointer.weight, FAIR if id.startswith("HP:") else STRONG)
