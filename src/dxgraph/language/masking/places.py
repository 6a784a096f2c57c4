"""Hospitals and other institutions, counties, and the towns that people live in."""

from collections.abc import Iterator, Sequence

from dxgraph.language.masking.dictionary import listed
from dxgraph.language.masking.spans import Span
from dxgraph.language.masking.tokens import Kind, Shape, Token

_HEADS, _GENERIC, _LEADS = listed("institution"), listed("generic in a place"), listed("before a place")
_LEAD_WORDS = frozenset(lead.split()[-1] for lead in _LEADS)
_REGIONS = listed("region") | listed("state")
_GAPS = frozenset({" ", "-", "'", "’", "' ", "’ ", " & "})
_SHORTENED = frozenset({"st", "mt", "ft"})
_LONGEST_PLACE = 9


def find_places(tokens: Sequence[Token]) -> Iterator[Span]:
    for at, token in enumerate(tokens):
        if token.shape not in (Shape.TITLE, Shape.UPPER):
            if token.word in ("hospital", "infirmary", "hospice") and _is_name(tokens[at - 1], token):
                yield Span(tokens[_first(tokens, at - 1)].start, token.end, "PLACE")
            continue
        if token.word in _HEADS:
            first, last = _first(tokens, at), _last(tokens, at)
            if last > first and any(map(_is_distinctive, tokens[first : last + 1])):
                yield Span(tokens[first].start, tokens[last].end, "PLACE")
        elif _is_saint(tokens, at) or _is_led_to(tokens, at) or _has_state(tokens, at):
            last = _last(tokens, at)
            words = [token.word for token in tokens[at : last + 1]]
            if " ".join(words) not in _REGIONS and any(map(_is_distinctive, tokens[at : last + 1])):
                yield Span(tokens[_first(tokens, at)].start, tokens[last].end, "PLACE")


def _is_name(token: Token, head: Token) -> bool:
    return head.gap == " " and token.shape is Shape.TITLE and token.proper


def _is_distinctive(token: Token) -> bool:
    """False of every word of "Emergency Department" or "Heart Failure Clinic"."""
    if not token.capitalised or token.kind is Kind.GRAMMAR or token.word in _GENERIC:
        return False
    if token.shape is Shape.UPPER and token.kind is Kind.UNKNOWN and len(token.word) <= 3:
        return False
    return token.word in listed("common in a place") or (
        token.word not in _HEADS
        and token.word not in listed("medical")
        and not token.word.endswith(("ology", "ics", "ic", "ing", "ive", "therapy"))
        and not (token.medical and token.kind is Kind.ORDINARY)
    )


def _is_saint(tokens: Sequence[Token], at: int) -> bool:
    token, after = tokens[at], tokens[at + 1]
    if token.text not in ("St", "Saint", "Mt", "Mount", "Fort") or after.gap not in (" ", ". "):
        return False
    medical = {"wort", "valve", "mechanical", "encephalitis", "dance", "fire"}
    return after.shape is Shape.TITLE and medical.isdisjoint(token.word for token in tokens[at : at + 5])


def _is_led_to(tokens: Sequence[Token], at: int) -> bool:
    before = tokens[at - 1]
    if before.word not in _LEAD_WORDS or tokens[at].gap not in (" ", ": ") or tokens[at].kind is Kind.GRAMMAR:
        return False
    if tokens[at].shape is Shape.UPPER and not tokens[at].proper:
        return False
    return (
        before.word in _LEADS and tokens[at].gap == ": "
    ) or f"{tokens[at - 2].word} {before.word}" in _LEADS


def _has_state(tokens: Sequence[Token], at: int) -> bool:
    """True of "Reading, Pennsylvania"."""
    after = tokens[at + 1]
    return after.gap == ", " and after.word in listed("state") and not after.given


def _joins(tokens: Sequence[Token], at: int) -> bool:
    return tokens[at].gap in _GAPS or (tokens[at].gap == ". " and tokens[at - 1].word in _SHORTENED)


def _is_part(token: Token, head: Token) -> bool:
    """A text in capitals does not show where a name starts, so there only likely words count."""
    if token.kind is Kind.GRAMMAR or not token.capitalised:
        return False
    if head.shape is Shape.UPPER and token.kind is Kind.ORDINARY:
        return any(token.word in words for words in (_HEADS, _GENERIC, listed("common in a place")))
    return True


def _first(tokens: Sequence[Token], head: int) -> int:
    first = head
    for at in range(head - 1, max(-1, head - _LONGEST_PLACE), -1):
        if not _joins(tokens, at + 1):
            break
        if _is_part(tokens[at], tokens[head]):
            first = at
        elif tokens[at].word not in ("of", "and", "s"):
            break
    return first


def _last(tokens: Sequence[Token], head: int) -> int:
    last = head
    for at in range(head + 1, min(len(tokens) - 1, head + _LONGEST_PLACE)):
        token = tokens[at]
        if not _joins(tokens, at) or (tokens[at + 1].gap.startswith(":") and token.word not in _HEADS):
            break
        if _is_part(token, tokens[head]) or token.word == "s":
            last = at
        elif token.word not in ("of", "for", "upon"):
            break
    return last
