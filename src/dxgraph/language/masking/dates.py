"""Dates that are finer than a year."""

import re
from collections.abc import Iterator

from dxgraph.language.masking.quantities import UNIT
from dxgraph.language.masking.spans import Span, follows, matches

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_D, _M, _YEAR = r"(?:3[01]|[12]\d|0?[1-9])", r"(?:1[0-2]|0?[1-9])", r"(?:19|20)\d\d"
_DAY = rf"{_D}(?:st|nd|rd|th)?"
_ORDINAL = (
    r"(?:(?:twenty|thirty)[ -])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|twentie|thirtie)th)"
)
_END = rf"(?![\d]|[./]\d|{UNIT})"
_THEN_YEAR = rf"\.?(?:,?\s{{0,2}}(?:of )?{_YEAR}|,? ['’]\d\d)"
_NUMERIC = re.compile(
    rf"(?=\d)(?<![^\W_])(?<!\d[./])(?:{_YEAR}([/.-]){_M}\1{_D}(?:T[\d:.]{{5,15}}Z?)?"
    rf"|(?:{_D}([/.-]){_M}\2|{_M}([/.-]){_D}\3)(?:{_YEAR}|\d\d)|{_D} ?/ ?{_D} ?/ ?{_YEAR}"
    rf"|{_M}/{_YEAR}(?<!1/2000)|{_YEAR}-(?:0[1-9]|1[0-2])(?!-)){_END}"
)
_DAY_FIRST = re.compile(
    rf"(?i)(?=\d)(?<![\w.]){_DAY}(?:(?: ?[-–] ?{_DAY})?(?:\s(?:of\s)?|)(?:{_MONTH}{_THEN_YEAR}"
    rf"|{_MONTH} ?\d\d(?![:\d])|(?!(?-i:may|dec|MAR)\b){_MONTH})|[-/.]{_MONTH}(?:[-/.](?:{_YEAR}|\d\d))?)"
    rf"(?!\d)"
)
_MONTH_FIRST = re.compile(
    rf"(?i)\b(?=[jfmasond]){_MONTH}(?:\.?[\s-](?:the )?{_DAY}(?: ?[-–] ?{_DAY})?(?:{_THEN_YEAR}|-{_YEAR})"
    rf"|{_THEN_YEAR}|[-/](?:{_YEAR}|\d\d)"
    rf"|(?<!(?-i:may|dec))\.?\s(?:the )?(?:{_DAY}(?:[-–]{_DAY})?|{_ORDINAL}))\b{_END}"
)
_DAY_ALONE = re.compile(
    r"(?i)\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day,? (?:the )?|on the (?=\w{3,4}(?:[.,;)]| at "
    r"| and (?!\d))))"
    rf"(?P<it>{_D}(?:st|nd|rd|th))\b"
)
_LEAD = re.compile(r"(?i)\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|satur|sun)(?:day)?,? (?:the )?)\Z")
_HOLIDAY = re.compile(r"(?:Christmas|Boxing|New Year['’]?s) (?:Day|Eve)(?: \d{4})?")
_IN_WORDS = re.compile(rf"(?i)\b(?=[fsten]){_ORDINAL} (?:day )?of {_MONTH}(?:{_THEN_YEAR})?")
# Without a cue these are scores, grades, or the 3/7 that means three days.
_DAY_AND_MONTH = re.compile(
    rf"(?=\d)(?<![\w./])(?:{_M}/{_D}|{_D}/{_M}){_END}(?! ?(?:pain|strength|power|murmur|of|NS|normal"
    rf"|saline)\b)"
)
_PADDED = re.compile(r"0\d/\d\d|\d\d/0\d")
_DAY_CUE = re.compile(
    r"(?i)\b(?:on|dated?|admitted|discharged|seen|until|due|lmp|edd|do[sb]|appt|appointment|next|visit|f/u"
    r"|rtc|collected|drawn|signed|done|scheduled for|(?:mon|tues|wednes"
    r"|thurs|fri|satur|sun)day|since(?! \d/(?:7|12)))[\s:,]{1,3}\Z"
)
_BIRTH = re.compile(
    r"(?i)\b(?=[db])(?:d\.?o\.?b\.?|date of birth|birth ?date|born(?: on)?)[\s:=#-]{0,4}"
    r"(?P<it>\d{4,8}|\d\d?[ /.-]\d\d?[ /.-]\d{2,4})\b"
)


def find_dates(text: str) -> Iterator[Span]:
    for pattern in (_NUMERIC, _DAY_FIRST, _MONTH_FIRST, _IN_WORDS, _DAY_ALONE, _HOLIDAY, _BIRTH):
        for span in matches(pattern, text, "DATE"):
            lead = _LEAD.search(text, max(0, span.start - 16), span.start)
            yield span._replace(start=lead.start()) if lead else span
    for span in matches(_DAY_AND_MONTH, text, "DATE"):
        if follows(_DAY_CUE, text, span.start) or _PADDED.fullmatch(text, span.start, span.end):
            yield span
