"""Turns a conversation into tokens, in the same way for asking a model and for training it."""

import re
import uuid
from collections.abc import Sequence
from typing import Any

from dxgraph.models.extras import library
from dxgraph.models.hub import first_line
from dxgraph.schema.errors import ModelError

Messages = Sequence[tuple[str, str]]
# Marks where a text is cut, so that the tokenizer never sees a typed control token whole.
_CUT = uuid.uuid4().hex


class Chat:
    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        added = tokenizer.added_tokens_decoder.values()
        # Some, such as <think>, steer a model without being marked as special.
        controls = [token.content for token in added if token.special or token.content.startswith("<")]
        self._control = re.compile(f"(?={'|'.join(map(re.escape, controls)) or '(?!)'}).", re.DOTALL)

    def prompt(self, messages: Messages) -> list[int]:
        turns = [{"role": role, "content": self._defused(text)} for role, text in messages]
        refusal = library("jinja2").TemplateError
        for attempt in (turns, _without_system(turns)):
            try:
                return self._tokens(
                    self.tokenizer.apply_chat_template(
                        attempt, tokenize=False, add_generation_prompt=True, enable_thinking=False
                    )
                )
            except refusal as error:
                reason = first_line(error)
        raise ModelError(f"The model's chat template refuses the prompt ({reason})", "Name another model")

    def completion(self, text: str) -> list[int]:
        return [*self._tokens(self._defused(text)), self.tokenizer.eos_token_id]

    def _defused(self, text: str) -> str:
        # A tokenizer refuses lone surrogates.
        return self._control.sub(rf"\g<0>{_CUT}", text.encode(errors="replace").decode())

    def _tokens(self, text: str) -> list[int]:
        pieces = (self.tokenizer.encode(piece, add_special_tokens=False) for piece in text.split(_CUT))
        return [token for piece in pieces for token in piece]


def _without_system(turns: list[dict[str, str]]) -> list[dict[str, str]]:
    """For a template that knows no system role."""
    if len(turns) < 2 or turns[0]["role"] != "system":
        return turns
    return [turns[1] | {"content": f"{turns[0]['content']}\n\n{turns[1]['content']}"}, *turns[2:]]
