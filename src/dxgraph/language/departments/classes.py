"""Finds a disease's departments from its place in the vocabulary, and from its name."""

import functools
from collections.abc import Iterator

from dxgraph.language.departments.clues import FAIR, STRONG, Clue
from dxgraph.language.departments.disease_words import NO_DEPARTMENT, Pointer, class_of, named_by
from dxgraph.language.departments.tree import GENETICS
from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.tokens import name_words

_LONGEST_NAME = 14


class Classifier:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._meant = functools.cache(self._class_pointers)

    def clues(self, disease: Concept) -> list[Clue]:
        named = named_by(disease.name)
        classes = self._most_specific(disease)
        organs = {one.specialty for one in (*named, *(one for _, one in classes)) if one.is_organ}
        clues = [Clue(one.specialty, one.weight, "name", one.words) for one in named]
        for id, one in classes:
            # Vocabularies, and HPO above all, file a disease under every organ that it touches.
            is_one_of_many = len(organs | {one.specialty}) > 1 and (one.is_organ or one.specialty == GENETICS)
            weight = min(one.weight, FAIR if is_one_of_many or id.startswith("HP:") else STRONG)
            clues.append(Clue(one.specialty, weight, "vocabulary", self._lexicon.concepts[id].name))
        return clues

    def inside(self, name: str) -> Iterator[Concept]:
        """The other diseases whose names are a part of this one, the longest and last first."""
        words = name_words(name)[:_LONGEST_NAME]
        for size in range(len(words) - 1, 0, -1):
            for first in range(len(words) - size, -1, -1):
                concept = self._lexicon.lookup(words[first : first + size], in_order=True)
                if concept and concept.is_diagnosis:
                    yield concept

    def _most_specific(self, disease: Concept) -> list[tuple[str, Pointer]]:
        """The classes above it that have a department, less those that a lower one overrules."""
        above = [id for id in sorted(self._lexicon.ancestors(disease.id)) if self._meant(id)]
        return [
            (id, pointer)
            for id in above
            for pointer in self._meant(id)
            if pointer.specialty != NO_DEPARTMENT
            and not any(
                id in self._lexicon.ancestors(lower) and self._outranks(lower, pointer) for lower in above
            )
        ]

    def _class_pointers(self, id: str) -> list[Pointer]:
        return class_of(self._lexicon.concepts[id].name)

    def _outranks(self, lower: str, pointer: Pointer) -> bool:
        """A lower class's organ replaces a higher one's, but "lung cancer" leaves "cancer" its oncology."""
        own = self._meant(lower)
        if pointer.is_organ:
            return any(one.is_organ for one in own)
        return any(one.specialty == pointer.specialty for one in own)
