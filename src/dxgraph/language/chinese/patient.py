"""Reads the patient's age and sex."""

import re
from dataclasses import dataclass

from dxgraph.language.chinese.lists import pattern
from dxgraph.language.chinese.people import People
from dxgraph.language.chinese.script import fold
from dxgraph.language.chinese.turns import Turns
from dxgraph.schema.visits import Sex

_OLDEST = 125
_DIGITS = dict(zip("零一二三四五六七八九两", [*range(10), 2], strict=True))
_YEARS_IN = {"岁": 1, "年": 1, "月": 1 / 12, "周": 7 / 365, "星期": 7 / 365, "天": 1 / 365, "日": 1 / 365}
_YEARS_IN |= {"小时": 1 / 8760, "分钟": 1 / 525600}

_NUMBER = r"(?:(?<![\d.])\d{1,3}(?:\.\d{1,2})?|[零一二三四五六七八九十两百]{1,4}|半)"
_SMALL_UNIT = r"(?:月|周(?!岁)|星期|天|日|小时|分钟)"
_PART = re.compile(rf"({_NUMBER}) ?[多来几余]?个?(半)?多?[周虚]?(岁|年|{_SMALL_UNIT})(半(?!个?[月年天]))?")
_SHORT = rf"{_NUMBER} ?个?[半多]?{_SMALL_UNIT}半?(?:[零又]?{_NUMBER}天)?"
_YEARS = rf"{_NUMBER} ?[多来几余]?[周虚]?岁(?:半(?!个?[月年天])|[零又]?{_NUMBER}个?多?月(?![前来经]))?"
_NOT_NOW = r"(?!多?(?:的?时|那|[以之]?[前后]|开始|起|初潮|绝经|以[上下]))"
_NOT_A_WHILE = "(?![前来内后没不都未里以之])"
_ENDS = r"(?=多?[了啦]?(?:[\W_]|$))"
# The surest form comes first. Months and days are an age only beside a word that says so.
_AGES = (
    rf"(?<![^\W\d])[男女]性?[ ,、/]{{0,3}}(?P<age>(?>{_YEARS}|{_SHORT})){_ENDS}",
    rf"[年月日]龄[:是为 ]{{0,3}}(?P<age>{_YEARS}|{_SHORT})",
    r"年龄[:是为 ]{0,3}(?P<age>\d{1,3})(?![\d.])",
    rf"(?P<age>(?>{_YEARS})){_NOT_NOW}",
    rf"(?P<age>{_SHORT})多?(?:大(?![便小概约量腿哭多])|龄|的?<<babies>>){_NOT_NOW}",
    rf"(?:出生|生下来|生后)(?:才|刚|仅|已经?|第|后){{0,2}}(?P<age>(?>{_SHORT})){_NOT_NOW}",
    rf"<<babies>>[ ,]?(?:现在|今天|才|刚|满|快|已经?){{0,3}}(?P<age>(?>{_SHORT})){_NOT_A_WHILE}",
    rf"今年(?P<age>{_NUMBER}){_ENDS}",
)
_UNNUMBERED = {"newborn": 3 / 365, "a month old": 1 / 12, "a year old": 1.0}
_SEX_LABEL = r"(?:(?<![^\W\d])|(?<=性别)|(?<=患[者儿])|(?<=本人)|(?<=[岁年我]))([男女])(?:性|士|(?![^\W\d]))"


@dataclass(frozen=True)
class Patient:
    """`age` is in years, with fractions."""

    age: float | None
    sex: Sex | None


def patient_in(text: str) -> Patient:
    folded = fold(text)
    turns = Turns(folded)
    people = People(folded, turns)

    def own(template: str) -> re.Match[str] | None:
        for found in pattern("people", template).finditer(folded):
            labelled = folded[found.start() - 1 : found.start()] == "("
            if labelled or not (turns.is_doctors(found.start()) or people.other_at(found.start())):
                return found
        return None

    stated = (_years(found["age"]) for template in _AGES if (found := own(template)))
    implied = (years for section, years in _UNNUMBERED.items() if own(f"<<{section}>>"))
    age = next((years for years in stated if years <= _OLDEST), None)
    if age is None:
        age = next(implied, None)

    sex: Sex | None = None
    if label := own(_SEX_LABEL):
        sex = "male" if label[1] == "男" else "female"
    elif named := people.patient or ((found := own("<<male>>|<<female>>")) and found[0]):
        sex = _sex_of(named)
    if sex is None and not own("<<babies>>"):
        female, male = own("<<only women>>"), own("<<only men>>")
        sex = None if bool(female) == bool(male) else "female" if female else "male"
    return Patient(age, sex)


def _sex_of(person: str) -> Sex | None:
    if pattern("people", "<<male>>|<<male relatives>>").fullmatch(person):
        return "male"
    return "female" if pattern("people", "<<female>>|<<female relatives>>").fullmatch(person) else None


def _years(age: str) -> float:
    parts = _PART.findall(age)
    if not parts:
        return _number(age)
    return sum((_number(n) + 0.5 * bool(half or late)) * _YEARS_IN[unit] for n, half, unit, late in parts)


def _number(written: str) -> float:
    if written[0].isdigit():
        return float(written)
    if written == "半":
        return 0.5
    total = digit = 0
    for character in written:
        if character in _DIGITS:
            digit = _DIGITS[character]
        else:
            total, digit = total + (digit or 1) * (10 if character == "十" else 100), 0
    return total + digit
