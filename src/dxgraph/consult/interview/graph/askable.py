"""Which findings are fit to ask about, and of whom."""

from collections.abc import Sequence

import numpy as np

from dxgraph.consult.arrays import Floats
from dxgraph.consult.interview.graph.network import Network
from dxgraph.language.complaints.meaning import Meaning
from dxgraph.language.vocabulary import built_in_names

_NEVER = ("male sex", "female sex", "older age", "family history")


def is_plain(meaning: Meaning) -> bool:
    """Made of everyday notions alone, and no disease."""
    return bool(meaning.signs) and meaning.is_only_a_symptom


def askable_in_english(network: Network) -> list[int]:
    links = np.bincount(network.finding, minlength=len(network.ids))
    own = built_in_names()
    return [
        at
        for at, (id, names, meaning) in enumerate(
            zip(network.ids, network.names, network.meanings, strict=True)
        )
        if names[0] not in _NEVER
        and (names[0] in own or (is_plain(meaning) and (links[at] > 4 or not id.startswith("DX:"))))
    ]


def traits_of(network: Network, findings: Sequence[int]) -> dict[str, Floats]:
    diseases = set(network.disease_ids)
    return {
        "plain": np.array([is_plain(network.meanings[one]) for one in findings], float),
        "disease": np.array([network.ids[one] in diseases for one in findings], float),
    }
