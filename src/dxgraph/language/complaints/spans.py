"""Finds the symptoms in running text: known names, and parts of the body with what is said of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Generic

from dxgraph.language.complaints.glossary import Dictionary, Units, Value, units_of
from dxgraph.language.complaints.meaning import Meaning, Piece, meaning_in, pieces_of

_PLACES = ("part", "tissue")
_SIGNS = ("symptom", "sensation", "quality", "lesion")
_WIDEST_GAP = 5
_MOST_UNKNOWN = 2
_MOST_PIECES = 8
_DENIALS = frozenset("不没无未")


@dataclass(frozen=True)
class Span(Generic[Value]):
    """`head` is where its first sign starts, as the 疼 of 肚子不疼. `named` is set if all of it is a name.

    One that is not `whole` is only a part of the body.
    """

    start: int
    end: int
    head: int
    meaning: Meaning
    whole: bool = True
    named: Value | None = None


def spans_in(text: str, names: Dictionary[Value]) -> list[Span[Value]]:
    """In order. Of two that overlap the longer stands, but a name within a longer phrase is not lost."""
    units = units_of(text)
    pieces = list(pieces_of(units))
    named = list(_named(units, pieces, names))
    owner = {offset: span for span in named for offset in range(span.start, span.end)}
    kept = {span.start: span for span in named}
    for group in _groups(pieces):
        span: Span[Value] | None = _composed(units, group)
        if span is None:
            continue
        rivals = {owner[at].start: owner[at] for at in range(span.start, span.end) if at in owner}
        inside = all(span.start <= one.start and one.end <= span.end for one in rivals.values())
        if not rivals:
            kept[span.start] = span
        elif inside and span.whole and len(rivals) == 1:
            [rival] = rivals.values()
            if rival.meaning.core != span.meaning.core and not _is_diagnosis(rival.meaning, group):
                del kept[rival.start]
                kept[span.start] = span
    return [kept[start] for start in sorted(kept)]


def _is_diagnosis(meaning: Meaning, group: list[Piece]) -> bool:
    return bool(meaning.rest) or any(piece.kind == "lesion" for piece in group)


def _named(units: Units, pieces: list[Piece], names: Dictionary[Value]) -> Iterator[Span[Value]]:
    """A name neither starts nor ends inside a word of the glossary: 头痛 is not in 手指头痛."""
    stops = {piece.stop: at for at, piece in enumerate(pieces, 1)}
    at = 0
    while at < len(pieces):
        first = pieces[at].first
        found = names.at(units.keys, first)
        if not found or found[0] not in stops:
            at += 1
            continue
        stop, value = found
        start, end = units.spans[first][0], units.spans[stop - 1][1]
        meaning = meaning_in(pieces[at : stops[stop]])
        if meaning.core and end - start > 1:
            yield Span(start, end, start, meaning, named=value)
        at = stops[stop]


def _groups(pieces: list[Piece]) -> Iterator[list[Piece]]:
    """The pieces of each symptom, without what lies between them."""
    group: list[Piece] = []
    unknown = 0
    for at, piece in enumerate(pieces):
        if piece.kind in ("filler", "unknown"):
            unknown += piece.kind == "unknown"
            continue
        following = pieces[at + 1] if at + 1 < len(pieces) else None
        if group and (
            piece.kind == "joiner"
            or piece.first - group[-1].stop > _WIDEST_GAP
            or unknown > _MOST_UNKNOWN
            or len(group) == _MOST_PIECES
            or _starts_another(group, piece, following, unknown > 0)
        ):
            yield group
            group = []
        unknown = 0
        if piece.kind != "joiner":
            group.append(piece)
    if group:
        yield group


def _starts_another(group: list[Piece], piece: Piece, following: Piece | None, after_gap: bool) -> bool:
    kinds = {one.kind for one in group}
    if kinds == {"setting"}:
        return after_gap
    if piece.kind == "symptom":
        # 头有点晕 is one, and 咳嗽发烧 two.
        return not kinds.isdisjoint(("symptom", "sensation", "lesion")) or len(kinds - {"setting"}) > 1
    if "symptom" in kinds:
        return True
    if piece.kind in (*_PLACES, "setting") and not kinds.isdisjoint(_SIGNS):
        # The part may come last, as in 高血压 and "pain in the knee", unless it has a sign of its own.
        has_own = bool(following and following.kind in _SIGNS and following.first == piece.stop)
        return group[-1].kind in _SIGNS and (has_own or after_gap or not kinds.isdisjoint(_PLACES))
    return after_gap and not kinds.isdisjoint(_SIGNS)


def _composed(units: Units, group: list[Piece]) -> Span[Value] | None:
    while group and group[-1].kind == "setting":
        group = group[:-1]
    kinds = {piece.kind for piece in group}
    placed = not kinds.isdisjoint(_PLACES)
    if not placed and kinds.isdisjoint(("symptom", "sensation", "lesion")):
        return None
    start, end = units.spans[group[0].first][0], units.spans[group[-1].stop - 1][1]
    meaning = meaning_in(group)
    span: Span[Value] = Span(start, end, start, meaning, bool(meaning.signs))
    head = next((piece for piece in group if piece.kind in _SIGNS), group[0])
    if not _DENIALS.isdisjoint(units.keys[group[0].stop : head.first]):
        return replace(span, head=units.spans[head.first][0])
    return span
