"""The words of each disease: those of its findings, and of the passages that its units cite."""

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
_HALF, _BY_LENGTH = 1.5, 0.6


class Profiles:
    """`counts` and `weights` have a row for a disease and a column for a term."""

    def __init__(self, atlas: Atlas, terms: Terms, passages: Matrix, findings: Matrix) -> None:
        self._terms = terms
        by_finding = matrix(atlas.disease, atlas.finding, 1, (len(atlas.diseases), len(atlas.findings)))
        self.counts = sparse.csc_array(_shares(atlas) @ passages + _OF_A_FINDING * (by_finding @ findings))
        self.lengths: Floats = self.counts.sum(axis=1)
        holders = np.diff(self.counts.indptr)
        self.rarity = rarity(holders, len(atlas.diseases))
        lengths = self.lengths[self.counts.indices] / (self.lengths.mean() or 1)
        self.weights = self.counts.copy()
        self.weights.data = np.repeat(self.rarity, holders) * saturated(
            self.counts.data, lengths, half=_HALF, by_length=_BY_LENGTH
        )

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
