"""Counts calls and tokens, and stops at a cap."""

import math
import threading

from dxgraph.models.llm.exchange import Request
from dxgraph.schema.errors import CapReachedError

_CHARACTERS_PER_TOKEN = 4.2
_TOKENS_PER_MESSAGE = 5
# Held back for a call until its true count is known, as tokenizers differ.
_MARGIN = 1.3


def tokens_in(text: str) -> int:
    """An estimate, as a server's tokenizer is not known."""
    return math.ceil(len(text.encode(errors="replace")) / _CHARACTERS_PER_TOKEN)


def prompt_tokens(request: Request) -> int:
    return sum(tokens_in(text) + _TOKENS_PER_MESSAGE for _, text in request.messages)


class Budget:
    """Every call is reserved first, and then either settled or released. Threads may share it."""

    def __init__(self, max_calls: int | None = None, max_tokens: int | None = None) -> None:
        self.calls = self.prompt_tokens = self.completion_tokens = 0
        self._max_calls = math.inf if max_calls is None else max_calls
        self._max_tokens = math.inf if max_tokens is None else max_tokens
        self._open_calls = self._open_tokens = 0
        self._changed = threading.Condition()

    def has_room(self, request: Request) -> bool:
        with self._changed:
            tokens = self.prompt_tokens + self.completion_tokens + self._open_tokens + _most(request)
            return self.calls + self._open_calls < self._max_calls and tokens <= self._max_tokens

    def reserve(self, request: Request) -> None:
        """Waits while open calls may yet leave room, so a lone thread must settle its own first."""
        with self._changed:
            self._changed.wait_for(lambda: self.has_room(request) or not self._open_calls)
            if not self.has_room(request):
                spent = f"{self.calls:,} calls and {self.prompt_tokens + self.completion_tokens:,} tokens"
                raise CapReachedError(
                    f"Stopped at the cap, after {spent}",
                    "Run the same command again to go on from here" if self.calls else "Raise the cap",
                )
            self._open_calls += 1
            self._open_tokens += _most(request)

    def settle(self, request: Request, prompt: int, completion: int) -> None:
        with self._changed:
            self.calls += 1
            self.prompt_tokens += prompt
            self.completion_tokens += completion
            self.release(request)

    def release(self, request: Request) -> None:
        """For a call that the server turned away, and so does not bill."""
        with self._changed:
            self._open_calls -= 1
            self._open_tokens -= _most(request)
            self._changed.notify_all()


def _most(request: Request) -> int:
    return math.ceil(prompt_tokens(request) * _MARGIN) + request.max_tokens
