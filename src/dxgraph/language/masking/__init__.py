"""Replaces names, contact details and identifiers in a record with placeholders."""

import re
from collections.abc import Sequence

from dxgraph.language.lexicon import Lexicon

_RULES = [
    ("[EMAIL]", re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")),
    ("[URL]", re.compile(r"\b(?:https?://|www\.)\S+")),
    ("[DATE]", re.compile(r"\b(?:\d\d?/\d\d?/\d{2,4}|\d{4}-\d\d-\d\d)\b")),
    ("[PHONE]", re.compile(r"\(?\b\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b")),
    ("[ID]", re.compile(r"\b(?:\d{3}-\d\d-\d{4}|[A-Z]{0,3}\d{7,})\b")),
    (r"\1[NAME]", re.compile(r"\b((?:Mrs?|Ms|Dr)\.? )[A-Z][\w'-]+(?: [A-Z][\w'-]+)?")),
]


def mask(text: str, lexicon: Lexicon, known: Sequence[str] = ()) -> str:
    """`known` are the row's own id, patient and encounter."""
    for value in known:
        if len(value) > 3:
            text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", "[ID]", text)
    for placeholder, pattern in _RULES:
        text = pattern.sub(placeholder, text)
    return text
