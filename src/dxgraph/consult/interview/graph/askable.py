"""Which findings are fit to ask about, and of whom."""

import functools
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dxgraph.consult.arrays import Floats
from dxgraph.consult.interview.graph.network import Network
from dxgraph.language.complaints.meaning import Meaning
from dxgraph.language.vocabulary import built_in_names
from dxgraph.schema.visits import Visit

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


class Limits:
    def __init__(self, names: Sequence[str], meanings: Sequence[Meaning]) -> None:
        self._count = len(names)
        self._under = [
            (limit, np.array([bool(pattern.search(name)) for name in names], bool))
            for limit, pattern in _limits()
        ]

    def impossible(self, patient: Visit) -> NDArray[np.bool_]:
        barred = np.zeros(self._count, bool)
        for limit, under in self._under:
            youngest, oldest = limit.get("ages", (0, np.inf))
            is_other_sex = patient.sex and limit.get("sex", patient.sex) != patient.sex
            if is_other_sex or (patient.age is not None and not youngest <= patient.age <= oldest):
                barred |= under
        return barred


@functools.cache
def _limits() -> list[tuple[dict[str, Any], re.Pattern[str]]]:
    limits = tomllib.loads((Path(__file__).parent / "data" / "limits.toml").read_text("utf-8"))["limit"]
    return [(limit, re.compile(f"(?i)(?<![a-z])(?:{limit['words']})")) for limit in limits]
