"""Reads vital signs and laboratory values that are clearly outside the normal range for the patient's age."""

import bisect
import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.matching import Span
from dxgraph.language.records.age import age_in_years
from dxgraph.language.records.ranges import ranged_values
from dxgraph.language.records.sentence import word_class
from dxgraph.language.tokens import Tokens, name_words
from dxgraph.language.wordlists import phrases_in, section_lines

_LINK_WORDS = "|".join(sorted(word_class("leads to a value")))
_LINK = rf"(?:[\s:=(,|–—*]|-(?=\s)|\b(?:{_LINK_WORDS})\b|\([a-z]{{1,4}}\)){{0,14}}"
_VALUE = r"(?P<value>\d{1,3}(?:,\d{3})+|\d{1,7}(?:[.,]\d{1,3})?)(?: ?/ ?(?P<diastolic>\d{2,3})\b)?(?!\d)"
_UNIT = (
    r"(?: ?(?P<unit>%|[°º] ?[cf]?\b|[℃℉]|[cf]\b|/ ?[a-zµμ]+\^?[3³]?|[x×*] ?10[^\s,;.]{0,8}"
    r"|[a-zµμ]+ ?/ ?[a-zµμ]+|bpm|mm ?hg))?"
)
_NO_RESULT = re.compile(
    r"(?i) ?-?(?:day|week|month|year|hour|minute|time|(?:mg|g|ml|meq|mmol|cm|units?)\b(?! ?/))"
)
_HIGH_DIASTOLIC = 90
_REACH_OF_A_FLUID = 12  # tokens


@dataclass(frozen=True)
class _Scale:
    """How to read a value between `least` and `most` in a unit that fits `unit`."""

    unit: str
    least: float
    most: float
    low: float
    high: float

    def fits(self, value: float, unit: str) -> bool:
        in_unit = not unit if self.unit == "-" else self.unit.strip("*") in unit
        return in_unit and self.least <= value <= self.most


@dataclass(frozen=True)
class _Measure:
    youngest: int
    oldest: int
    when_low: str
    when_high: str
    scales: list[_Scale]


@functools.cache
def _measures() -> tuple[re.Pattern[str], dict[str, list[_Measure]]]:
    by_name = defaultdict(list)
    for ages, lines in section_lines("measurements").items():
        youngest, oldest = map(int, ages.split(" to "))
        for line in lines:
            names, findings, *scales = (part.strip() for part in line.split(";"))
            low, high = (name.strip() for name in findings.split("/"))
            parsed = [_Scale(unit, *map(float, limits)) for unit, *limits in map(str.split, scales)]
            for name in phrases_in(names):
                by_name[name].append(_Measure(youngest, oldest, low, high, parsed))
    names = _any_name(by_name)
    return re.compile(rf"(?i)\b(?P<name>{names})(?![a-z]){_LINK}{_VALUE}{_UNIT}"), dict(by_name)


def _any_name(names: Iterable[str]) -> str:
    """A pattern for the names, longest first. Grouped by initial, it tries only a few at each word."""
    rests = defaultdict(list)
    for name in sorted(names, key=len, reverse=True):
        rests[name[0]].append(re.escape(name[1:]).replace(r"\ ", r"\s{1,3}"))
    groups = "|".join(f"{re.escape(initial)}(?:{'|'.join(group)})" for initial, group in rests.items())
    return rf"(?=\w)(?:{groups})"


def measured_findings(lexicon: Lexicon, tokens: Tokens) -> list[Span]:
    """In order. A range that the text gives for a value takes the place of the usual one."""
    pattern, measures = _measures()
    age = age_in_years(tokens.text)
    ranged = {value.last: value for value in ranged_values(tokens)}
    spans = []
    for match in pattern.finditer(tokens.text):
        first = bisect.bisect_left(tokens.starts, match.start())
        stop = bisect.bisect_left(tokens.starts, match.end())
        if first == stop or _is_something_else(tokens, match, first):
            continue
        own = ranged.get(bisect.bisect_right(tokens.starts, match.start("value")) - 1)
        for measure in measures.get(" ".join(match["name"].lower().split()), ()):
            if own and (name := {"low": measure.when_low, "high": measure.when_high}.get(own.side)):
                ranged.pop(own.last, None)
            else:
                name = (
                    _finding(measure, match) if measure.youngest <= age <= measure.oldest and not own else ""
                )
            if name:
                spans.append(Span(first, stop, _concept(lexicon, name), measured=True))
                break
    spans += (
        Span(one.first, one.last + 1, _concept(lexicon, one.finding), measured=True)
        for one in ranged.values()
        if one.side and one.label
    )
    return sorted(spans, key=lambda span: span.first)


def findings_ruled_out(lexicon: Lexicon, tokens: Tokens) -> Iterator[Concept]:
    """What values in the normal range say that the patient has not."""
    pattern, measures = _measures()
    age = age_in_years(tokens.text)
    for match in pattern.finditer(tokens.text):
        if _is_something_else(tokens, match, bisect.bisect_left(tokens.starts, match.start())):
            continue
        for measure in measures.get(" ".join(match["name"].lower().split()), ()):
            if measure.youngest <= age <= measure.oldest and _finding(measure, match) == "":
                yield from (_concept(lexicon, name) for name in (measure.when_low, measure.when_high) if name)


def _concept(lexicon: Lexicon, name: str) -> Concept:
    words = name_words(name)
    known = lexicon.lookup(words) or lexicon.link(f"{name} blood")
    return known or lexicon.open_concept(words, name, "finding", None)


def _is_of_another_fluid(tokens: Tokens, first: int) -> bool:
    for word in reversed(tokens.words[max(0, first - _REACH_OF_A_FLUID) : first + 1]):
        if word.text in (".", ";") or word.lower in word_class("of the blood"):
            return False
        if word.lower in word_class("other fluid"):
            return True
    return False


def _is_something_else(tokens: Tokens, match: re.Match[str], first: int) -> bool:
    """True of a dose, a duration, and the value of another specimen: "urine sodium", "fetal heart rate"."""
    earlier = tokens.words[max(0, first - 2) : first]
    if earlier and earlier[-1].text in (",", ";", "."):
        earlier = []
    if any(word.lower in word_class("other specimen") for word in earlier):
        return True
    if _is_of_another_fluid(tokens, first):
        return True
    # "T 38" and "K 6" are values; "p 0.05", "t(9;22)" and the "hr" of "24 hr 120" are not.
    name = match["name"]
    unclear = (len(name) == 1 and name.islower()) or (name == "hr" and bool(earlier) and earlier[-1].number)
    return unclear or _NO_RESULT.match(tokens.text, match.end("value")) is not None


def _finding(measure: _Measure, match: re.Match[str]) -> str | None:
    """Empty for a normal value, and None for one that cannot be read."""
    digits = match["value"]
    value = float(digits.replace(",", "") if re.search(r",\d{3}", digits) else digits.replace(",", "."))
    unit = (match["unit"] or "").lower().replace(" ", "")
    diastolic = match["diastolic"]
    if diastolic and measure.when_high != "hypertension":
        return None
    scale = next((scale for scale in measure.scales if scale.fits(value, unit)), None)
    if scale is None or (scale.low, scale.high) == (scale.least, scale.most):  # a unit of something else
        return None
    if value < scale.low:
        return measure.when_low or None
    is_high = value > scale.high or int(diastolic or 0) >= _HIGH_DIASTOLIC
    return (measure.when_high or None) if is_high else ""
