"""A real chat model that is small enough to test with, and far smaller ones of random weights."""

from pathlib import Path
from typing import Any

from dxgraph.models.extras import library
from dxgraph.models.hub import find_model

CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"


def random_model(folder: Path, kind: str = "llama", **settings: Any) -> str:
    """With the real model's tokenizer."""
    transformers, source = library("transformers"), find_model(CHAT).folder
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2, "head_dim": 8}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 1}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=49_152, initializer_range=0.3, **sizes, **heads, **settings
    )
    library("torch").manual_seed(0)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        (folder / name).write_bytes((source / name).read_bytes())
    return str(folder)
