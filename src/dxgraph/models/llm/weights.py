"""Loads a chat model and its adapter, if it has one."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dxgraph.models.extras import library
from dxgraph.models.hub import find_model, first_line
from dxgraph.models.llm.chat import Chat
from dxgraph.models.llm.folders import base_of
from dxgraph.schema.errors import ModelError

_SAFELY = {"trust_remote_code": False, "local_files_only": True}
_USUAL_CONTEXT = 4096


@contextmanager
def quietly() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"):
        logging = library("transformers", "local").logging
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        yield


def load_weights(name: str, gpu: bool, dtype: Any) -> tuple[Any, Chat]:
    """`name` is canonical. An adapter comes as a PEFT model, which can be trained further."""
    if gpu and not library("torch", "local").cuda.is_available():
        raise ModelError(
            "A GPU was asked for, and PyTorch finds none",
            "Leave out --gpu, or check the driver with nvidia-smi",
        )
    base = base_of(name)
    try:
        with quietly():
            model, chat = _whole_model(base or name, dtype)
            if base:
                model = _adapted(model, name)
            return model.to("cuda" if gpu else "cpu").eval(), chat
    except (ModelError, MemoryError):
        raise
    except Exception as error:  # safetensors and tokenizers have no narrower base class
        raise ModelError(
            f"The model {name} cannot be loaded ({first_line(error)})",
            "Download it again, or name another. One that brings its own code is never run",
        ) from None


def has_fast_half() -> bool:
    """A CPU without these instructions is slower in bfloat16 than in float32."""
    return bool(library("torch", "local").cpu._is_avx512_bf16_supported())


def context_of(model: Any) -> int:
    return getattr(model.config.get_text_config(), "max_position_embeddings", None) or _USUAL_CONTEXT


def _whole_model(name: str, dtype: Any) -> tuple[Any, Chat]:
    transformers, folder = library("transformers", "local"), find_model(name).folder
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **_SAFELY)
    if not tokenizer.chat_template:
        raise ModelError(f"{name} has no chat template", "Name a chat model, often called Instruct")
    model, loaded = transformers.AutoModelForCausalLM.from_pretrained(
        folder, dtype=dtype, output_loading_info=True, **_SAFELY
    )
    # transformers fills what is missing with random numbers.
    if missing := loaded["missing_keys"]:
        raise ModelError(f"{name} has no weights for {min(missing)}", "Name a chat model")
    return model, Chat(tokenizer)


def _adapted(model: Any, folder: str) -> Any:
    # PEFT would look for missing weights on the hub.
    if not any(Path(folder).glob("adapter_model.*")):
        raise ModelError(f"The adapter in {folder} has no weights", "Train it again")
    # It only warns of weights that do not fit the model.
    warnings.filterwarnings("error", ".*missing adapter keys")
    return library("peft").PeftModel.from_pretrained(model, folder, is_trainable=True, torch_device="cpu")
