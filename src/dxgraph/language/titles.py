"""Reads the name of a disease out of an article's title."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from dxgraph.language.abbreviations import looks_abbreviated
from dxgraph.language.spelling import fold
from dxgraph.language.tokens import name_words
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import Word, forms_of

_PROCEDURE_ENDINGS = ("gram", "graphy", "scopy", "tomy", "plasty", "stomy", "centesis")
_ASIDE = re.compile(r"\s*\(([^()]*)\)")
_ALSO_CALLED = re.compile(r"(?i)^(?:also (?:known as|called)|formerly|aka)\s+")


def _any_of(section: str) -> str:
    return "|".join(map(re.escape, sorted(phrases("titles", section), key=lambda text: (-len(text), text))))


_PREFIX = re.compile(rf"(?i)^(?:(?:{_any_of('label')})\s*[-–—:]|(?:{_any_of('prefix')})\b)\s*")
_SUFFIX = re.compile(rf"(?i)\s*(?:[-–—:,]\s*(?:{_any_of('label')})\b.*|\b(?:{_any_of('suffix')}))$")
_PATIENTS = re.compile(rf"(?i)^(?:{_any_of('patients')})\s+|\s+(?:{_any_of('patients')})$")
_INITIALS = re.compile(r"([A-Z]{3,6})\s*[-–:]\s*(.+)")
_SUBJECTS = frozenset(map(fold, phrases("titles", "subject")))


@dataclass(frozen=True)
class Title:
    name: str
    other_names: tuple[str, ...]
    abbreviations: tuple[str, ...]


@functools.lru_cache(maxsize=20_000)
def parse_title(title: str) -> Title:
    """Reads "Overview - Pertussis (whooping cough)" as one name and one other."""
    asides = [_ALSO_CALLED.sub("", aside.strip()) for aside in _ASIDE.findall(title)]
    name = " ".join(_ASIDE.sub("", title).split()).rstrip("?.")
    name = _SUFFIX.sub("", _PREFIX.sub("", name)) or name
    if (led := _INITIALS.fullmatch(name)) and led[1] == "".join(word[0] for word in led[2].upper().split()):
        name, asides = led[2], [*asides, led[1]]
    if looks_abbreviated(name) and asides and not looks_abbreviated(asides[0]):
        name, asides[0] = asides[0], name
    asides = [aside for aside in asides if aside and aside.lower() not in phrases("titles", "aside")]
    # In "Cardiac effects of coronavirus (COVID-19)" the aside names only part of the title.
    if re.search(r"(?i)\b(?:of|in)\b", name) or not title.rstrip().endswith(")"):
        asides = [aside for aside in asides if looks_abbreviated(aside) and name[:1].upper() == aside[0]]
    return Title(
        name,
        tuple(aside for aside in asides if not looks_abbreviated(aside)),
        tuple(aside for aside in asides if looks_abbreviated(aside)),
    )


def without_patients(name: str) -> str:
    """The "asthma" of "Asthma in children", or nothing if the name does not say who has it."""
    rest = _PATIENTS.sub("", name)
    return rest if rest != name else ""


def may_name_one_disease(name: str) -> bool:
    """False for "Anatomy of the Heart", "Cataract Surgery" and "Diet and Diabetes"."""
    words = name_words(name)
    if not 0 < len(words) <= 12 or any(word.lower in phrases("titles", "no disease") for word in words):
        return False
    if words[-1].form in forms_of("no disease head") or words[-1].form.endswith(_PROCEDURE_ENDINGS):
        return False
    if _is_a_subject(words):
        return False
    if (
        words[-1].lower != "syndrome"
        and len(words) > 3
        and words[-1].head.startswith("disease")
        and words[-2].lower not in ("and", "or")
    ):
        return sum(bool(word.head.startswith("disease")) for word in words) == 1 or not any(
            word.lower in ("and", "or") for word in words
        )
    joined = any(word.lower in ("and", "or", "versus", "vs", "vs.", ";", ":") for word in words)
    return not joined or words[-1].lower == "syndrome"


def _is_a_subject(words: Sequence[Word]) -> bool:
    """True of "Teen development" and "Statins", but not of "Rickets due to lack of vitamins"."""
    return (
        (words[-1].form in _SUBJECTS or words[-1].drug)
        and not any(word.head.startswith(("disease", "finding")) for word in words[1:-1])
        and not words[0].head.endswith(("disease term", "finding term"))
    )
