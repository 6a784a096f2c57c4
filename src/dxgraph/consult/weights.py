"""The weights that turn features into scores. `benchmarks/tune_diagnosis.py` writes them."""

import functools
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import numpy as np

from dxgraph.consult.arrays import Floats

WEIGHTS_FILE = Path(__file__).parent / "data" / "weights.toml"

Phase = Literal["differential", "contrast"]


@functools.cache
def weights(phase: Phase) -> dict[str, float]:
    return dict(tomllib.loads(WEIGHTS_FILE.read_text("utf-8"))[phase])


def weighed(features: Mapping[str, Floats], by: Mapping[str, float]) -> Floats:
    return np.asarray(np.sum([by[name] * values for name, values in features.items()], axis=0))
