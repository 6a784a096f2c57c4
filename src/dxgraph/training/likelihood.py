"""Measures how likely a model finds the completions of rows."""

from collections.abc import Callable, Sequence
from typing import Any

from dxgraph.models.extras import library
from dxgraph.models.llm.prefix import Prefix, can_resume
from dxgraph.training.tokenized import Row


def log_likelihoods(
    model: Any, rows: Sequence[Row], progress: Callable[[int, int], None]
) -> list[list[float]]:
    """For each row, of each of its completions."""
    torch, prefix = library("torch"), Prefix(model.eval())
    found: dict[int, list[float]] = {}
    with torch.no_grad():
        for at, row in sorted(enumerate(rows), key=lambda one: one[1].prompt):
            known = len(row.prompt) - 1 if can_resume(model) else 0
            found[at] = []
            for completion in row.completions:
                tokens = torch.tensor([row.prompt[known:] + completion], device=model.device)
                logits = model(
                    input_ids=tokens[:, :-1],
                    past_key_values=prefix.cache(row.prompt[:known], 1) if known else None,
                    logits_to_keep=len(completion),
                ).logits[0, -len(completion) :]
                chosen = logits.float().log_softmax(1).gather(1, tokens[0, -len(completion) :, None])
                found[at].append(float(chosen.sum()))
            progress(len(found), len(rows))
    return [found[at] for at in range(len(rows))]
