"""Reads vital signs and laboratory values that are clearly outside an adult's normal range."""

import bisect
import functools
import re
from dataclasses import dataclass

from dxgraph.language.lexicon import Lexicon
from dxgraph.language.matching import Span
from dxgraph.language.tokens import Tokens
from dxgraph.language.wordlists import phrases_in, section_lines

_BETWEEN = (
    r"(?:[\s:=(,]|\b(?:is|was|were|are|of|at|to|level|count|concentration|reading|measured|had|has|now"
    r"|rose|risen|fell|fallen|dropped|up|down|only|about|around|reached|elevated|raised|low|high)\b){0,12}"
)
_VALUE = r"(?P<value>\d{1,3}(?:,\d{3})+|\d{1,7}(?:[.,]\d{1,2})?)(?:\s?/\s?(?P<second>\d{2,3})\b)?"
_UNIT = (
    r"\s?(?P<unit>%|°\s?[cf]?|[cf]\b|/\s?[a-zµμ]+[3³]?|[x×]\s?10\S{0,5}|[a-zµμ]+\s?/\s?[a-zµμ]+|bpm|mm\s?hg)?"
)
_DURATION = re.compile(r"(?i)\s?-?(?:day|week|month|year|hour|time|mg\b(?!\s?/)|units?\b)")
_CHILD = re.compile(
    r"(?i)\b(?:(?:\d+|\w+)[\s-](?:day|week|month)s?[\s-]old|(?<![\d-])(?:\d|1[01])[\s-]years?[\s-]old"
    r"|newborn|neonate|infant|toddler)\b"
)


@dataclass(frozen=True)
class _Scale:
    """How to read a value between `least` and `most`, whose unit contains `unit`."""

    unit: str
    least: float
    most: float
    low: float
    high: float


@dataclass(frozen=True)
class _Measure:
    when_low: str
    when_high: str
    adults_only: bool
    scales: list[_Scale]


@functools.cache
def _measures() -> tuple[re.Pattern[str], dict[str, _Measure]]:
    by_name = {}
    for group, lines in section_lines("measurements").items():
        for line in lines:
            names, findings, *scales = (part.strip() for part in line.split(";"))
            low, high = (name.strip() for name in findings.split("/"))
            parsed = [
                _Scale(unit.strip("*"), *map(float, limits)) for unit, *limits in map(str.split, scales)
            ]
            by_name.update(dict.fromkeys(phrases_in(names), _Measure(low, high, group == "adults", parsed)))
    names = "|".join(map(re.escape, sorted(by_name, key=len, reverse=True)))
    return re.compile(rf"(?i)\b(?P<name>{names})(?![a-z]){_BETWEEN}{_VALUE}{_UNIT}"), by_name


def measured_findings(lexicon: Lexicon, tokens: Tokens) -> list[Span]:
    pattern, measures = _measures()
    spans = []
    child = _CHILD.search(tokens.text[:300])
    for match in pattern.finditer(tokens.text):
        measure = measures.get(match["name"].lower())
        if not measure or (child and measure.adults_only) or _DURATION.match(tokens.text, match.end("value")):
            continue
        name = _finding(measure, match)
        concept = lexicon.link(name) if name else None
        first = bisect.bisect_left(tokens.starts, match.start())
        stop = bisect.bisect_left(tokens.starts, match.end())
        if concept and first < stop:
            spans.append(Span(first, stop, concept, measured=True))
    return spans


def _finding(measure: _Measure, match: re.Match[str]) -> str:
    digits = match["value"]
    value = float(digits.replace(",", "") if re.search(r",\d{3}", digits) else digits.replace(",", "."))
    unit = (match["unit"] or "").lower()
    if (measure.when_high == "hypertension") != bool(match["second"]):
        return ""
    for scale in measure.scales:
        if scale.unit in unit and scale.least <= value <= scale.most:
            if value < scale.low:
                return measure.when_low
            return measure.when_high if value > scale.high else ""
    return ""
