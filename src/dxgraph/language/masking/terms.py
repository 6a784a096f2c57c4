"""Recognises proper nouns that belong to medicine: eponyms, brands, species and regions."""

import re
from collections.abc import Sequence

from dxgraph.language.lexicon import Lexicon
from dxgraph.language.masking.dictionary import listed
from dxgraph.language.masking.tokens import Kind, Shape, Token
from dxgraph.language.words import word_for

_JOINING = frozenset({" ", "-", "–", "‐", "‑", "'", "’", "' ", "’ ", "/"})
_LONGEST_EPONYM = 5
_LATIN = re.compile(r"\w{3,}(?:ii|ae|us|um|is|ens|ans|ica|osa|ata|ei|oides)$|spp?$|species$")
_DOSE = re.compile(r"\d+(?:mg|mcg|g|ml|iu|u|units?)")
_REGIONS = listed("region") | listed("state")
_REGION_WORDS = frozenset(word for region in _REGIONS for word in region.split())


def is_eponym(tokens: Sequence[Token], at: int, lexicon: Lexicon) -> bool:
    """True of "Wilson's disease" even in the record of a Mr. Wilson, but not of "Wilson's test results"."""
    token, after = tokens[at], at + 1
    possessive = tokens[after].word == "s"
    head = tokens[after + possessive]
    if head.gap in _JOINING and head.word in listed("head of any eponym") and not _is_verb(tokens, after):
        return True
    if token.word in listed("eponym") and _has_head(tokens, at):
        return True
    pairs = (f"{tokens[at - 1].word} {token.word}", f"{token.word} {tokens[after].word}")
    if not listed("paired eponym").isdisjoint(pairs):
        return True
    return token.medical and _in_lexicon(tokens, at, lexicon)


def is_term(tokens: Sequence[Token], at: int, lexicon: Lexicon) -> bool:
    """Whether a word that nothing marks as a name is better read as a medical term."""
    token, before, after = tokens[at], tokens[at - 1], tokens[at + 1]
    if token.word in listed("bare eponym") or is_eponym(tokens, at, lexicon):
        return True
    if token.word in listed("eponym") and (after.word == "s" or _is_scored(after)) and not token.given:
        return True
    if (
        after.word != "s"
        and _has_head(tokens, at)
        and (not token.given or token.word in listed("eponym") or before.word == "the")
    ):
        return True
    if after.gap.startswith(("®", "™")) or (not token.given and _is_attribute(token, before, after)):
        return True
    if before.word == "of" and tokens[at - 2].word in listed("head before an eponym"):
        return True
    if token.word in _REGION_WORDS and _in_region(tokens, at):
        return True
    return token.kind is Kind.UNKNOWN and (_is_drug(tokens, at) or _is_species(token, before, after))


def _is_verb(tokens: Sequence[Token], at: int) -> bool:
    return tokens[at].word == "sign" and tokens[at + 1].word in ("the", "off", "a")


def _is_attribute(token: Token, before: Token, after: Token) -> bool:
    """True of "a Dacron patch", "a 5-year-old Yoruba girl" and "Demodex infection"."""
    if after.gap != " " or after.shape is not Shape.LOWER or after.kind is Kind.GRAMMAR:
        return False
    if after.word in listed("verb") or after.word.endswith("ed"):
        return False
    return (
        (token.gap == " " and before.word in listed("before a thing"))
        or " term" in word_for(after.word).head
        or after.word == "infection"
    )


def _is_scored(token: Token) -> bool:
    return token.word in ("positive", "negative") or (token.gap == " " and token.word[:1].isdigit())


def _has_head(tokens: Sequence[Token], at: int) -> bool:
    """Follows "Charcot-Marie-Tooth disease" or "Hamilton depression scale" to its last word."""
    ordinary = 0
    for token in tokens[at + 1 : at + 1 + _LONGEST_EPONYM]:
        if token.gap not in _JOINING or ordinary > 1:
            break
        if token.word in listed("head of any eponym") or token.word in listed("head of an eponym"):
            return True
        if token.shape is Shape.LOWER and token.word not in ("s", "and", "de", "von"):
            if token.kind is Kind.GRAMMAR or token.word.endswith(("ed", "s")):
                break
            ordinary += 1
    return False


def _in_lexicon(tokens: Sequence[Token], at: int, lexicon: Lexicon) -> bool:
    for first in range(max(0, at - 2), at + 1):
        phrase = tokens[first].text
        for last in range(first + 1, min(at + 4, len(tokens))):
            if tokens[last].gap not in _JOINING:
                break
            phrase += tokens[last].gap + tokens[last].text
            if last >= at and tokens[last].kind is not Kind.GRAMMAR and lexicon.link(phrase):
                return True
    return False


def _in_region(tokens: Sequence[Token], at: int) -> bool:
    return any(
        " ".join(token.word for token in tokens[first:stop]) in _REGIONS
        for first in range(max(0, at - 2), at + 1)
        for stop in range(at + 1, first + 4)
        if stop - first > 1 or not tokens[at].given or tokens[at - 1].word in ("in", "from")
    )


def _is_drug(tokens: Sequence[Token], at: int) -> bool:
    following = [token.word for token in tokens[at + 1 : at + 4]]
    dosed = following[0][:1].isdigit() and not listed("dose").isdisjoint(following)
    token, after = tokens[at], tokens[at + 1]
    # One drug in a list says that its neighbours are drugs too.
    in_list = token.gap in (", ", " (", "/") and any(
        other.drug or other.word in ("meds", "medications", "allergies")
        for other in tokens[max(0, at - 4) : at]
    )
    return (
        dosed
        or in_list
        or (after.gap in (", ", " (", "/") and after.drug)
        or bool(_DOSE.fullmatch(following[0]))
        or following[0] in listed("dose")
        or tokens[at - 1].word in listed("before a drug")
        or f"{tokens[at - 2].word} {tokens[at - 1].word}" in listed("before a drug")
    )


def _is_species(token: Token, before: Token, after: Token) -> bool:
    if before.word in listed("medical") and _LATIN.match(token.word):
        return True
    latin = after.kind is Kind.UNKNOWN or after.word == "species"
    return after.gap == " " and after.shape is Shape.LOWER and latin and bool(_LATIN.match(after.word))
