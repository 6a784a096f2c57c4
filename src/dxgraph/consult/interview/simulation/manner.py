"""What a persona makes of a true answer."""

import random
from dataclasses import dataclass

from dxgraph.consult.interview.simulation.speech import lines, pattern
from dxgraph.schema.interviews import Answer, Persona, Question

# The chance, for each question that a trait bears on, that it changes the answer. None is measured on people.
_BAFFLED = {"basic": 1.0, "intermediate": 0.5}
_LOST = {"moderate": 0.1, "high": 0.2}
_MIXED_UP = {"moderate": 0.05, "high": 0.15}
_FORGETS = 0.6
_SWAYED = 0.25
_REMARKS = 0.5


@dataclass(frozen=True)
class Truth:
    """`fact` is the one that speaks of the finding, if the case has facts."""

    answer: Answer
    fact: str = ""
    is_past: bool = False


@dataclass(frozen=True)
class Manner:
    """For one utterance."""

    persona: Persona
    in_chinese: bool
    draws: random.Random

    def opening(self, text: str) -> str:
        if not text:
            return ""
        persona = self.persona
        guess = self._line("guess") if persona.vague and persona.language == "advanced" else ""
        return self._joined(self.worded(text), guess, self._remark())

    def complaint(self, text: str) -> str:
        return self._joined(self.worded(text) or self._line("no_more"), self._remark())

    def answer(self, question: Question, truth: Truth) -> str:
        if instead := self._instead(question, truth):
            return self._line(instead)
        fact = "" if self.persona.personality == "impatient" else self.worded(truth.fact)
        return self._joined(self._line(truth.answer), fact, self._remark())

    def worded(self, text: str) -> str:
        return pattern("small_word").sub("", text) if self.persona.language == "basic" else text

    def _instead(self, question: Question, truth: Truth) -> str | None:
        """The line that takes the place of the truth."""
        persona, answer = self.persona, truth.answer
        is_past = truth.is_past or question.relation != "symptom"
        chances = {
            "not_understood": _BAFFLED.get(persona.language, 0)
            * bool(pattern("jargon").search(question.text)),
            "lost": _LOST.get(persona.confusion, 0),
            "absent" if answer == "present" else "present": _MIXED_UP.get(persona.confusion, 0),
            "forgotten": _FORGETS * (persona.recall == "low" and is_past),
            "refused": _SWAYED * (persona.personality == "distrustful"),
            "feared": _SWAYED * (persona.personality == "overanxious" and answer == "unsure"),
            "played_down": _SWAYED * (persona.personality == "pleasing" and answer == "present"),
        }
        return next((line for line, chance in chances.items() if self.draws.random() < chance), None)

    def _remark(self) -> str:
        personality = self.persona.personality
        speaks = personality == "verbose" or (personality != "plain" and self.draws.random() < _REMARKS)
        return self._line(personality) if speaks else ""

    def _line(self, name: str) -> str:
        ways = lines(name, self.in_chinese)
        return ways[int(self.draws.random() * len(ways))]  # only `random` is the same in every Python

    def _joined(self, *parts: str) -> str:
        """Each is a sentence of its own, or the next would read as a part of it."""
        *first, last = filter(None, parts)
        stop, gap = ("。", "") if self.in_chinese else (".", " ")
        return gap.join([*(part + stop * part[-1].isalnum() for part in first), last])
