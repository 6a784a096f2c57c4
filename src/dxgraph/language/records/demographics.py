"""Reads the age and sex with which a record introduces its patient, and the risk factors in them."""

import re
from dataclasses import dataclass
from typing import Literal

from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.records.age import stated_age

OLDER_FROM = 65
_OPENING_CHARS = 400
_SEX = r"(?P<sex>(?P<male>man|male|boy|gentleman)|woman|female|girl|lady)\b"
_SEX_AFTER_AGE = re.compile(rf"(?i)\b(?:old|y/?o)\b[\s,]+(?:[\w-]+[\s,]+){{0,3}}?{_SEX}")
_SEX_FIRST = re.compile(
    rf"(?i)\W*(?:(?:an?|the|this|i|am|young|old|elderly|pregnant|\d+)[\s,]+){{0,4}}{_SEX}"
)

Offsets = tuple[int, int]


@dataclass(frozen=True)
class Patient:
    """`traits` are the names of risk factors, each with the words that give it."""

    age: int | None
    sex: Literal["female", "male"] | None
    traits: dict[str, Offsets]


def patient_in(text: str) -> Patient:
    opening, age = text[:_OPENING_CHARS], stated_age(text)
    traits = {"older age": age[1]} if age and age[0] >= OLDER_FROM else {}
    sex: Literal["female", "male"] | None = None
    if named := _SEX_AFTER_AGE.search(opening) or _SEX_FIRST.match(opening):
        sex = "male" if named["male"] else "female"
        traits[f"{sex} sex"] = named.span("sex")
    return Patient(age[0] if age else None, sex, traits)


def demographics(lexicon: Lexicon, text: str) -> list[Concept]:
    """Male sex and older age, for "A 70-year-old man"."""
    return [concept for name in patient_in(text).traits if (concept := lexicon.link(name))]
