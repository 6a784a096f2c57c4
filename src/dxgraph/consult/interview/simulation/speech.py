"""The simulated patient's lines and word lists."""

import functools
import re
import tomllib
from pathlib import Path
from typing import Any


@functools.cache
def data(file: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / f"{file}.toml").read_text("utf-8"))


def lines(name: str, in_chinese: bool) -> list[str]:
    """The ways to say one thing."""
    return list(data("speech")["chinese" if in_chinese else "english"][name])


@functools.cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(data("speech")["patterns"][name], re.IGNORECASE)
