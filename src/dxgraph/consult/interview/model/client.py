"""The language model that the user named."""

from typing import Literal, get_args

from dxgraph.consult.rounds.dialogue import Dialogue
from dxgraph.schema.calls import CallLimits
from dxgraph.schema.errors import InputError
from dxgraph.schema.settings import Settings
from dxgraph.workers.llm.options import (
    CallOptions,
    ModelChoice,
    ModelName,
    check_calls,
    check_destination,
    with_language_models,
)

Part = Literal["both", "interviewer", "patient"]


def open_dialogue(
    llm: str | None, llm_model: ModelName, plays: Part, limits: CallLimits | None, send_records: bool
) -> Dialogue | None:
    """None if no model is named. It is not reached before it is needed, so an outage hides no red flag."""
    settings = with_language_models(Settings(), ModelChoice(llm, llm_model))
    options = CallOptions(limits or CallLimits(), send_records)
    check_calls(settings, options, has_records=False)
    if plays not in get_args(Part):
        raise InputError(f"A model cannot play {plays!r}", "Give interviewer, patient or both")
    if not llm:
        if plays != "both":
            raise InputError(
                "--llm-plays has no use without a language model", "Add --llm URL --llm-model NAME"
            )
        return None
    if not send_records:
        check_destination("interview", settings.llm)
    return Dialogue(settings.llm, settings.llm_model, options.limits, lazy=True)
