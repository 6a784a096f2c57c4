"""The language model that the user named."""

from dxgraph.consult.rounds.dialogue import Dialogue
from dxgraph.schema.calls import CallLimits
from dxgraph.schema.settings import Settings
from dxgraph.workers.llm.options import (
    CallOptions,
    ModelChoice,
    ModelName,
    check_calls,
    check_destination,
    with_language_models,
)


def open_dialogue(
    llm: str | None, llm_model: ModelName, limits: CallLimits | None, send_records: bool
) -> Dialogue | None:
    """None if no model is named. It is not reached before it is needed, so an outage hides no red flag."""
    settings = with_language_models(Settings(), ModelChoice(llm, llm_model))
    options = CallOptions(limits or CallLimits(), send_records)
    check_calls(settings, options, has_records=False)
    if not llm:
        return None
    if not send_records:
        check_destination("interviewer", settings.llm)
    return Dialogue(settings.llm, settings.llm_model, options.limits, lazy=True)
