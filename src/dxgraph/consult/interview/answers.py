"""Reads a patient's answer: a yes, a no, a "not sure", or words that say as much."""

import functools
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import get_args

from dxgraph.consult.interview.history import Reply
from dxgraph.consult.symptoms.complaint import Told, told_in
from dxgraph.language.chinese import fold
from dxgraph.language.complaints.glossary import Dictionary
from dxgraph.language.complaints.meaning import Meaning, meaning_of
from dxgraph.schema.interviews import Answer, Question
from dxgraph.schema.visits import Visit

_PAUSE = r"(?=\s*(?:[^\w\s]|$)|\s+(?:but|and|though|except)\b|(?<![a-z])\s)"
_GAP = re.compile(r"[\W_]*(?:(?:but|and|though)\b\s*|但是?|不过)?", re.IGNORECASE)
_APOSTROPHE = re.compile("['’`]")


@functools.lru_cache(maxsize=4096)
def reply_to(question: Question, words: str) -> Reply:
    """What the words say of the finding itself wins over their first word: "No, I do cough" is a yes."""
    if not question.finding:
        return Reply(question, words, "unsure", words.strip())
    text = unicodedata.normalize("NFKC", words).strip()
    opening, end = _opening(text)
    gap = _GAP.match(text, end)
    more = text[gap.end() if gap and end else 0 :]
    said = _said_of(question.finding.name, more) if more and opening != "unsure" else None
    return Reply(question, words, said or opening or "unsure", more)


def _opening(text: str) -> tuple[Answer | None, int]:
    """And where it ends."""
    kept = [at for at, character in enumerate(text) if not _APOSTROPHE.match(character)]
    found = _openings().match(fold("".join(text[at] for at in kept)))
    if not found:
        return None, 0
    answer: Answer = next(one for one in get_args(Answer) if found[one] is not None)
    return answer, kept[found.end() - 1] + 1


def _said_of(name: str, text: str) -> Answer | None:
    names: Dictionary[int] = Dictionary()
    names.add(name, -1)
    asked, told = meaning_of(name), told_in(Visit(text), names)
    if any(_is_so(one) and implies(one.meaning, asked) for one in told):
        return "present"
    return "absent" if any(one.weight < 0 and implies(asked, one.meaning) for one in told) else None


def _is_so(told: Told) -> bool:
    return told.weight == 1


def implies(narrower: Meaning, broader: Meaning) -> bool:
    """A cough at night is a cough, so to deny a cough is to deny one at night."""
    return bool(broader.core) and broader.core <= narrower.core and broader.settings <= narrower.settings


@functools.cache
def _openings() -> re.Pattern[str]:
    lists = tomllib.loads((Path(__file__).parent / "data" / "answers.toml").read_text("utf-8"))
    any_of = {key: "|".join(re.split(r", |\n", entries.strip())) for key, entries in lists.items()}
    kinds = (
        rf"(?P<{answer}>(?:{any_of[answer]})(?![a-z])|(?:{any_of[f'{answer}_alone']}){_PAUSE})"
        for answer in ("unsure", "absent", "present")
    )
    return re.compile(rf"\W*(?:(?:{any_of['hesitation']})(?![a-z])\W*){{0,3}}(?:{'|'.join(kinds)})")
