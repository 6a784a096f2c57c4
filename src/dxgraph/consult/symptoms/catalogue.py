"""A graph's diseases and symptoms, numbered, with the meaning of each name."""

from collections.abc import Iterable

import numpy as np

from dxgraph.consult.arrays import Floats
from dxgraph.language.chinese import is_chinese
from dxgraph.language.complaints.glossary import Dictionary
from dxgraph.language.complaints.likeness import Likeness
from dxgraph.language.complaints.meaning import Meaning, meaning_of
from dxgraph.schema.triples import TripleTables

_LONGEST_NAME = 80
_STRENGTH = {"validated": 1.0, "imported": 0.9, "unconfirmed": 0.5}
_USUAL_SYMPTOMS = 15


class Concepts:
    """In the order of their ids. `shown` has an English and a Chinese name for each, or else its only one."""

    def __init__(self, ids: Iterable[str], spellings: dict[str, list[str]]) -> None:
        self.ids = sorted(set(ids))
        self.number = {id: number for number, id in enumerate(self.ids)}
        self.names = [spellings.get(id) or [id] for id in self.ids]
        self.shown = [(own[0], next(filter(is_chinese, own), own[0])) for own in self.names]
        meanings = [
            dict.fromkeys(meaning_of(name[:_LONGEST_NAME]) for name in dict.fromkeys((*shown[::-1], *own)))
            for shown, own in zip(self.shown, self.names, strict=True)
        ]
        self.meanings = [next(iter(own)) for own in meanings]
        self._owners = np.array([number for number, own in enumerate(meanings) for _ in own], int)
        self._likeness = Likeness([meaning for own in meanings for meaning in own])

    def __len__(self) -> int:
        return len(self.ids)

    def like(self, phrase: Meaning) -> Floats:
        """For each concept, the likeness of its nearest name."""
        names, likeness = self._likeness.to(phrase)
        best = np.zeros(len(self))
        np.maximum.at(best, self._owners[names], likeness)
        return best


class Catalogue:
    """`links` are `SYMPTOM_LINKS` by disease. `finding`, `disease`, `strength` and `rows` go with them.

    `names` gives a disease's number, or -1 for the name of a mere symptom.
    """

    def __init__(self, tables: TripleTables) -> None:
        spellings: dict[str, list[str]] = {}
        for row in tables.concepts.sort_by([("id", "ascending"), ("label", "ascending")]).to_pylist():
            own = [*spellings.get(row["id"], ()), row["name"], *(row["synonyms"] or ())]
            spellings[row["id"]] = list(dict.fromkeys(own))
        self.links = tables.symptoms.sort_by([("disease", "ascending"), ("finding", "ascending")])
        findings, diseases = (self.links[column].to_pylist() for column in ("finding", "disease"))
        self.findings = Concepts(findings, spellings)
        self.diseases = Concepts([*diseases, *tables.treated_in["disease"].to_pylist()], spellings)
        self.finding = np.array([self.findings.number[id] for id in findings], int)
        self.disease = np.array([self.diseases.number[id] for id in diseases], int)
        self.starts = np.searchsorted(self.disease, np.arange(len(self.diseases) + 1))
        self.rows = list(
            zip(*(self.links[c].to_pylist() for c in ("status", "unit", "confidence", "tables")), strict=True)
        )
        strength = np.array(
            [_STRENGTH[status] + 0.1 * (len(files or ()) > 1) for status, _, _, files in self.rows]
        )
        # One symptom among hundreds says less of a disease than one among ten.
        crowding = np.maximum(np.diff(self.starts) / _USUAL_SYMPTOMS, 1) ** 0.3
        self.strength = np.minimum(strength, 1) / crowding[self.disease]
        self.names = self._dictionary()

    def _dictionary(self) -> Dictionary[int]:
        names: Dictionary[int] = Dictionary()
        # A disease's own name comes before another's alias, and of two that share one the better known.
        order = np.argsort(-np.diff(self.starts), kind="stable").tolist()
        every = [
            *((name, number) for number in order for name in self.diseases.shown[number]),
            *((name, number) for number in order for name in self.diseases.names[number]),
            *((name, -1) for own in self.findings.names for name in own),
        ]
        for name, number in dict.fromkeys(every):
            if _is_telling(name):
                names.add(name, number)
        return names


def _is_telling(name: str) -> bool:
    """Not an abbreviation, which in lower case may be any word."""
    return len(name) <= _LONGEST_NAME and not (name.isascii() and (len(name) < 4 or name.isupper()))
