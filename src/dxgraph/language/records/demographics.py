"""Reads the risk factors that a record gives in how it introduces its patient."""

import re

from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.records.age import age_in_years

_OLDER_FROM = 65
_OPENING_CHARS = 400
_SEX_AFTER_AGE = re.compile(
    r"(?i)\b(?:old|y/?o)\b[\s,]+(?:[\w-]+[\s,]+){0,3}?(?:(man|male|boy|gentleman)|woman|female|girl|lady)\b"
)


def demographics(lexicon: Lexicon, text: str) -> list[Concept]:
    """Male sex and older age, for "A 70-year-old man"."""
    names = ["older age"] if age_in_years(text) >= _OLDER_FROM else []
    if sex := _SEX_AFTER_AGE.search(text[:_OPENING_CHARS]):
        names.append("male sex" if sex[1] else "female sex")
    return [concept for name in names if (concept := lexicon.link(name))]
