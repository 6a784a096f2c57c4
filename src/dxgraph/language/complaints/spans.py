"""Finds the symptoms in running text: known names, and parts of the body with what is said of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic

from dxgraph.language.chinese.turns import Offsets
from dxgraph.language.complaints.glossary import Dictionary, Value, glossary, keys_of, offsets_of
from dxgraph.language.complaints.meaning import Meaning, Piece, meaning_in, pieces_of

_PLACES = ("part", "tissue")
_SIGNS = ("symptom", "sensation", "quality", "lesion")
_WIDEST_GAP = 5
_MOST_UNKNOWN = 2
_MOST_PIECES = 8
_DENIALS = frozenset([*"不没无未", *keys_of("no not never without isn aren wasn weren doesn don didn")])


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


def spans_in(text: str, names: Dictionary[Value], is_disease: Callable[[Value], bool]) -> list[Span[Value]]:
    """In order. A name stands, unless it is that of a symptom and part of a longer one, as in 小腹隐痛."""
    keys, offsets = keys_of(text), offsets_of(text)
    pieces = list(pieces_of(keys))
    kept = {span.start: span for span in _named(keys, offsets, pieces, names)}
    owner = {offset: span for span in kept.values() for offset in range(span.start, span.end)}
    for group in _groups(keys, pieces):
        span: Span[Value] | None = _composed(keys, offsets, group)
        if span is None:
            continue
        rivals = {owner[at].start: owner[at] for at in range(span.start, span.end) if at in owner}.values()
        yielding = (
            one.named is not None
            and not is_disease(one.named)
            and span.start <= one.start
            and one.end <= span.end
            and not span.meaning.core <= one.meaning.core
            for one in rivals
        )
        if all(yielding):
            rest = frozenset(gram for one in rivals for gram in kept.pop(one.start).meaning.rest)
            kept[span.start] = replace(span, meaning=span.meaning._replace(rest=rest))
    return [kept[start] for start in sorted(kept)]


def _named(
    keys: Sequence[str], offsets: list[Offsets], pieces: list[Piece], names: Dictionary[Value]
) -> Iterator[Span[Value]]:
    """A name neither starts nor ends inside a word of the glossary: 头痛 is not in 手指头痛."""
    stops = {piece.stop: at for at, piece in enumerate(pieces, 1)}
    at = 0
    while at < len(pieces):
        first = pieces[at].first
        found = names.at(keys, first)
        if not found or found[0] not in stops:
            at += 1
            continue
        stop, value = found
        start, end = offsets[first][0], offsets[stop - 1][1]
        meaning = meaning_in(pieces[at : stops[stop]])
        if meaning.core and end - start > 1:
            yield Span(start, end, start, meaning, named=value)
        at = stops[stop]


def _groups(keys: Sequence[str], pieces: list[Piece]) -> Iterator[list[Piece]]:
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
            or _starts_another(group, piece, following, unknown > 0, keys[piece.first].isascii())
        ):
            yield group
            group = []
        unknown = 0
        if piece.kind != "joiner":
            group.append(piece)
    if group:
        yield group


def _starts_another(
    group: list[Piece], piece: Piece, following: Piece | None, after_unknown: bool, in_english: bool
) -> bool:
    kinds, gap = {one.kind for one in group}, piece.first - group[-1].stop
    if kinds == {"setting"}:
        return gap > 1 or after_unknown
    if "symptom" in kinds and not (in_english and piece.kind in _PLACES and _is_placed(group[-1])):
        return True
    if piece.kind == "symptom":
        # 头有点晕 and 腿上起疹子 are one each, and 咳嗽发烧 two.
        notions = {notion for one in (*group, piece) for notion in one.notions}
        joins = (
            _is_placed(piece)
            or not notions - {*meaning_in(group).settings} <= meaning_in([*group, piece]).core
        )
        return not joins or not kinds.isdisjoint(("sensation", "lesion"))
    if piece.kind in (*_PLACES, "setting") and not kinds.isdisjoint(_SIGNS):
        # The part may come last, as in 高血压 and "pain in the knee", unless it has a sign of its own.
        has_own = bool(following and following.kind in _SIGNS and following.first == piece.stop)
        apart = after_unknown or (gap > 0 and not in_english)
        return group[-1].kind in _SIGNS and (has_own or apart or not kinds.isdisjoint(_PLACES))
    if piece.kind in _PLACES:
        return gap > 2 or after_unknown
    return after_unknown and (not kinds.isdisjoint(_SIGNS) or (piece.kind == "quality" and gap > 2))


def _is_placed(piece: Piece) -> bool:
    return not glossary().placed.isdisjoint(piece.notions)


def _composed(keys: Sequence[str], offsets: list[Offsets], group: list[Piece]) -> Span[Value] | None:
    while group and group[-1].kind == "setting":
        group = group[:-1]
    kinds = {piece.kind for piece in group}
    placed = not kinds.isdisjoint(_PLACES)
    if not placed and kinds.isdisjoint(("symptom", "sensation", "lesion")):
        return None
    start, end = offsets[group[0].first][0], offsets[group[-1].stop - 1][1]
    meaning = meaning_in(group)
    span: Span[Value] = Span(start, end, start, meaning, bool(meaning.signs))
    head = next((piece for piece in group if piece.kind in _SIGNS), group[0])
    if not _DENIALS.isdisjoint(keys[group[0].stop : head.first]):
        return replace(span, head=offsets[head.first][0])
    return span
