"""Grows one word of a person's name to the whole name."""

from collections.abc import Sequence

from dxgraph.language.masking.cues import Cue, acts, has_credential
from dxgraph.language.masking.dictionary import listed
from dxgraph.language.masking.tokens import COMMAS, HYPHENS, SPACES, Kind, Shape, Token

_QUOTES = frozenset({' "', '" ', " “", "” ", " '", "' "})
_PARTICLES = listed("particle")
_LONGEST_NAME = 7


def whole_name(tokens: Sequence[Token], at: int, cue: Cue) -> range:
    first = last = at
    while not cue and at - first < _LONGEST_NAME and _precedes(tokens, first - 1):
        first -= 1
    while last - at < _LONGEST_NAME and _continues(tokens, last + 1, first, cue):
        last += 1
    while last > at and tokens[last].word in _PARTICLES and not tokens[last].capitalised:
        last -= 1
    return range(first, last + 1)


def is_initial(tokens: Sequence[Token], at: int) -> bool:
    """Not the end of "vitamin D." or "37 C."."""
    before, gap = tokens[at - 1], tokens[at].gap
    lettered = before.word in listed("lettered") or before.word[-1:].isdigit()
    return "\n" in gap or gap.endswith(" -") or not (lettered or gap[-1:] in "/°-")


def _precedes(tokens: Sequence[Token], at: int) -> bool:
    token, after = tokens[at], tokens[at + 1]
    if token.shape is Shape.INITIAL:
        dotted = after.gap in (". ", ".") or (after.gap == " " and token.text not in "AI")
        return dotted and is_initial(tokens, at)
    if after.gap in COMMAS:
        return token.shape is Shape.UPPER and after.given and token.may_be_name and len(token.word) > 3
    if after.gap not in SPACES | HYPHENS or token.word in listed("role"):
        return False
    if token.word in _PARTICLES:
        return True
    if token.word in listed("also a given name"):
        return token.shape is Shape.TITLE
    fits = token.given or token.proper or not token.opens_sentence or after.gap in HYPHENS
    abbreviation = token.abbreviation and after.gap != "^"
    return token.capitalised and token.may_be_name and fits and not abbreviation


def _continues(tokens: Sequence[Token], at: int, first: int, cue: Cue) -> bool:
    token, before = tokens[at], tokens[at - 1]
    if not token.text or token.shape is Shape.OTHER:
        return False
    after = tokens[at + 1]
    if token.gap in COMMAS:
        return at - first <= 3 and _is_first_name(token, before, cue)
    dotted = len(before.word) == 1 and token.gap in (". ", ".")
    if not (dotted or token.gap in SPACES or token.gap in HYPHENS or token.gap in _QUOTES):
        return False
    if token.shape is Shape.INITIAL:
        word = token.text in "AI" and after.shape is Shape.LOWER and after.gap == " "
        return not word and after.gap != "/" and not has_credential(tokens, at - 1)
    if token.word in _PARTICLES and (token.capitalised or after.capitalised or after.word in _PARTICLES):
        return True
    if token.shape is Shape.LOWER:
        if token.gap in HYPHENS:
            return token.may_be_name or len(token.word) <= 3
        usual = token.word in listed("verb") or token.medical
        return before.shape is Shape.LOWER and token.may_be_name and not usual
    if after.gap.startswith(":") and not token.proper:
        return False
    if token.kind is Kind.GRAMMAR or token.word in listed("role") or token.word in listed("acronym"):
        return token.word in listed("also a given name") and not dotted and token.shape is before.shape
    if token.shape is Shape.UPPER and before.shape is Shape.TITLE:
        return token.may_be_name and not token.abbreviation
    if token.may_be_name or token.gap in HYPHENS or token.shape is Shape.NUMBERED:
        return True
    # Any word can be a surname.
    if dotted:
        return after.shape is not Shape.LOWER or (cue is Cue.CERTAIN and acts(tokens, at))
    return token.shape is Shape.TITLE and (before.given or (bool(cue) and at - first == 1))


def _is_first_name(token: Token, before: Token, cue: Cue) -> bool:
    """The second half of "LAST, FIRST"."""
    if token.word in listed("also a given name") and token.capitalised:
        return bool(cue)
    if cue and token.shape is Shape.TITLE and token.word in listed("acronym"):
        return True
    if not token.may_be_name or token.word in listed("acronym") or token.word in listed("role"):
        return False
    if token.shape is Shape.LOWER:
        return before.shape is Shape.LOWER and token.given
    return token.given or (token.proper and (bool(cue) or token.shape is Shape.UPPER))
