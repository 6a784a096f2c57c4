"""A script for `ScriptedServer` that plays all three roles, sensibly unless a test says otherwise."""

import re
from dataclasses import dataclass

FINDINGS = ("joint pain", "fever", "cough", "rash", "headache", "fatigue", "swollen toe")
DISEASES = ("gout", "pneumonia", "measles")

_LAY = {"arthralgia": "joint pain", "skin rash": "rash"}
_TASKS = {
    "findings": "List the symptoms",
    "diagnoses": "List the diseases",
    "explain": "\nDisease: ",
    "restates": "\nSentence: ",
    "fits_record": "\nStatement: ",
    "differs": "different findings",
}


@dataclass(frozen=True)
class Asked:
    """The last message of a call, and which question it is."""

    task: str
    text: str
    seed: int

    @classmethod
    def of(cls, body):
        text = body["messages"][-1]["content"]
        task = next((task for task, mark in _TASKS.items() if mark in text), "supports")
        return cls(task, text, body.get("seed", 0))

    def field(self, name):
        return re.search(rf"^{name}: (.*)$", self.text, re.MULTILINE)[1]


def sensible(asked):
    if asked.task in ("findings", "diagnoses"):
        names = FINDINGS if asked.task == "findings" else DISEASES
        return {"spans": [name for name in names if name in asked.field("Record").lower()]}
    if asked.task == "fits_record":
        finding = re.search(r"have (.*), and", asked.text)[1]
        return 0.02 if f"no {_LAY.get(finding, finding)}" in asked.field("Record").lower() else 0.98
    if asked.task != "explain":
        return 0.98
    finding, disease = asked.field("Finding"), asked.field("Disease")
    words = _LAY.get(finding, finding)
    for title, text in re.findall(r"^\[\d\] (.*?): (.*)$", asked.text, re.MULTILINE):
        for sentence in re.findall(r"[^ .][^.]*\.", text):
            if words in sentence.lower() and title.lower() == disease and " not " not in sentence:
                worded = f"Patients with {disease} can have {words}."
                return {"quote": sentence, "relation": "symptom", "sentence": worded}
    return {"quote": "", "relation": "none", "sentence": ""}


class ScriptedModel:
    """`replies` has, by task, a reply or a function of `Asked`. None leaves it to the sensible one."""

    def __init__(self):
        self.replies, self.asked = {}, []

    def __call__(self, body):
        asked = Asked.of(body)
        self.asked.append(asked)
        reply = self.replies.get(asked.task, self.replies.get("any"))
        reply = reply(asked) if callable(reply) else reply
        return sensible(asked) if reply is None else reply

    def texts(self, task):
        return [asked.text for asked in self.asked if asked.task == task]
