"""A chat model in this process, through transformers."""

import functools
import itertools
import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from dxgraph.models.extras import library
from dxgraph.models.hub import canonical, find_model
from dxgraph.models.llm.budget import Budget
from dxgraph.models.llm.decoding import Draft, JsonObject, Verdict, spellings
from dxgraph.models.llm.exchange import Fault, Reply, Request
from dxgraph.models.llm.folders import Stamps, base_of, model_key, stamps
from dxgraph.models.llm.generation import Generator
from dxgraph.models.llm.weights import context_of, has_fast_half, load_weights, quietly

__all__ = ["LocalBackend", "LocalModel", "load_model", "model_key"]

# Requests that are sorted and batched together. Their replies come at once.
_WINDOW = 32
# A large model can take a CPU a minute for one, and a killed run loses those that have not come.
_WINDOW_ON_A_CPU = 8
# On a CPU, a larger model trades the last digits of its probabilities for speed and memory.
_LARGEST_IN_FULL = 2**30


class LocalModel:
    def __init__(self, name: str, gpu: bool) -> None:
        torch = library("torch", "local")
        library("llguidance")  # to miss it before the weights are loaded
        is_half = gpu or (has_fast_half() and _bytes_of(base_of(name) or name) > _LARGEST_IN_FULL)
        model, self._chat = load_weights(name, gpu, torch.bfloat16 if is_half else torch.float32)
        if base_of(name):
            # Merged weights are faster, but bfloat16 would round much of an adapter away.
            model = model.get_base_model() if is_half else model.merge_and_unload()
        self._generator = Generator(model, gpu)
        self._context = context_of(model)
        self._logits = model.config.get_text_config().vocab_size
        self._yes, self._no = (spellings(self._chat.tokenizer, word) for word in ("yes", "no"))
        self._busy = threading.Lock()

    def replies(self, requests: Sequence[Request]) -> Iterator[tuple[Reply, int, int]]:
        """In order: each reply, with the tokens of its prompt and of its completion."""
        for start in range(0, len(requests), _WINDOW):
            with self._busy, quietly():
                drafts = [self._draft(request) for request in requests[start : start + _WINDOW]]
                self._generator.finish([draft for draft in drafts if draft])
            for draft in drafts:
                if draft and draft.reply is not None:
                    yield draft.reply, len(draft.prompt), len(draft.tokens)
                else:
                    yield Fault.REFUSED, 0, 0

    def _draft(self, request: Request) -> Draft | None:
        prompt = self._chat.prompt(request.messages)
        if (room := self._context - len(prompt)) < 1:
            return None
        if request.schema is None:
            return Verdict(prompt, self._yes, self._no)
        limit = min(request.max_tokens, room)
        return JsonObject(prompt, limit, self._vocabulary, request.schema, request.sample)

    @functools.cached_property
    def _vocabulary(self) -> Any:
        tokenizer = self._chat.tokenizer
        return library("llguidance.hf").from_tokenizer(tokenizer, max(self._logits, len(tokenizer)))


def _bytes_of(name: str) -> int:
    return sum(path.stat().st_size for path in find_model(name).folder.glob("*.safetensors"))


def load_model(name: str, gpu: bool) -> LocalModel:
    """Once for each process, and again if its files change. `name` is on the hub, a folder, or an adapter."""
    name = canonical(name)
    return _loaded(name, gpu, stamps(name))


@functools.lru_cache(maxsize=2)
def _loaded(name: str, gpu: bool, _files: Stamps) -> LocalModel:
    return LocalModel(name, gpu)


class LocalBackend:
    def __init__(self, name: str, gpu: bool, budget: Budget) -> None:
        self._name, self._gpu, self._budget = name, gpu, budget
        self._model: LocalModel | None = None

    def check(self) -> None:
        self._loaded()

    def close(self) -> None:
        """The process keeps the model for its next user."""
        self._model = None

    def answer(self, requests: Iterable[Request]) -> Iterator[tuple[Request, Reply]]:
        unread = iter(requests)
        waiting: list[Request] = []
        window = _WINDOW if self._gpu else _WINDOW_ON_A_CPU
        while waiting := [*waiting, *itertools.islice(unread, window - len(waiting))]:
            answered = self._affordable(waiting)
            yield from answered
            waiting = waiting[len(answered) :]

    def _affordable(self, requests: Sequence[Request]) -> list[tuple[Request, Reply]]:
        """Answers the first request, and as many more as the budget has room for."""
        reserved: list[Request] = []
        try:
            for request in requests:
                if reserved and not self._budget.has_room(request):
                    break
                self._budget.reserve(request)
                reserved.append(request)
            replies = list(self._loaded().replies(reserved))
        except BaseException:
            for request in reserved:
                self._budget.release(request)
            raise
        for request, (_, prompt, completion) in zip(reserved, replies, strict=True):
            self._budget.settle(request, prompt, completion)
        return [(request, reply) for request, (reply, _, _) in zip(reserved, replies, strict=True)]

    def _loaded(self) -> LocalModel:
        # Held on to, so that one run's replies are of one model even if its folder changes.
        self._model = self._model or load_model(self._name, self._gpu)
        return self._model
