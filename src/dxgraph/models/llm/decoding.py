"""Makes a reply from a model's logits, a token at a time."""

import json
from abc import ABC, abstractmethod
from typing import Any

from dxgraph.models.extras import library
from dxgraph.models.llm.exchange import SAMPLING_TEMPERATURE, Fault, Reply
from dxgraph.schema.errors import ModelError

# As json.dumps writes, and so as a tuned model was taught.
_LAYOUT = {"item_separator": ", ", "key_separator": ": ", "whitespace_flexible": False}


class Draft(ABC):
    """A reply of at most `limit` tokens in the making. It is finished once `reply` is set."""

    def __init__(self, prompt: list[int], limit: int) -> None:
        self.prompt, self.limit = prompt, limit
        self.tokens: list[int] = []
        self.reply: Reply | None = None

    @abstractmethod
    def advance(self, logits: Any) -> None:
        """Adds a token."""


def spellings(tokenizer: Any, word: str) -> list[int]:
    """The tokens that are this word, in any case, with or without a space."""
    near = sorted(token for piece, token in tokenizer.get_vocab().items() if word in piece.lower())
    found = [token for token in near if tokenizer.decode([token]).strip().lower() == word]
    if not found:
        raise ModelError(f'The model has no token for "{word}"', "Name another model")
    return found


class Verdict(Draft):
    def __init__(self, prompt: list[int], yes: list[int], no: list[int]) -> None:
        super().__init__(prompt, 1)
        self._yes, self._no = yes, no

    def advance(self, logits: Any) -> None:
        chance = float((logits[self._yes].logsumexp(0) - logits[self._no].logsumexp(0)).sigmoid())
        self.tokens.append((self._yes if chance > 0.5 else self._no)[0])
        self.reply = chance


class JsonObject(Draft):
    """Only tokens that keep to the schema can be chosen. `vocabulary` is llguidance's."""

    def __init__(
        self, prompt: list[int], limit: int, vocabulary: Any, schema: dict[str, Any], sample: int
    ) -> None:
        super().__init__(prompt, limit)
        self._torch, matcher = library("torch"), library("llguidance").LLMatcher
        self._vocabulary = vocabulary
        self._matcher = matcher(vocabulary, matcher.grammar_from_json_schema(schema, _LAYOUT), log_level=0)
        if self._matcher.is_error():
            reason = self._matcher.get_error().partition("\n")[0]
            raise ModelError(f"Replies cannot be held to this schema ({reason})", "Upgrade llguidance")
        self._random = self._torch.Generator().manual_seed(sample) if sample else None

    def advance(self, logits: Any) -> None:
        torch = self._torch
        allowed = torch.frombuffer(bytearray(self._matcher.compute_logit_bias()), dtype=torch.uint8)
        logits = logits.masked_fill(allowed[: len(logits)] == 0, -torch.inf)
        if self._random is None:
            token = int(logits.argmax())
        else:
            token = int((logits / SAMPLING_TEMPERATURE).softmax(0).multinomial(1, generator=self._random))
        self.tokens.append(token)
        if not self._matcher.consume_token(token):
            self.reply = Fault.MALFORMED
        elif self._matcher.is_accepting():
            self.reply = json.loads(self._vocabulary.decode_str(self.tokens))
        elif len(self.tokens) >= self.limit:
            self.reply = Fault.TRUNCATED
