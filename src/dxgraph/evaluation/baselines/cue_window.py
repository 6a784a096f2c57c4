"""Reads a span's context from a few cues in the words before it, in the manner of NegEx."""

import re

_WINDOW = 6
_CUES = {
    "negated": "no|not|without|denies|denied|denying|negative for|absence of|free of|never|neither|nor",
    "hypothetical": "if|should|return for|call for|in case of|as needed for|watch for",
    "historical": "history|past|previous|previously|prior|status post",
    "not the patient": "family|mother|father|sister|brother|aunt|uncle|grandmother|grandfather|son|daughter",
    "possible": "possible|possibly|probable|likely|suspected|may|might|rule out",
}
_SCOPE_END = re.compile(r"[.;!?]\s|\b(?:but|however|although)\b")


def context_of(text: str, start: int) -> set[str]:
    """The labels that have a cue in the window, within the clause."""
    clause = _SCOPE_END.split(text[:start].lower())[-1]
    window = " ".join(re.findall(r"\w+", clause)[-_WINDOW:])
    return {label for label, cues in _CUES.items() if re.search(rf"\b(?:{cues})\b", window)}
