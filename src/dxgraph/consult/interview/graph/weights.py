"""The interviewer's weights. `benchmarks/tune_interview.py` fits the last two sections."""

import functools
import tomllib
from pathlib import Path

WEIGHTS_FILE = Path(__file__).parent / "data" / "weights.toml"


@functools.cache
def weights(section: str) -> dict[str, float]:
    return dict(tomllib.loads(WEIGHTS_FILE.read_text("utf-8"))[section])
