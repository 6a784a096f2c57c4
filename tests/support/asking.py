"""Short ways to put requests to a server."""

from contextlib import closing
from typing import Any

from dxgraph.models.llm.budget import Budget
from dxgraph.models.llm.exchange import Reply, Request
from dxgraph.models.llm.server import ServerBackend

SCHEMA = {
    "type": "object",
    "properties": {"name": {"type": "string", "maxLength": 20}},
    "required": ["name"],
    "additionalProperties": False,
}


def question(text: str = "Is it so?", sample: int = 0) -> Request:
    return Request((("system", "Be brief."), ("user", text)), sample=sample)


def task(text: str = "Name it.", sample: int = 0) -> Request:
    return Request((("system", "Be brief."), ("user", text)), SCHEMA, 40, sample)


def ask(server: Any, *requests: Request, budget: Budget | None = None, **options: Any) -> list[Reply]:
    """The replies, in the order of the requests."""
    with closing(ServerBackend(server.url, "m", budget or Budget(), **options)) as backend:
        answered = list(backend.answer(requests))
    assert len(answered) == len(requests)
    replies = {id(request): reply for request, reply in answered}
    return [replies[id(request)] for request in requests]
