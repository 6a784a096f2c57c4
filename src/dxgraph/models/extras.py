"""Imports a library that comes with an extra."""

import importlib
import importlib.util
import os
import sys
from typing import Any

from dxgraph.schema.errors import ModelError

_EXTRA_OF = {
    "datasets": "train",
    "faiss": "dense",
    "huggingface_hub": "dense",
    "jinja2": "local",
    "llguidance": "local",
    "llguidance.hf": "local",
    "onnxruntime": "dense",
    "peft": "local",
    "peft.helpers": "local",
    "tokenizers": "dense",
    "torch": "gpu",
    "transformers": "gpu",
    "trl": "train",
}


def is_installed(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


def library(module: str, extra: str | None = None) -> Any:
    """`extra` is the one to advise, for a library that comes with several."""
    # These libraries read their switches on import.
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", ORT_DISABLE_TELEMETRY="1")
    if imported_earlier := sys.modules.get("huggingface_hub.constants"):
        vars(imported_earlier)["HF_HUB_DISABLE_TELEMETRY"] = True
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ModelError(
            f"This needs {module}, which cannot be imported ({error})",
            f"Install dxgraph with its `{extra or _EXTRA_OF[module]}` extra",
        ) from None
