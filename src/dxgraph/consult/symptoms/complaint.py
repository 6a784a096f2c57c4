"""The symptoms and diseases that a visit tells of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from dxgraph.language.chinese import is_chinese
from dxgraph.language.chinese.context import Context, Reading
from dxgraph.language.complaints.english import contexts_of
from dxgraph.language.complaints.glossary import Dictionary, key_of
from dxgraph.language.complaints.meaning import Meaning, meaning_of
from dxgraph.language.complaints.spans import Span, spans_in
from dxgraph.schema.visits import Visit

_LONGEST_LISTED = 200
_PAST, _SUSPECTED, _ONLY_A_PART = 0.4, 0.6, 0.5
_FELT_SOMEWHERE = frozenset({"痛", "痒", "肿", "胀", "脓", "积液", "异物感", "灼热", "受限", "僵硬"})
_MAY_QUALIFY = re.compile("[不没沒无無未史]")
_SEVERAL = re.compile(r"[,，、;；/伴和]|\b(?:and|with)\b")


@dataclass(frozen=True)
class Told:
    """`weight` is 1 for what is so now, less for what was or may be, and -1 for what is denied.

    `disease` is the number of the one that the words name.
    """

    text: str
    start: int | None
    end: int | None
    meaning: Meaning
    weight: float
    disease: int | None


def told_in(visit: Visit, names: Dictionary[int]) -> list[Told]:
    """Each thing once."""
    found: list[Told] = []
    parts: frozenset[str] = frozenset()
    for one in _in_text(visit, names):
        found.append(_placed(one, parts))
        parts = one.meaning.parts or parts
    listed = [one for phrase in visit.present for one in _in_list(phrase, 1, names)]
    # A list has no order, so its only part is meant, or none.
    parts = frozenset(part for one in listed for part in one.meaning.parts)
    listed += [one for phrase in visit.absent for one in _in_list(phrase, -1, names)]
    found += [_placed(one, parts if len(parts) == 1 else frozenset()) for one in listed]
    return once(found)


def once(found: list[Told]) -> list[Told]:
    """What is both told and denied, as at two times, is told."""
    kept: dict[tuple[frozenset[str], int | None], Told] = {}
    for one in found:
        key = (one.meaning.core, one.disease)
        says_something = one.weight and one.meaning.core and not one.meaning.is_normal
        if says_something and (key not in kept or kept[key].weight < one.weight):
            kept[key] = one
    return list(kept.values())


def _placed(told: Told, parts: frozenset[str]) -> Told:
    """In 膝盖肿，很疼 it is the knee that hurts. A part of which nothing is said counts for less."""
    meaning = told.meaning
    if not (meaning.signs or meaning.rest):
        return replace(told, weight=max(told.weight, 0) * _ONLY_A_PART)
    if not (meaning.tissues or meaning.parts) and meaning.signs & _FELT_SOMEWHERE:
        return replace(told, meaning=meaning._replace(parts=parts))
    return told


def _spans(text: str, names: Dictionary[int]) -> list[Span[int]]:
    return spans_in(text, names, lambda number: number >= 0)


def _in_text(visit: Visit, names: Dictionary[int]) -> Iterator[Told]:
    text = visit.text
    spans = _spans(text, names)
    if not spans:
        return
    if chinese := is_chinese(text):
        reading = Reading(text)
        contexts = [reading.at(span.start, span.end, span.head) for span in spans]
    else:
        contexts = contexts_of(text, [(span.head, span.end) for span in spans])
    for span, context in zip(spans, contexts, strict=True):
        patients = not visit.turns or any(start <= span.start < end for start, end in visit.turns)
        answered = chinese and context.cues
        if (patients or answered) and (weight := _weight(context)):
            yield Told(
                text[span.start : span.end], span.start, span.end, span.meaning, weight, _disease(span)
            )


def _weight(context: Context) -> float:
    if context.subject != "patient" or context.assertion == "hypothetical":
        return 0
    if context.assertion == "absent":
        return -1
    return _PAST if context.historical else _SUSPECTED if context.assertion == "possible" else 1


def _in_list(phrase: str, weight: float, names: Dictionary[int]) -> Iterator[Told]:
    """An item is one symptom, with all its words, unless it plainly holds several."""
    item = phrase[:_LONGEST_LISTED]
    spans = [span for span in _spans(item, names) if span.whole]
    weights = [weight] * len(spans)
    if weight > 0 and spans and _MAY_QUALIFY.search(item):
        reading = Reading(item)
        weights = [_weight(reading.at(span.start, span.end, span.head)) for span in spans]
    several = len(spans) > 2 or len(set(weights)) > 1 or (len(spans) > 1 and _SEVERAL.search(item))
    if several and key_of(item) not in names.values:
        for span, own in zip(spans, weights, strict=True):
            yield Told(phrase, None, None, span.meaning, own, _disease(span))
        return
    diseases = [number for span in spans if (number := _disease(span)) is not None]
    yield Told(
        phrase, None, None, meaning_of(item), (weights or [weight])[0], diseases[-1] if diseases else None
    )


def _disease(span: Span[int]) -> int | None:
    return None if span.named is None or span.named < 0 or span.meaning.is_only_a_symptom else span.named
