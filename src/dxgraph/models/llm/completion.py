"""Reads a server's response, of which any part may be missing or of another type."""

import json
import math
from dataclasses import dataclass, field
from typing import Any

from dxgraph.models.llm.budget import prompt_tokens, tokens_in
from dxgraph.models.llm.connection import Response
from dxgraph.models.llm.exchange import Request

# A template or hidden reasoning can add this many to a count. More is not believed.
_UNSEEN_TOKENS = 100_000


@dataclass(frozen=True)
class Completion:
    """`logprobs` are those of the likeliest first tokens, with NaN for one that cannot be read."""

    request: Request = field(repr=False)
    text: str = field(repr=False)
    logprobs: list[tuple[str, float]] = field(repr=False)
    is_cut: bool
    is_refusal: bool
    tokens: tuple[int, int]


def completion_in(response: Response, request: Request) -> Completion | None:
    # OpenAI reports it as an error, when a model has spent every token on reasoning.
    if response.status == 400 and error_message(response).startswith("Could not finish the message"):
        return Completion(request, "", [], True, False, (prompt_tokens(request), request.max_tokens))
    body = _json(response)
    choice = _at(body, "choices", 0)
    message, finish = _at(choice, "message"), _at(choice, "finish_reason")
    if response.status != 200 or not (isinstance(message, dict) or finish == "content_filter"):
        return None
    text = content if isinstance(content := _at(message, "content"), str) else ""
    # The first token is then one of the reasoning, and not the answer.
    has_reasoned = _at(message, "reasoning") or _at(message, "reasoning_content")
    top = _at(choice, "logprobs", "content", 0, "top_logprobs")
    return Completion(
        request,
        text,
        [_logprob(entry) for entry in top] if isinstance(top, list) and not has_reasoned else [],
        finish == "length",
        finish in ("content_filter", "refusal") or bool(_at(message, "refusal")),
        (
            _count(_at(body, "usage", "prompt_tokens"), prompt_tokens(request)),
            _count(_at(body, "usage", "completion_tokens"), min(tokens_in(text), request.max_tokens)),
        ),
    )


def error_message(response: Response) -> str:
    """It may echo the prompt or the key."""
    body = _json(response)
    places = (_at(body, "error", "message"), _at(body, "error"), _at(body, "message"), response.text)
    return next(message for message in places if isinstance(message, str))


def is_out_of_credit(response: Response) -> bool:
    error = _at(_json(response), "error")
    return response.status == 402 or "insufficient_quota" in (_at(error, "code"), _at(error, "type"))


def _json(response: Response) -> Any:
    try:
        return json.loads(response.text)
    except (ValueError, RecursionError):
        return None


def _at(value: Any, *path: str | int) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def _logprob(entry: Any) -> tuple[str, float]:
    token, logprob = _at(entry, "token"), _at(entry, "logprob")
    is_number = type(logprob) is float or (type(logprob) is int and logprob.bit_length() < 64)
    return (token, logprob) if isinstance(token, str) and is_number else ("", math.nan)


def _count(reported: Any, estimate: int) -> int:
    return reported if type(reported) is int and 0 < reported <= 10 * estimate + _UNSEEN_TOKENS else estimate
