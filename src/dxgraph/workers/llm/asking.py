"""A stage's side of a conversation. It never calls a model: it reads replies and lists what it lacks.

The builder gets those answered and runs the stage again, until it lacks nothing.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from dxgraph.models.llm.budget import prompt_tokens, tokens_in
from dxgraph.models.llm.cache import ReplyCache, key_of
from dxgraph.models.llm.exchange import Request
from dxgraph.schema.settings import Role
from dxgraph.workers.llm.prompts import prompt_version

_WANTED = pa.schema(
    [
        ("key", pa.string()),
        ("role", pa.string()),
        ("request", pa.string()),
        ("rows", pa.list_(pa.string())),
        ("for_records", pa.bool_()),
        ("prompt_tokens", pa.int64()),
        ("completion_tokens", pa.int64()),
    ]
)


@dataclass(frozen=True)
class Question:
    """`rows` are the keys of the passages or records whose text it holds.

    `guess` gives what the rules expect, which a dry run takes for the reply.
    """

    role: Role
    request: Request
    rows: Sequence[str]
    guess: Callable[[], Any]


@dataclass(frozen=True)
class Wanted:
    """A question with no reply yet. `request` is JSON, and the tokens are estimates."""

    key: str
    role: Role
    request: str
    rows: Sequence[str]
    for_records: bool
    prompt_tokens: int
    completion_tokens: int


class UnansweredError(Exception):
    """Nothing can be decided about this candidate or record yet."""


class Asker:
    """`models` has the key of each role's model. `for_records` says whose candidate is being asked about."""

    def __init__(self, cache: ReplyCache, models: Mapping[Role, str], *, guessing: bool = False) -> None:
        self._wanted: dict[str, Wanted] = {}
        self.for_records = True
        self._cache, self._models, self._guessing = cache, models, guessing

    def ask(self, question: Question) -> Any:
        return self.ask_all([question])[0]

    def ask_all(self, questions: Sequence[Question]) -> list[Any]:
        replies = list(map(self._reply, questions))
        if None in replies:
            raise UnansweredError
        return replies

    def made_by(self, *roles: Role) -> list[dict[str, str]]:
        return [
            {"role": role, "model": model, "prompt": prompt_version(role)}
            for role, model in self._models.items()
            if role in roles
        ]

    def in_order(self) -> list[Wanted]:
        """Prompts with the same opening stand side by side, so that a server reads it once."""
        return sorted(self._wanted.values(), key=lambda one: (one.request, one.key))

    def wanted_table(self) -> pa.Table:
        return pa.Table.from_pylist(list(map(vars, self.in_order())), _WANTED)

    def _reply(self, question: Question) -> Any:
        request = question.request
        key = key_of(self._models[question.role], request)
        if (known := self._cache.get(key)) is not None:
            return known
        guess = question.guess() if self._guessing else None
        self._wanted[key] = Wanted(
            key,
            question.role,
            "" if self._guessing else request_as_text(request),
            question.rows,
            self.for_records,
            prompt_tokens(request),
            tokens_in(json.dumps(guess)) if request.schema else 1,
        )
        return guess


def request_as_text(request: Request) -> str:
    return json.dumps(vars(request))


def request_in(text: str) -> Request:
    fields = json.loads(text)
    return Request(**fields | {"messages": tuple(map(tuple, fields["messages"]))})
