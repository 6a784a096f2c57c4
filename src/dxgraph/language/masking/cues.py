"""How strongly the words around a word say that it starts a person's name."""

import enum
from collections.abc import Sequence

from dxgraph.language.masking.dictionary import listed
from dxgraph.language.masking.tokens import Kind, Shape, Token

_TITLES, _ROLES, _LABELS = listed("title"), listed("role"), listed("name label")
_LEADS, _CLOSINGS = listed("before a name"), listed("closing")
_CUE_WORDS = frozenset(cue.split()[-1] for cue in _TITLES | _ROLES | _LABELS | _LEADS | _CLOSINGS) | {"name"}
_LONGEST_GAP = 40


class Cue(enum.IntEnum):
    NONE = 0
    LIKELY = 1
    CERTAIN = 2


def cue_before(tokens: Sequence[Token], at: int) -> Cue:
    cue, earlier = tokens[at - 1], tokens[max(at - 2, -1)]
    gap = tokens[at].gap
    if cue.word not in _CUE_WORDS or len(gap) > _LONGEST_GAP:
        return Cue.NONE
    mark = gap.strip(" \t\r\n\xa0*_\"“'")
    one_line = "\n" not in gap
    phrases = {cue.word, f"{earlier.word} {cue.word}"}
    if cue.word in _TITLES and mark in ("", "."):
        return _after_title(cue, earlier, tokens[at])
    if cue.word == "name" and mark in (":", "=", "-", "|", '":', "):"):
        return Cue.NONE if earlier.word in listed("thing with a name") else Cue.CERTAIN
    if not phrases.isdisjoint(_LABELS) and mark in (":", "=", "-", "|", "/", '":'):
        return Cue.LIKELY
    if not phrases.isdisjoint(_CLOSINGS) and mark in ("", ","):
        return Cue.LIKELY
    if one_line and not phrases.isdisjoint(_ROLES) and mark in ("", ",", "(", ":", "-", "–", "):", ")"):
        return Cue.LIKELY
    return Cue.LIKELY if one_line and mark in ("", ":") and not phrases.isdisjoint(_LEADS) else Cue.NONE


def _after_title(title: Token, earlier: Token, token: Token) -> Cue:
    """MR, MS and DR are also diseases, ms is a unit, and "the Dr." ends a sentence."""
    if "\n" in token.gap and not token.proper:
        return Cue.NONE
    if title.shape is Shape.TITLE and earlier.word not in ("the", "a", "her", "his"):
        return Cue.CERTAIN
    if title.word == "ms" and earlier.word[-1:].isdigit():
        return Cue.NONE
    ends_sentence = title.shape is Shape.UPPER and "." in token.gap and token.shape is not Shape.UPPER
    return Cue.NONE if ends_sentence and token.kind is not Kind.NAME else Cue.LIKELY


def has_credential(tokens: Sequence[Token], at: int) -> bool:
    """True of "Long, RN" and "Long M.D."."""
    after = tokens[at + 1]
    if after.gap not in (" ", ", ", " (") or not after.text[:1].isupper():
        return False
    word = after.word + tokens[at + 2].word if after.shape is Shape.INITIAL else after.word
    return word in listed("credential") and (after.shape is not Shape.TITLE or word in ("jr", "sr"))


def acts(tokens: Sequence[Token], at: int) -> bool:
    """Whether the next word is something that a person does."""
    after = tokens[at + 1]
    return after.word in listed("verb") and after.gap in (" ", "'", "’")
