"""Spares a CPU most of a training step, and gives the same gradients.

TRL reads a prompt once for each completion, and on a CPU makes logits for all its tokens. Here the
rows of a batch share what their prompts share, and TRL is handed only the completions.
"""

from collections.abc import Iterator
from typing import Any

from dxgraph.models.llm.prefix import Prefix

IGNORED = -100


def completions_only(model: Any, batch: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A batch for each row of one that TRL collated, with the row's prompt already in a cache."""
    paired = "completion_mask" in batch
    taught = batch["completion_mask"] if paired else (batch["labels"] != IGNORED).int()
    # All chosen completions come first, and then all rejected ones.
    size = len(taught) // 2 if paired else len(taught)
    prompts = [batch["input_ids"][at, : taught[at].argmax() - 1].tolist() for at in range(size)]
    prefix = Prefix(model)
    for at in sorted(range(size), key=prompts.__getitem__):
        row = {name: values[at::size] for name, values in batch.items()}
        mask = row["attention_mask"]
        start, end = len(prompts[at]), int(mask.sum(1).max())
        row = {name: values[:, start:end] if values.ndim == 2 else values for name, values in row.items()}
        yield row | {"attention_mask": mask[:, :end], "past_key_values": prefix.cache(prompts[at], len(mask))}
