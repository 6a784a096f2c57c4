"""Reads values that come with their own normal range: "GGT 85 U/L (normal: 5-50)"."""

import bisect
import re
from collections.abc import Iterator
from dataclasses import dataclass

from dxgraph.language.records.sentence import word_class
from dxgraph.language.tokens import Tokens

_NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d{1,7})(?:\.\d{1,4})?"
_RANGE = re.compile(
    r"[(\[](?:N|(?i:normal|reference|ref\.?)(?: (?i:range|values?|interval))?)[\s:=,]{0,3}"
    rf"(?:(?P<least>{_NUMBER}) ?(?:-|–|to) ?(?P<most>{_NUMBER})"
    rf"|[<≤] ?(?P<below>{_NUMBER})|[>≥] ?(?P<above>{_NUMBER}))"
    r"(?![\d,.]\d)"
)
# A unit with a power of ten may be on another scale than the range, so it does not match.
_VALUE = re.compile(
    rf"(?<![\w.,/^×-])(?<![x×*] )({_NUMBER})\s?(?:%|[a-zA-Zµμ]{{1,12}}(?:/[a-zA-Zµμ]{{1,4}})?)?\s?$"
)
_LONGEST_VALUE = 32
_LONGEST_LABEL = 4


@dataclass(frozen=True)
class RangedValue:
    """Its label starts at token `first`, and `last` is the number. `side` is "low", "high" or nothing."""

    first: int
    last: int
    label: str
    side: str

    @property
    def finding(self) -> str:
        return f"{'low' if self.side == 'low' else 'elevated'} {self.label}"


def ranged_values(tokens: Tokens) -> Iterator[RangedValue]:
    for limits in _RANGE.finditer(tokens.text):
        if given := _VALUE.search(tokens.text, max(0, limits.start() - _LONGEST_VALUE), limits.start()):
            value = _number(given[1])
            least, most = limits["least"] or limits["above"], limits["most"] or limits["below"]
            side = (
                "low"
                if least and value < _number(least)
                else "high"
                if most and value > _number(most)
                else ""
            )
            last = bisect.bisect_right(tokens.starts, given.start()) - 1
            first, stop = _label(tokens, last)
            label = tokens.slice(first, stop) if first < stop else ""
            yield RangedValue(first, last, label.lower() if label.istitle() else label, side)


def _number(digits: str) -> float:
    return float(digits.replace(",", ""))


def _label(tokens: Tokens, value: int) -> tuple[int, int]:
    words, stop = tokens.words, value
    while stop > max(0, value - _LONGEST_LABEL) and (
        words[stop - 1].text in ":=" or words[stop - 1].lower in word_class("leads to a value")
    ):
        stop -= 1
    if stop > 3 and words[stop - 1].text == ")" and words[stop - 3].text == "(":  # its abbreviation
        stop -= 3
    first = stop
    while first > max(0, stop - _LONGEST_LABEL) and (
        words[first - 1].content or words[first - 1].text == "-"
    ):
        first -= 1
        if "\n" in tokens.gap_before(first):
            break
    while first < stop and (
        words[first].degree or words[first].punctuation or words[first].stem in ("high", "low")
    ):
        first += 1
    return first, stop
