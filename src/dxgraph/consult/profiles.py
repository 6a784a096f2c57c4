"""The words of each disease: those of its findings, and of the passages that its units cite."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from dxgraph.consult.arrays import Floats, Matrix, matrix, rarity, saturated
from dxgraph.consult.atlas import Atlas
from dxgraph.consult.case import Clue
from dxgraph.consult.terms import Terms
from dxgraph.language.sections import reference_section

_BY_SECTION = {"symptoms": 2.0, "tests": 1.0, "differential": 0.2, "complications": 0.5}
_OTHER_SECTION = 0.8
_OF_A_FINDING = 0.5
_HALF, _BY_LENGTH = 1.3, 0.8
# What a term is worth if texts never have it in a finding's name, against 1 if they always do.
_IF_NEVER_A_FINDING = 0.6
# One word is a finding only if it is as rare as one that a disease in a hundred has.
_RARE_WORD = 4.6


class Profiles:
    """`counts` and `weights` have a row for a disease and a column for a term."""

    def __init__(self, atlas: Atlas, terms: Terms, passages: Matrix, findings: Matrix) -> None:
        self._terms = terms
        by_finding = matrix(atlas.disease, atlas.finding, 1, (len(atlas.diseases), len(atlas.findings)))
        self.counts = sparse.csc_array(_shares(atlas) @ passages + _OF_A_FINDING * (by_finding @ findings))
        self.lengths: Floats = self.counts.sum(axis=1)
        holders = np.diff(self.counts.indptr)
        self.rarity = rarity(holders, len(atlas.diseases))
        self.rarest = float(rarity(np.ones(1, holders.dtype), len(atlas.diseases))[0])
        lengths = self.lengths[self.counts.indices] / (self.lengths.mean() or 1)
        self.weights = self.counts.copy()
        in_findings = (findings > 0).T @ by_finding.sum(axis=0) / ((passages > 0).sum(axis=0) + 2)
        worth = np.interp(np.sqrt(in_findings), [0, 1], [_IF_NEVER_A_FINDING, 1])
        self.weights.data = np.repeat(self.rarity * worth, holders) * saturated(
            self.counts.data, lengths, half=_HALF, by_length=_BY_LENGTH
        )

    def is_telling(self, terms: Sequence[str]) -> bool:
        """False of a lone everyday word, which a list in some text has made a finding."""
        return len(terms) > 1 or self.rarity_of(terms) >= min(_RARE_WORD, self.rarest)

    def rarity_of(self, terms: Iterable[str]) -> float:
        return float(self.rarity[sorted(self._terms.known(terms))].sum())

    def query(self, clues: list[Clue]) -> dict[int, float]:
        """A term counts once, however often the case has it."""
        by_weight = sorted(clues, key=lambda clue: clue.weight)
        return {term: clue.weight for clue in by_weight for term in self._terms.known(clue.terms)}

    def points(self, query: dict[int, float]) -> Matrix:
        """A row for a disease, and a column for each term of the query."""
        return sparse.csr_array(self.weights[:, list(query)].multiply(np.array([*query.values()])))


def _shares(atlas: Atlas) -> Matrix:
    """How far each passage is about each disease, by the share of its citations that the disease has."""
    shape = len(atlas.diseases), len(atlas.passages)
    cites = matrix(atlas.disease[atlas.citing], atlas.cited, 1, shape)
    sections = (reference_section(heading or "") for heading in atlas.passages["section"].to_pylist())
    by_section = np.array([_BY_SECTION.get(section, _OTHER_SECTION) for section in sections], np.float32)
    cites.data = np.sqrt(cites.data / cites.sum(axis=0)[cites.indices]) * by_section[cites.indices]
    return cites
