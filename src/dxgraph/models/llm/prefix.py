"""Spares a model from reading again the tokens that one prompt shares with the last."""

from collections.abc import Sequence
from typing import Any

from dxgraph.models.extras import library


def shared_length(sequences: Sequence[Sequence[int]]) -> int:
    differing = (at for at, tokens in enumerate(zip(*sequences, strict=False)) if len(set(tokens)) > 1)
    return next(differing, min(map(len, sequences)))


def can_resume(model: Any) -> bool:
    """A recurrent layer's state cannot be cut back to an earlier token."""
    kinds = getattr(model.config.get_text_config(), "layer_types", None) or ()
    return set(kinds) <= {"full_attention", "sliding_attention"}


class Prefix:
    """The keys and values of the last tokens read. Gradients flow through them, where they are on."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._tokens: list[int] = []
        self._layers: list[tuple[Any, Any]] = []

    def cache(self, tokens: list[int], rows: int) -> Any:
        """A new cache of `rows` rows, each of which has read `tokens`."""
        known = shared_length([self._tokens, tokens])
        if known < len(tokens):
            cache = self._copy(known, 1)
            rest = library("torch").tensor([tokens[known:]], device=self._model.device)
            self._model.base_model(input_ids=rest, past_key_values=cache, use_cache=True)
            self._tokens, self._layers = tokens, [(layer.keys, layer.values) for layer in cache.layers]
        return self._copy(len(tokens), rows)

    def _copy(self, length: int, rows: int) -> Any:
        # Without the model's config, it keeps even the tokens that have left a sliding window.
        cache = library("transformers").DynamicCache()
        for at, layer in enumerate(self._layers if length else ()):
            cache.update(*(part[:, :, :length].expand(rows, -1, -1, -1) for part in layer), at)
        return cache
