"""Street addresses and post codes."""

import re
from collections.abc import Iterator

from dxgraph.language.masking.dictionary import listed
from dxgraph.language.masking.quantities import UNIT
from dxgraph.language.masking.spans import Span, matches


def _any(section: str) -> str:
    return "(?:" + "|".join(sorted(listed(section), key=lambda entry: (-len(entry), entry))) + ")"


_WORD = r"(?:(?:St|Mt|Ft|[NSEW])\.|[A-ZÀ-Þ][\w'’-]{0,24}+)"
_TOWN = rf"{_WORD}(?: (?:upon |on |under )?{_WORD}){{0,2}}"
_STREET_WORDS = rf"(?:(?:{_WORD}|\d{{1,3}}(?i:st|nd|rd|th)|de|la|del) ){{1,4}}"
_STREET, _SHORT, _OTHER = (_any(kind) for kind in ("street", "street abbreviation", "street with a number"))
_FLAT = r"(?i:(?:apt|apartment|flat|unit|suite|ste|lot)\b\.? ?#?|#)(?:\d{1,5}-?[A-Za-z]?|[A-Z]\d{0,3})\b"
_HOUSE = rf"(?:{_FLAT}(?:,? |/)(?:{_TOWN}, )?)?\d{{1,6}}[A-Za-z]?(?:[-/]\d{{1,4}})?,? "
_STATE = rf"(?:{_any('state code')}|(?i:{_any('state')}))"
_ZIP = rf"\d{{5}}(?:-\d{{4}})?\b(?!{UNIT})"
# British, Canadian and Irish. The letters that Britain does not use keep "C5 6th" and "T2 5MM" out.
_POST_CODE = (
    r"(?:[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? ?\d(?!TH|ND|RD)[ABD-HJLNP-UW-Z]{2}|[A-Z]{2}\d\d? \d[A-Z]{2}"
    r"|(?!T\dN|G\dP)[A-Z]\d[A-Z] ?\d[A-Z]\d|[ADEFHKNPRVWXY]\d\d [A-Z](?:\d\d[A-Z\d]|[A-Z]\d\d|\d[A-Z]\d))\b"
)
_REGION = (
    rf"(?:{_STATE},? (?:{_ZIP}|{_POST_CODE})|(?:NSW|VIC|QLD|TAS|ACT|WA|SA|NT) \d{{4}}\b(?!{UNIT})"
    rf"|{_POST_CODE})"
)
_TAIL = (
    rf"(?: [NS][EW]\b)?(?:\.?,? {_FLAT})?(?:\.?(?:,?\s{{1,8}}{_TOWN}){{0,3}}?,?\s{{1,8}}(?:{_REGION}|{_ZIP})"
    rf"|(?:\.?, (?!(?:Dr|Mrs?|Ms|DOB|MRN|NHS|Tel|Phone)\b){_TOWN}(?![:\w])){{1,2}}(?: \d{{4}}\b)?)?"
)
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?=[\dAFUS]){_HOUSE}(?:{_STREET_WORDS}(?!(?:ST|CT)\b(?!, [A-Z]+ [A-Z]{{2}} \d{{5}}| APT)"
        rf"|Dr\.? [A-Z][a-z]++(?!,| \d))"
        rf"(?=[A-Z])(?i:{_STREET}|{_SHORT}|{_OTHER})\b|(?:County Road|Highway|Hwy|Route) \d{{1,4}}"
        rf"|(?:[Rr]ue|Calle|Via|Avenida|Camino|Avenue) (?:de |du |la |del ){{0,2}}{_TOWN}){_TAIL}",
        rf"\b(?i:lives at|living at|address(?: is)?:?) (?P<it>{_HOUSE}(?:[a-z]{{2,20}} ){{1,3}}"
        rf"(?:{_SHORT}|{_OTHER})\b(?:,? {_FLAT})?)",
        rf"\b\d{{1,5}} (?:(?!(?:the|a|on|in|of|to|per)\b)[a-z]{{2,20}} ){{1,2}}(?:{_STREET}|rd|ave"
        rf"|blvd)\b{_TAIL}",
        rf"\b(?=[A-Z])(?:{_WORD} ){{1,2}}(?=[A-Z])(?:{_STREET.title()}|Rd|Ave|Blvd)\b(?! [A-Z][a-z]){_TAIL}",
        rf"\b(?=[Pp])(?i:p\.? ?o\.? box) \d{{1,6}}{_TAIL}",
        rf"\b(?=[A-Z])(?:{_TOWN},? )?{_REGION}",
        r"(?i)\b(?=[zpe])(?:zip(?: ?code)?|post(?:al)? ?code|eircode)(?:[\s:#\"|*]|is){1,4}"
        r"(?P<it>\d{4,6}(?:-\d{4})?|[a-z]{1,2}\d[a-z\d]?(?: ?\d[a-z][a-z\d])?)\b",
        r"(?m)(?:^|\| ?|  )(?i:(?:home |patient |mailing )?addr(?:ess)?):[ \t]{0,20}"
        r"(?P<it>(?:(?! ?[A-Z]\w{1,12}:| {2}|\. [A-Z][a-z]++ [a-z])[^\n|;]){3,120})",
    )
]


def find_addresses(text: str) -> Iterator[Span]:
    for pattern in _PATTERNS:
        yield from matches(pattern, text, "ADDRESS")
