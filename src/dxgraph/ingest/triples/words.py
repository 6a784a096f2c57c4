"""The names and cues of `words.toml`."""

import functools
import re
import tomllib
import unicodedata
from importlib import resources
from typing import Any

HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
HAS_HAN = re.compile(f"[{HAN}]")

_LONGEST_HEADING = 80
_NOT_LETTERS = re.compile(r"[\W_]+")
_ASIDE = re.compile(r"\([^()]*\)")


@functools.cache
def _data() -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / "words.toml").read_text("utf-8"))


@functools.cache
def entries(section: str, key: str) -> frozenset[str]:
    return frozenset(_data()[section][key].split())


@functools.cache
def look(key: str) -> re.Pattern[str]:
    return re.compile("|".join(_data()["looks"][key].split()), re.IGNORECASE)


@functools.cache
def personal_name() -> re.Pattern[str]:
    surnames, given, rare = (_data()["people"][key] for key in ("surnames", "given", "only_given"))
    return re.compile(f"[{surnames}][{given}{rare}]{{1,2}}|[{rare}][{given}{rare}]|[{given}][{rare}]")


def plain(heading: str) -> str:
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", heading).casefold())


@functools.lru_cache(maxsize=4_096)
def meaning_of(heading: str) -> str:
    """The key in `[columns]` that a column's name stands for, if any."""
    if len(heading) > _LONGEST_HEADING or heading.strip() == "_id":
        return ""
    name = plain(_ASIDE.sub("", unicodedata.normalize("NFKC", heading)))
    forms = [name, name.rstrip("0123456789一二三四五六七八九十")]
    for _ in range(2):
        forms += [form.removesuffix(end) for form in forms for end in _ends(form)]
        forms += [form.removeprefix(start) for form in forms for start in _starts(form)]
    return next((_meanings()[form] for form in forms if form in _meanings()), "")


def _ends(form: str) -> list[str]:
    return sorted(filter(form.endswith, entries("qualifiers", "after")))


def _starts(form: str) -> list[str]:
    return sorted(filter(form.startswith, entries("qualifiers", "before")))


@functools.cache
def _meanings() -> dict[str, str]:
    return {name: meaning for meaning in _data()["columns"] for name in entries("columns", meaning)}
