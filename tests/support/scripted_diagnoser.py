"""A model that diagnoses as a test tells it to."""

import re
from typing import Any

from scripted_server import Served

_STEPS = {"likely": "hypothesise", "diagnosis": "choose", "reasons": "explain", "misdiagnosis": "check"}


def fields(body: dict[str, Any]) -> dict[str, Any]:
    return body["response_format"]["json_schema"]["schema"]["properties"]


def step(body: dict[str, Any]) -> str:
    return _STEPS[next(iter(fields(body)))]


def question(body: dict[str, Any]) -> str:
    return body["messages"][-1]["content"]


class ScriptedDiagnoser:
    """It chooses the first of `prefers` that is offered, or else the first candidate.

    Each of `reasons` is a span and a finding's name, which becomes the label of its fact if one is shown.
    `faults` has, for a step and a word of its question, what is served in place of a reply.
    """

    def __init__(self) -> None:
        self.prefers: list[str] = []
        self.suspects: list[str] = []
        self.hypotheses = {"likely": [], "other": [], "disease_queries": [], "finding_queries": []}
        self.reasons: list[tuple[str, Any]] = [("cough", "cough"), ("fever", "fever")]
        self.faults: dict[tuple[str, str], Served] = {}

    def __call__(self, body: dict[str, Any]) -> Any:
        text = question(body)
        for (when, word), fault in self.faults.items():
            if when == step(body) and word in text:
                return fault
        match step(body):
            case "hypothesise":
                return self.hypotheses
            case "choose":
                offered = fields(body)["diagnosis"]["enum"]
                chosen = next((name for name in self.prefers if name in offered), offered[0])
                return {"diagnosis": chosen, "queries": [f"signs of {chosen}"]}
            case "explain":
                labels = {name.lower(): label for label, name in re.findall(r"^(F\d+): ([^.]+)", text, re.M)}
                return {
                    "reasons": [{"fact": labels.get(one, one), "span": span} for span, one in self.reasons]
                }
        is_suspect = any(f"Diagnosis: {name}\n" in text for name in self.suspects)
        return {"misdiagnosis": "yes" if is_suspect else "no"}
