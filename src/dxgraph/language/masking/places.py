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
            elif token.kind is Kind.NAME and tokens[at - 1].word == "in" and not token.medical:
                yield Span(token.start, token.end, "PLACE")
            continue
        if token.word in listed("institution acronym"):
            yield Span(token.start, tokens[_last(tokens, at)].end, "PLACE")
        elif token.word in _HEADS:
            first, last = _first(tokens, at), _last(tokens, at)
            if (
                last > first
                and not _is_scale(tokens, last)
                and any(map(_is_distinctive, tokens[first : last + 1]))
            ):
                yield Span(tokens[first].start, tokens[last].end, "PLACE")
        elif _is_saint(tokens, at) or _is_led_to(tokens, at) or _has_state(tokens, at):
            last = _last(tokens, at)
            if _is_local(tokens[at : last + 1], tokens[at - 1]):
                yield Span(tokens[_first(tokens, at)].start, tokens[last].end, "PLACE")


def _is_local(place: Sequence[Token], before: Token) -> bool:
    """Neither a country or state, nor a kind of place such as "Assisted Living"."""
    words = [token.word for token in place]
    if " ".join(words) in _REGIONS or " ".join(words[:2]) in _REGIONS or words[0] in listed("calendar"):
        return False
    town = before.word == "in" and words[0] not in _GENERIC and words[0] not in _HEADS
    return town or any(map(_is_distinctive, place))


def _is_scale(tokens: Sequence[Token], last: int) -> bool:
    """True of "National Institutes of Health Stroke Scale"."""
    return any(
        token.word in ("scale", "score", "criteria", "classification") for token in tokens[last : last + 2]
    )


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
    after = tokens[at + 1]
    plain_word = tokens[at].kind is Kind.ORDINARY and not tokens[at].medical
    if before.word in ("in", "from") and plain_word and after.gap == " " and after.kind is Kind.NAME:
        return after.shape is Shape.TITLE and after.word not in _REGIONS  # "Chipping Norton"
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
    if token.text == "NHS" and head.shape is Shape.TITLE and head.word in _HEADS:
        return True
    if token.kind is Kind.GRAMMAR or not token.capitalised or token.word in listed("verb"):
        return False
    if head.shape is Shape.UPPER and token.kind is Kind.ORDINARY:
        usual = token.word in _HEADS or token.word in _GENERIC or token.word in listed("common in a place")
        return usual or not (token.medical or token.word.endswith(("ed", "ing")))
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
    return first - 1 if tokens[first - 1].text == "The" and tokens[first].gap == " " else first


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
