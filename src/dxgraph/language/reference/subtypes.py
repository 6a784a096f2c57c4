"""Tells when the words around a disease's name narrow it to one kind of it."""

from dxgraph.language.matching import Span
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import Word

_LEADING = phrases("reference_words", "subtype qualifier")
_TRAILING = phrases("reference_words", "trailing qualifier")
_ORIGINS = frozenset({("due", "to"), ("caused", "by"), ("secondary", "to"), ("related", "to")})
_LONGEST_TYPE = 4


def is_narrowed(words: list[Word], span: Span, title: frozenset[str]) -> bool:
    """True of "primary X", "X, adult type" and "people with X due to Y".

    Where the title has the same leading word, the lexicon has already taken the two for one disease.
    """
    before = words[span.first - 1].lower if span.first else ""
    if (
        before in _LEADING
        and title.isdisjoint((before, f"{before}s"))
        and before not in span.concept.name.lower()
    ):
        return span.first < 2 or words[span.first - 2].lower not in ("and", "or")
    after = words[span.stop : span.stop + _LONGEST_TYPE + 5]
    if len(after) > 2 and after[0].text == "(" and after[2].text == ")":
        after = after[3:]
    if len(after) < 3:
        return False
    if after[0].text != ",":
        return before == "with" and (after[0].lower, after[1].lower) in _ORIGINS
    if after[1].lower in _TRAILING and not after[2].content and not after[2].punctuation:
        return after[2].lower not in ("or", "and", "to")
    for at, word in enumerate(after[1 : _LONGEST_TYPE + 1], 1):
        if word.lower == "type":
            return at > 1 and not (
                at + 1 < len(after) and (after[at + 1].lower == "of" or after[at + 1].number)
            )
        if not (word.content or word.text == "-"):
            break
    return False
