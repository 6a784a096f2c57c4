"""Ages over 89, which are rare enough to identify someone."""

import re
from collections.abc import Iterator

from dxgraph.language.masking.quantities import UNIT
from dxgraph.language.masking.spans import Span, follows, matches

_OLD = (
    r"(?:(?:9\d|1[01]\d)(?:\.\d)?(?!\d)|ninety(?:[ -](?:one|two|three|four|five|six|seven|eight|nine))?"
    r"|(?:one[ -])?hundred(?:[ -]and)?(?:[ -](?:one|two|three|four|five|six|seven|eight|nine))?)"
)
_AGE = re.compile(rf"(?i)(?=[91noh])(?<![\w.]){_OLD}")
_AGE_AFTER = re.compile(
    r"(?i)[ ‐‑–-]{0,2}(?:(?:years?|yrs?|y)\b(?! ago)|y[./]?o(?:[mf]|\b))|(?:st|nd|rd|th) birthday"
    r"|-? ?[mf]\b(?= (?:pres|p/w|brought|bib))"
)
_AGE_BEFORE = re.compile(
    r"(?i)\b(?:aged?(?:/sex)?(?: of| is)?|(?:s?he|who|patient|pt|mother|father|mum|mom|dad)(?: is| was"
    r"|['’]s)(?: now)?"
    r"|i am|i['’]m|turn(?:ed|s|ing)|(?:died|passed|passed away|deceased) at|lived to(?: be)?"
    r"|d\.)[\s:=]{1,3}\Z"
)
_NO_AGE = re.compile(rf"{UNIT}|/\d|[ -]?(?i:days?|weeks?|months?|hours?|minutes?|lbs?|pounds|degrees|on|f)\b")
_NINETIES = re.compile(r"(?i)\bin (?:his|her|their) (?:(?:early|mid|late)[ -])?(?P<it>90['’]?s|nineties)\b")
_APART = re.compile(
    r"(?i:mother|father|wife|husband|sister|brother|aunt|uncle)"
    r"(?:, | \()(?P<it>9\d|10\d)(?:\)|, [a-z])"
)
_SEX = re.compile(r" ?/?[MF]\b")
# 98 F is a temperature, unless it introduces the patient.
_INTRODUCTION = re.compile(
    r"(?:\A|\n|\b(?:[Aa]|is|[Pp]t|HPI:|ID:|[Pp]atient) |[a-z]{3}\. |[A-Z][a-z]{2,20}, |\| )\Z"
)


def find_ages(text: str) -> Iterator[Span]:
    yield from matches(_NINETIES, text, "AGE 90+")
    yield from matches(_APART, text, "AGE 90+")
    for span in matches(_AGE, text, "AGE 90+"):
        if (
            _AGE_AFTER.match(text, span.end)
            or (_SEX.match(text, span.end) and follows(_INTRODUCTION, text, span.start))
            or (not _NO_AGE.match(text, span.end) and follows(_AGE_BEFORE, text, span.start))
        ):
            yield span
