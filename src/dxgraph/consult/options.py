"""Finds the diseases that an option, such as "Acute gout (podagra)", may mean."""

import re

from dxgraph.consult.atlas import Atlas
from dxgraph.consult.kinship import core_of
from dxgraph.language.records import RecordReader

_ASIDE = re.compile(r"\([^()]*\)")


class OptionLinker:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas, self._reader = atlas, RecordReader(atlas.lexicon)
        self._by_core: dict[frozenset[str], list[int]] = {}
        for disease, names in enumerate(atlas.diseases.names):
            self._by_core.setdefault(core_of(names[0]), []).append(disease)

    def diseases(self, option: str) -> list[int]:
        """By its id or name, or else the last disease that it mentions."""
        number = self._atlas.diseases.number
        if named := [number[option]] if option in number else self.by_name(option):
            return named
        return [number[one.id] for one in self._reader.diagnoses([], [option]) if one.id in number][-1:]

    def by_name(self, name: str) -> list[int]:
        """The disease with that name or synonym, and its near-synonyms."""
        number, name = self._atlas.diseases.number, _ASIDE.sub(" ", name)
        named = self._atlas.lexicon.link(name)
        itself = [number[named.id]] if named and named.id in number else []
        return list(dict.fromkeys([*itself, *self._by_core.get(core_of(name), [])]))
