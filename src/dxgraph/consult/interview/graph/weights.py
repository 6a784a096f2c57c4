"""The interviewer's weights. `benchmarks/tune_interview.py` fits those of `ease`."""

import functools
import tomllib
from pathlib import Path
from typing import Literal

WEIGHTS_FILE = Path(__file__).parent / "data" / "weights.toml"


@functools.cache
def weights(section: Literal["ease", "choice"]) -> dict[str, float]:
    return dict(tomllib.loads(WEIGHTS_FILE.read_text("utf-8"))[section])
