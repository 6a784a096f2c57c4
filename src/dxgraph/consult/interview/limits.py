"""Which findings and diseases a patient's age or sex rules out, by their names."""

import functools
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dxgraph.schema.visits import Visit


class Limits:
    def __init__(self, names: Sequence[str]) -> None:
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
