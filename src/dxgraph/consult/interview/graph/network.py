"""Findings and diseases with their links, whether those are units or rows of tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dxgraph.consult.arrays import Floats, Numbers
from dxgraph.language.complaints.glossary import glossary
from dxgraph.language.complaints.meaning import Meaning
from dxgraph.schema.results import Concept, Relation


@dataclass(frozen=True)
class Network:
    """The first four have a value for each finding, and the arrays after them one for each link.

    Links are in order of disease. `concepts` gives a link's two ends, in Chinese if that is asked for.
    """

    ids: Sequence[str]
    number: Mapping[str, int]
    names: Sequence[Sequence[str]]
    meanings: Sequence[Meaning]
    ancestors: Sequence[Sequence[int]]
    finding: Numbers
    disease: Numbers
    strength: Floats
    is_symptom: NDArray[np.bool_]
    disease_ids: Sequence[str]
    described: Callable[[int, bool], tuple[Concept, Relation, Concept, str]]

    def links_of(self, disease: int) -> Numbers:
        return np.arange(*np.searchsorted(self.disease, [disease, disease + 1]))


def asked_by(meaning: Meaning) -> frozenset[str]:
    """The notions that a finding must have to be a form of this one."""
    return meaning.core | meaning.settings if meaning.core else frozenset()


def granted_by(meaning: Meaning) -> frozenset[str]:
    """Its notions, and the parts that hold its own: a pain in the knee is a pain in the leg."""
    wholes = glossary().wholes
    return meaning.core.union(meaning.settings, *(wholes[part] for part in meaning.parts))
