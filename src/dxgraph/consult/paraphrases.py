"""Finds findings whose words a clause has in another order or apart: "her urine has turned red"."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from dxgraph.consult.arrays import Matrix
from dxgraph.consult.atlas import Concepts
from dxgraph.consult.case import Clue
from dxgraph.consult.terms import Terms
from dxgraph.language.tokens import name_words

_LONGEST = 60  # characters from a paraphrase's first word to its last
_MOST_CLUES = 4


class Paraphrases:
    def __init__(self, findings: Concepts, terms: Terms, names: Matrix) -> None:
        """`names` has the terms of all the findings' names and synonyms, in their order."""
        self._terms = terms
        self._names = [name for own in findings.names for name in own]
        self._finding = np.repeat(np.arange(len(findings)), [len(own) for own in findings.names])
        self._sizes = np.diff(names.indptr)
        self._holders = sparse.csc_array(names)

    def within(self, clause: list[Clue]) -> Iterator[tuple[int, Clue]]:
        """Each finding, with one clue that spans those that make it up."""
        seen: set[int] = set()
        for first in range(len(clause) - 1):
            terms: dict[str, None] = dict.fromkeys(clause[first].terms)
            for last in clause[first + 1 : first + _MOST_CLUES]:
                if last.end - clause[first].start > _LONGEST:
                    break
                terms |= dict.fromkeys(last.terms)
                for name in self._named_by(list(terms), clause[first], last):
                    if (finding := int(self._finding[name])) not in seen:
                        seen.add(finding)
                        yield finding, Clue(clause[first].start, last.end, (), ())

    def _named_by(self, terms: list[str], first: Clue, last: Clue) -> list[int]:
        """Names that have no other word than these, and need both ends."""
        held = self._names_with(terms)
        names, counts = np.unique(held, return_counts=True)
        names = names[counts == self._sizes[names]]
        for own, other in ((first, last), (last, first)):
            names = names[
                np.isin(names, self._names_with([one for one in own.terms if one not in other.terms]))
            ]
        return [name for name in names.tolist() if self._is_whole(name)]

    def _names_with(self, terms: list[str]) -> np.ndarray[tuple[int], np.dtype[np.int32]]:
        starts, names = self._holders.indptr, self._holders.indices
        parts = [names[starts[term] : starts[term + 1]] for term in self._terms.known(terms)]
        return np.concatenate([np.empty(0, np.int32), *parts])

    def _is_whole(self, name: int) -> bool:
        """False if it has a word that is no term, as "high blood pressure" and "pain without swelling" do."""
        return bool(sum(bool(word.stems) for word in name_words(self._names[name])) == self._sizes[name])
