"""Makes requests from the prompts in `data/`. Each opens with fixed text and examples."""

import functools
import re
import tomllib
from importlib import resources
from typing import Any

from dxgraph.schema.ids import digest
from dxgraph.schema.settings import Role

Messages = tuple[tuple[str, str], ...]

# Servers turn "<|im_end|>", "</s>" and "[INST]" into the tokens that end a turn.
_TURN_MARK = re.compile(r"<(?=[|｜/A-Za-z])|\[(?=/?[A-Z_]*(?:INST|PROMPT|TOOL))")
_GAP = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def as_data(text: str) -> str:
    """On one line and with no chat markup, so that it cannot pass for another field or turn."""
    return _TURN_MARK.sub("(", _GAP.sub(" ", text)).strip()


@functools.cache
def _prompts(role: Role) -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / "data" / f"{role}.toml").read_text("utf-8"))


@functools.cache
def prompt_version(role: Role) -> str:
    return digest(_prompts(role))[:8]


@functools.cache
def _opening(role: Role, task: str) -> Messages:
    """Tasks with one system message share their examples."""
    prompts = _prompts(role)
    system = prompts[task]["system"]
    turns = [("system", system)]
    for example in prompts.get("examples", ()):
        if (own := prompts[example["task"]])["system"] == system:
            turns += [("user", own["user"].format_map(example)), ("assistant", example["reply"])]
    return tuple(turns)


def messages(role: Role, task: str, **fields: str) -> Messages:
    """The fields have been through `as_data`."""
    return (*_opening(role, task), ("user", _prompts(role)[task]["user"].format_map(fields)))


def wording(role: Role, table: str, name: str) -> str:
    return str(_prompts(role)[table][name])
