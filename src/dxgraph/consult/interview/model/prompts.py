"""The prompts in `data/`, and the parts of the schemas that hold replies to them."""

import functools
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Schema = dict[str, Any]


@functools.cache
def prompts(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text("utf-8"))


def object_of(**properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def one_of(values: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(values)}
