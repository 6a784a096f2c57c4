"""The wordings in `data/templates.toml`."""

import functools
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any


@functools.cache
def templates() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / "templates.toml").read_text("utf-8"))


def listing(names: Sequence[str], language: str = "en") -> str:
    lines = templates()[language]
    return str(lines["and"].join(filter(None, (lines["comma"].join(names[:-1]), names[-1]))))
