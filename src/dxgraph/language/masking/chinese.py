"""Names, numbers, dates and addresses in Chinese, which has no capitals or spaces to tell them by."""

import re
from collections.abc import Iterator, Sequence

from dxgraph.language.chinese.lists import pattern
from dxgraph.language.chinese.script import HAN, fold, is_chinese
from dxgraph.language.masking.spans import Span, matches

_RUN = re.compile(f"[{HAN}]+")
_LONGEST_NAME = 4
_HALF_WIDTH = {code: code - ord("０") + ord("0") for code in range(ord("！"), ord("～") + 1)}

_SURNAME = "(?!<<no name>>)<<surname>>"
_ANY_SURNAME = "(?:<<surname>>|<<surname or word>>)"
_GIVEN = f"(?:(?!<<never in a name>>|<<title>>|<<after a name>>)[{HAN}])"
_ANY_NAME = f"(?P<it>(?!<<no name>>){_ANY_SURNAME}{_GIVEN}{{1,2}})"
_OPENING = f"(?:(?<![{HAN}])|<<before a name>>|<<patient>>|<<relation>>|<<title>>|<<staff>>|\\d床)"
_IS = r"(?:号码?)?[ :是为]{0,3}"
_NAMES = (
    rf"(?<![{HAN}])[{HAN}]{{2,8}}(?:[·•][{HAN}]{{2,6}}){{1,2}}",
    rf"<<field>> ?: ?(?P<it>{_GIVEN}{{2,4}})",
    rf"<<name label>>[ :是]{{0,2}}(?P<it>{_ANY_SURNAME}{_GIVEN}{{1,2}})",
    rf"小名[ :是叫]{{0,2}}(?P<it>{_GIVEN}{{2}})",
    rf"(?:[我他她贵]|(?<![{HAN}]))姓(?P<it>{_ANY_SURNAME})",
    rf"{_OPENING}(?P<it>{_SURNAME}{_GIVEN}{{1,2}}|[小老]{_SURNAME})",
    # A surname that is also a word needs more to show for it.
    rf"{_OPENING}{_ANY_NAME}(?:[,(/ ]{{1,2}}[男女]性?\W|<<after a name>>|[,( ]{{1,2}}1\d{{10}})",
    rf"(?!<<no name>>){_ANY_SURNAME}<<given>>{{2}}",
    rf"{_OPENING}(?P<it>(?!<<no name>>){_ANY_SURNAME}[小一子]?<<given>>)(?!{_GIVEN})",
    rf"(?:<<staff>>[ :]{{1,2}}|\d床){_ANY_NAME}",
    rf"{_OPENING}(?P<it>(?!向)<<surname or word>>)<<title>>",
    rf"{_OPENING}{_ANY_NAME}(?:先生|女士|小姐|教授|主任|大夫)(?![了的])",
    r"(?<![紧曲扩为感谢多])(?!何)(?P<it><<surname>>)<<title>>",
)
_NUMERAL = r"[\d〇零一二三四五六七八九十]"
_OTHERS = (
    ("ID", r"(?<!\d)\d{6}[ -]?(?:19|20)\d\d[ -]?[01]\d[0-3]\d[ -]?\d{3}[\dx](?!\d)"),
    ("PHONE", r"(?<![\d.])(?:\+?86[ -]?)?(?:1[3-9]\d[ -]?\d{4}[ -]?\d{4}|\(?0\d{2,3}\)?[ -]?\d{7,8})(?!\d)"),
    ("PHONE", rf"<<phone label>>{_IS}(?P<it>\+?\d(?:[ -]?\d){{6,14}})"),
    ("PHONE", r"[〇零幺一二三四五六七八九]{7,18}"),
    ("ID", rf"<<id label>>{_IS}(?P<it>[a-z\d][a-z\d_*-]{{3,30}}(?: \d{{3,6}}){{0,4}}(?:\(\w\))?)"),
    ("DATE", rf"(?<!\d){_NUMERAL}{{2,4}}年{_NUMERAL}{{1,2}}月(?:{_NUMERAL}{{1,3}}[日号])?"),
    ("DATE", rf"{_NUMERAL}{{1,2}}月{_NUMERAL}{{1,3}}[日号]"),
    ("AGE 90+", r"(?<![\d.])(?P<it>9\d|1[01]\d|(?:九十|一百零?)[一二三四五六七八九]?)多?周?岁"),
    ("ADDRESS", rf"<<address label>>[ :是在]{{0,2}}(?P<it>[{HAN}a-z\d-]{{2,40}}<<address end>>\d{{0,4}})"),
    (
        "ADDRESS",
        rf"[{HAN}]{{2,4}}(?:路|街|巷|胡同|大道)\d{{1,5}}[号弄](?:[\d-]{{1,6}}<<address end>>){{0,4}}",
    ),
    (
        "PLACE",
        rf"(?:<<before a place>>[ :]?|\()(?P<it>(?:(?!<<no place>>|<<before a place>>)[{HAN}]){{2}}"
        rf"(?:(?!<<before a place>>)[{HAN}]){{0,12}}?<<institution>>)",
    ),
)


def find_chinese(text: str, known: Sequence[str]) -> Iterator[Span]:
    if not _RUN.search(text):
        return
    folded = fold(text)
    for label, template in _OTHERS:
        yield from matches(pattern("masking", template), folded, label)
    names = [span for template in _NAMES for span in matches(pattern("masking", template), folded, "NAME")]
    yield from names
    yield from _repeats(folded, {folded[start:end] for start, end, _ in names}, "NAME")
    yield from _repeats(folded, {fold(value) for value in known if _RUN.search(value)}, "ID")


def without_chinese(text: str) -> str:
    """For the English rules, which would take a clause for a name, and miss a number that touches one.

    Offsets stay true. In English text a few characters are left, since they may well be a name.
    """
    if not _RUN.search(text):
        return text
    longest_left = 0 if is_chinese(text) else _LONGEST_NAME
    blanked = _RUN.sub(lambda run: run[0] if len(run[0]) <= longest_left else "。" * len(run[0]), text)
    return blanked.translate(_HALF_WIDTH)


def _repeats(text: str, names: set[str], label: str) -> Iterator[Span]:
    """A lone surname is not sought, as it is also part of other words."""
    for length in sorted({len(name) for name in names} - {1}):
        for start in range(len(text) - length + 1):
            if text[start : start + length] in names:
                yield Span(start, start + length, label)
