"""Findings and diseases with their links, whether those are units or rows of tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from dxgraph.consult.arrays import Floats, Numbers
from dxgraph.language.complaints.glossary import glossary
from dxgraph.language.complaints.meaning import Meaning
from dxgraph.schema.results import Concept, Relation


@dataclass(frozen=True)
class Network:
    """`ids` to `ancestors` are of findings, and `finding` to `records` of links, in order of disease.

    `described` gives a link's finding, relation, disease and status, in Chinese or not.
    """

    made_of: Literal["units", "symptoms"]
    ids: Sequence[str]
    number: Mapping[str, int]
    names: Sequence[Sequence[str]]
    meanings: Sequence[Meaning]
    ancestors: Sequence[Sequence[int]]
    finding: Numbers
    disease: Numbers
    strength: Floats
    is_symptom: NDArray[np.bool_]
    records: Numbers
    disease_ids: Sequence[str]
    prior: Floats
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
