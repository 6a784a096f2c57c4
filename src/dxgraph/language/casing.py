"""Writes names as they stand inside a sentence: "abdominal pain", but "Raynaud phenomenon"."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable

from dxgraph.language.words import Word, forms_of, word_for

_WORD = re.compile(r"[^\W\d_]{2,}")
_EPONYM_HEADS = frozenset({"syndrome", "disease", "sign", "type", "virus", "phenomenon", "spots", "fever"})
_COMMON_ENDING = re.compile(r"(ia|is|al|ic|ous|ion|ing|ed|ive|ism|ary?|ent|ity|ure|age|oid|ness)$")


def ordinary_words(names: Iterable[str]) -> frozenset[str]:
    """Words that names write in lower case more often than not, first words aside."""
    lower: list[str] = []
    capitalised: list[str] = []
    for name in names:
        words = _WORD.findall(name)
        if not all(word[0].isupper() for word in words[:3]) or len(words) == 1:
            lower += filter(str.islower, words)
            capitalised += itertools.filterfalse(str.islower, words[1:])
    against = Counter(map(str.lower, capitalised))
    return frozenset(word for word, count in Counter(map(str.lower, lower)).items() if count > against[word])


def as_written(title: str, text: str) -> str:
    """Lowers the words of a title that its text writes in lower case, and never as a proper name."""

    def cased(word: re.Match[str]) -> str:
        lower = word[0].lower()
        common = word[0].istitle() and f" {lower}" in text and not _is_proper(word[0], text)
        return lower if common and lower in _WORD.findall(text) else word[0]

    return _WORD.sub(cased, title)


def _is_proper(word: str, text: str) -> bool:
    return any(before[-1:].islower() for before in text.split(f" {word}")[:-1])


def in_sentence_case(name: str, ordinary: frozenset[str]) -> str:
    if name.islower():
        return name
    if name.isupper() and " " in name:
        name = name.title()
    parts = name.split(" ")
    return " ".join(
        _cased(part, after.lower(), ordinary, name.isalpha())
        for part, after in zip(parts, [*parts[1:], ""], strict=True)
    )


def _cased(part: str, following: str, ordinary: frozenset[str], alone: bool) -> str:
    if part.islower():
        return part
    words = [word_for(text) for text in _WORD.findall(part)]
    named_after = following in _EPONYM_HEADS
    proper = "'s" in part or any(
        word.titlecase and not _is_common(word, ordinary, named_after, alone) for word in words
    )
    return part if proper else _WORD.sub(lambda text: text[0].lower() if text[0].istitle() else text[0], part)


def _is_common(word: Word, ordinary: frozenset[str], named_after: bool, alone: bool) -> bool:
    if word.form in forms_of("genus"):
        return False
    if word.anatomy or word.lower in ordinary or word.form in ordinary or word.head or not word.content:
        return True
    return alone or (not named_after and len(word.text) > 6 and bool(_COMMON_ENDING.search(word.form)))
