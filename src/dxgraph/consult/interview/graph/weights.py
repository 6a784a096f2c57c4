"""The interviewer's weights. `benchmarks/tune_interview.py` fits those of `ease` and `readiness`."""

import functools
import tomllib
from pathlib import Path
from typing import Literal

WEIGHTS_FILE = Path(__file__).parent / "data" / "weights.toml"


@functools.cache
def weights(section: Literal["evidence", "detail", "ease", "readiness"]) -> dict[str, float]:
    return dict(tomllib.loads(WEIGHTS_FILE.read_text("utf-8"))[section])
