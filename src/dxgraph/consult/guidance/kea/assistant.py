"""The language model and the encoder that the user named, checked before any work is done."""

import functools
import os
from dataclasses import dataclass

from dxgraph.consult.guidance.kea.wording import Masker
from dxgraph.consult.rounds.dialogue import Dialogue
from dxgraph.language.lexicon import Lexicon
from dxgraph.language.lexicon_builder import build_lexicon
from dxgraph.models.encoder import Encoder, load_encoder
from dxgraph.models.hub import canonical
from dxgraph.schema.calls import CallLimits
from dxgraph.schema.errors import InputError
from dxgraph.schema.settings import Settings
from dxgraph.workers.dense.options import Model
from dxgraph.workers.llm.options import (
    CallOptions,
    ModelChoice,
    ModelName,
    check_calls,
    check_destination,
    with_language_models,
)

# MedCPT, the default elsewhere, reads only English.
_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class Assistant:
    """Notes and replies are kept under `key`, which stands for the model's weights."""

    key: str
    dialogue: Dialogue
    encoder: Encoder
    masker: Masker


def open_assistant(
    llm: str | None, llm_model: ModelName, dense: Model, limits: CallLimits | None, send_records: bool
) -> Assistant | None:
    """None if no model is named."""
    settings = with_language_models(Settings(), ModelChoice(llm, llm_model))
    options = CallOptions(limits or CallLimits(), send_records)
    check_calls(settings, options, has_records=False)
    if not llm:
        if dense:
            raise InputError("--dense has no use without a language model", "Add --llm URL --llm-model NAME")
        return None
    if not send_records:
        check_destination("guide", settings.llm)
    if dense is False or dense == "":
        raise InputError("A language model needs an encoder to find similar cases", "Name one with --dense")
    dialogue = Dialogue(settings.llm, settings.llm_model, options.limits)
    encoder = load_encoder(_ENCODER if dense is None or dense is True else canonical(os.fspath(dense)), False)
    return Assistant(settings.llm_key, dialogue, encoder, plain_masker())


@functools.cache
def plain_masker() -> Masker:
    """Not with the graph's lexicon, so that a prompt, and with it a cached reply, outlasts a build."""
    return Masker(Lexicon(build_lexicon([], [])))
