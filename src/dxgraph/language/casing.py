"""Writes names as they stand inside a sentence: "abdominal pain", but "Raynaud phenomenon"."""

import re
from collections import Counter
from collections.abc import Iterable

from dxgraph.language.words import word_for

_WORD = re.compile(r"[^\W\d_]{2,}")


def ordinary_words(names: Iterable[str]) -> frozenset[str]:
    """Words that names write in lower case more often than not, first words aside."""
    balance: Counter[str] = Counter()
    for name in names:
        words = _WORD.findall(name)
        if not all(word[0].isupper() for word in words[:3]) or len(words) == 1:
            for position, word in enumerate(words):
                balance[word.lower()] += 1 if word.islower() else -bool(position)
    return frozenset(word for word, lead in balance.items() if lead > 0)


def in_sentence_case(name: str, ordinary: frozenset[str]) -> str:
    if name.islower():
        return name

    def cased(match: re.Match[str]) -> str:
        word = word_for(match[0])
        common = word.lower in ordinary or word.form in ordinary or word.head or not word.content
        possessive = name[match.end() : match.end() + 2] == "'s"
        return word.lower if word.titlecase and common and not possessive else match[0]

    return _WORD.sub(cased, name)
