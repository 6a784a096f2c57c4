"""A server's key, which leaves this process only in a request's header."""

import os
import re

from dxgraph.schema.errors import ModelError

_TELLING_LENGTH = 6


class Key:
    def __init__(self, variable: str, url: str) -> None:
        self._secret = os.environ.get(variable, "").strip()
        if not self._secret and url.startswith("https://api.openai.com/"):
            self._secret = os.environ.get("OPENAI_API_KEY", "").strip()
            variable = "OPENAI_API_KEY" if self._secret else variable
        # The key itself may have been given by mistake, in place of the variable's name.
        self._variable = variable if re.fullmatch("[A-Z_][A-Z0-9_]*", variable) else "the key's variable"
        if not re.fullmatch("[ -~]*", self._secret):
            raise ModelError(
                f"The key in {self._variable} has a line break or a character that is not ASCII",
                "Set it to the key alone",
            )

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._secret}"} if self._secret else {}

    def shows_in(self, text: str) -> bool:
        """In part too, as a server may cut or escape what it echoes."""
        starts = range(max(1, len(self._secret) - _TELLING_LENGTH + 1))
        return bool(self._secret) and any(self._secret[at : at + _TELLING_LENGTH] in text for at in starts)

    def denied(self, url: str, status: int) -> ModelError:
        if self._secret:
            return ModelError(
                f"The model server at {url} refuses the key in {self._variable} (HTTP {status})",
                "Check the key, and that it may use this model",
            )
        return ModelError(f"The model server at {url} wants a key (HTTP {status})", f"Set {self._variable}")
