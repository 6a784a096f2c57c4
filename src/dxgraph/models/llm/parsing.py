"""Reads a model's output. What is not clearly an answer is never taken for one."""

import json
import math
import re
from collections.abc import Iterable
from typing import Any

from jsonschema import Draft202012Validator

from dxgraph.models.llm.exchange import Fault

_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
_SIZE_LIMITS = ("maxLength", "maxItems")
_MAX_DEPTH = 16
# Below this, the model would rather begin with another word, and yes against no says little.
_LEAST_SHARE = 0.5
_ROUNDING = 0.01


def parsed(text: str, schema: dict[str, Any]) -> dict[str, Any] | Fault:
    """Size limits are not checked: they only steer decoding, and not every server knows them."""
    text = _without_thoughts(text)
    fenced = _FENCED.fullmatch(text)
    try:
        value = json.loads(fenced[1] if fenced else text, object_pairs_hook=_unambiguous)
    except (ValueError, RecursionError):
        return Fault.MALFORMED
    fits = Draft202012Validator(without_size_limits(schema)).is_valid
    return value if isinstance(value, dict) and _is_storable(value, 0) and fits(value) else Fault.MALFORMED


def chance_of_yes(logprobs: Iterable[tuple[str, float]]) -> float | None:
    """From the likeliest first tokens. None if these are no distribution, or mostly other words."""
    pairs = list(logprobs)
    if not is_distribution(pairs):
        return None
    chances = [(token.strip().lower(), math.exp(logprob)) for token, logprob in pairs]
    yes, no = (sum(chance for token, chance in chances if token == word) for word in ("yes", "no"))
    return yes / (yes + no) if yes + no >= _LEAST_SHARE else None


def is_distribution(logprobs: list[tuple[str, float]]) -> bool:
    return (
        all(logprob <= _ROUNDING for _, logprob in logprobs)  # NaN fails this too
        and sum(math.exp(logprob) for _, logprob in logprobs) <= 1 + _ROUNDING
    )


def bare_verdict(text: str) -> float | None:
    """1.0 or 0.0, if the text is a yes or a no and nothing else."""
    return {"yes": 1.0, "no": 0.0}.get(_without_thoughts(text).strip(" \n.!*\"'").lower())


def _without_thoughts(text: str) -> str:
    text = text.strip()
    return text.partition("</think>")[2].strip() if text.startswith("<think>") else text


def without_size_limits(schema: Any) -> Any:
    if isinstance(schema, list):
        return [without_size_limits(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: without_size_limits(part)
        for key, part in schema.items()
        if not (key in _SIZE_LIMITS and isinstance(part, int))  # a property may have such a name
    }


def _unambiguous(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return fields


def _is_storable(value: Any, depth: int) -> bool:
    """Python's parser lets lone surrogates and NaN through, and neither can be written to a table."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return depth < _MAX_DEPTH and all(_is_storable(part, depth + 1) for part in value)
    if isinstance(value, str):
        return not re.search(r"[\ud800-\udfff]", value)
    return not isinstance(value, float) or math.isfinite(value)
