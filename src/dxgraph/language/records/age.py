"""Finds the patient's age, which decides what a normal pulse or blood count is."""

import re

from dxgraph.language.wordlists import equivalents

_ADULT = 40
_OPENING_CHARS = 400
_NUMBERS = equivalents("record_words", "number")
_STAGES = equivalents("record_words", "stage of life")
_COUNT = rf"(?<![\w.-])(\d{{1,3}}(?:\.\d)?|{'|'.join(_NUMBERS)})"
_UNIT = r"(hour|day|week|month|year|yr|mo)s?"
_AGE = re.compile(
    rf"(?i){_COUNT}[\s-]*(?:{_UNIT}[\s-]+(?:old|of age)|y/?o|y\.o)\b|\bage[d:]\s*{_COUNT}\b(?:\s*{_UNIT}\b)?"
)
_STAGE = re.compile(rf"(?i)\b(?:{'|'.join(_STAGES)})\b")
_PER_YEAR = {"hour": 8766, "day": 365, "week": 52, "month": 12, "mo": 12}


def age_in_years(text: str) -> int:
    """A patient of no stated age is taken for an adult."""
    stated = stated_age(text)
    return stated[0] if stated else _ADULT


def stated_age(text: str) -> tuple[int, tuple[int, int]] | None:
    """The first age that the text's opening gives, in years, and where."""
    opening = text[:_OPENING_CHARS]
    if stated := _AGE.search(opening):
        count, unit = (stated[1] or stated[3]).casefold(), (stated[2] or stated[4] or "").casefold()
        number = _NUMBERS.get(count, count)
        years = int(float(number) / _PER_YEAR.get(unit, 1)) if number[0].isdigit() else _ADULT
        return years, stated.span()
    stage = _STAGE.search(opening)
    return (int(_STAGES.get(stage[0].casefold(), _ADULT)), stage.span()) if stage else None
