"""Runs a model on drafts until they are finished, in batches that share the start of their prompts."""

import itertools
import operator
from collections.abc import Iterator, Sequence
from typing import Any

from dxgraph.models.extras import library
from dxgraph.models.llm.decoding import Draft
from dxgraph.models.llm.prefix import Prefix, can_resume, shared_length
from dxgraph.schema.errors import ModelError

# For a batch, padding included: the tokens that it reads in one pass, and those that its cache holds.
_CPU_TOKENS = (4096, 8192)
_GPU_TOKENS = (8192, 32_768)
# A CPU is busy with this many, so more would only add padding. Batches pay off when they write.
_CPU_TOKENS_FOR_VERDICTS = 192


class Generator:
    def __init__(self, model: Any, gpu: bool) -> None:
        self._torch, self._model = library("torch"), model
        self._prefix = Prefix(model) if can_resume(model) else None
        self._most_read, self._most_held = _GPU_TOKENS if gpu else _CPU_TOKENS
        self._most_read_for_verdicts = self._most_read if gpu else _CPU_TOKENS_FOR_VERDICTS
        # Padding goes after the shared tokens, where a sliding window would count it.
        if window := getattr(model.config.get_text_config(), "sliding_window", None):
            self._most_held = min(self._most_held, window)

    def finish(self, drafts: Sequence[Draft]) -> None:
        with self._torch.inference_mode():
            for group in _grouped(drafts):
                for batch in self._batches(group):
                    self._finish(batch)

    def _batches(self, drafts: Sequence[Draft]) -> Iterator[list[Draft]]:
        batch: list[Draft] = []
        for draft in drafts:
            if batch and not (self._prefix and self._fits([*batch, draft])):
                yield batch
                batch = []
            batch.append(draft)
        if batch:
            yield batch

    def _fits(self, batch: Sequence[Draft]) -> bool:
        longest = max(len(draft.prompt) for draft in batch)
        read = longest - _shared(batch)
        written = max(draft.limit for draft in batch)
        most_read = self._most_read if written > 1 else self._most_read_for_verdicts
        return len(batch) * read <= most_read and len(batch) * (longest + written) <= self._most_held

    def _finish(self, batch: list[Draft]) -> None:
        shared = _shared(batch) if self._prefix else 0
        cache = self._prefix.cache(batch[0].prompt[:shared], len(batch)) if self._prefix else None
        longest = max(len(draft.prompt) for draft in batch)
        rows = [(longest - len(draft.prompt), draft.prompt[shared:]) for draft in batch]
        tokens = self._tensor([[0] * gap + rest for gap, rest in rows])
        mask = self._tensor([[1] * shared + [0] * gap + [1] * len(rest) for gap, rest in rows])
        while True:
            logits, cache = self._forward(tokens, mask, cache)
            for draft, row in zip(batch, logits, strict=True):
                draft.advance(row)
            going = [at for at, draft in enumerate(batch) if draft.reply is None]
            if not going:
                return
            if len(going) < len(batch):
                cache.batch_select_indices(self._tensor(going))
                batch, mask = [batch[at] for at in going], mask[going]
            tokens = self._tensor([draft.tokens[-1:] for draft in batch])
            mask = self._torch.cat([mask, self._torch.ones_like(tokens)], 1)

    def _forward(self, tokens: Any, mask: Any, cache: Any) -> tuple[Any, Any]:
        output = self._model(
            input_ids=tokens,
            attention_mask=mask,
            position_ids=(mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :],
            past_key_values=cache,
            use_cache=True,
            logits_to_keep=1,
        )
        logits = output.logits[:, -1].float().cpu()
        if logits.isnan().any():
            raise ModelError("The model gave logits that are no numbers", "Name another, or train it again")
        return logits, output.past_key_values

    def _tensor(self, values: Sequence[Any]) -> Any:
        return self._torch.tensor(values, device=self._model.device)


def _grouped(drafts: Sequence[Draft]) -> list[list[Draft]]:
    """Sorted. Samples of one prompt stay among themselves, as any other draft would cut what they share."""
    by_prompt = operator.attrgetter("prompt")
    alike = [list(group) for _, group in itertools.groupby(sorted(drafts, key=by_prompt), by_prompt)]
    return [[group[0] for group in alike if len(group) == 1], *(group for group in alike if len(group) > 1)]


def _shared(batch: Sequence[Draft]) -> int:
    """The batch is sorted. Each prompt keeps a token of its own, to give the first logits."""
    shortest = min(len(draft.prompt) for draft in batch)
    return min(shared_length([batch[0].prompt, batch[-1].prompt]), shortest - 1)
