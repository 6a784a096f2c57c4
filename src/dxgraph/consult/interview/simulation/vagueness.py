"""Takes the details out of what a patient says: "sharp pain for 3 days" is "weird pain for a while"."""

import functools
import re
from collections.abc import Collection

from dxgraph.consult.interview.simulation.speech import data

_TERM = re.compile(r"<([a-z]+)>")
_ARTICLE = re.compile(r"\b(a)n? (?=(?:(odd|annoying|arm)|weird|belly|back|leg|hand|spot)\b)", re.IGNORECASE)
_SPARE = re.compile(r" +(?=[ ,.;])")


def blurred(text: str, details: Collection[str]) -> str:
    said = text
    for detail, rules in _rules().items():
        for rule, vaguer in rules if detail in details else ():
            said = rule.sub(vaguer, said)
    if said == text:
        return text
    said = _SPARE.sub("", _ARTICLE.sub(lambda one: f"{one[1]}{'n' * bool(one[2])} ", said)).strip()
    return said[:1].upper() + said[1:] if text[0].isupper() else said


@functools.cache
def _rules() -> dict[str, list[tuple[re.Pattern[str], str]]]:
    terms = data("vagueness")["terms"]
    return {
        detail: [
            (re.compile(_TERM.sub(lambda name: terms[name[1]], rule), re.IGNORECASE), vaguer)
            for rule, vaguer in rules
        ]
        for detail, rules in data("vagueness")["rules"].items()
    }
