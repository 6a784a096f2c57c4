"""Reads what an examination says of a part or a test: "the aortic valve is thickened", "neck supple"."""

from collections.abc import Iterator
from dataclasses import replace

from dxgraph.language.cues import Cue, cue_matcher
from dxgraph.language.lexicon import Lexicon
from dxgraph.language.matching import Span
from dxgraph.language.records.sentence import word_class
from dxgraph.language.tokens import Tokens
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import Word

_COPULAS = phrases("words", "copula") | {"remained", "remains", "remain"}
_SUBJECT_WORDS = 5

Statement = tuple[Span, Cue | None]


def examination_statements(
    lexicon: Lexicon, tokens: Tokens, first: int, stop: int, taken: set[int]
) -> Iterator[Statement]:
    """Each statement outside `taken`, with the cue that settles its assertion, if it holds one."""
    words, floor = tokens.words, first
    for state in cue_matcher("examination").find(words, first, stop, taken):
        start, subject_stop, negation = _subject(words, state, floor, taken)
        if state.kind == "abnormal":
            stated = any(word.lower in _COPULAS for word in words[subject_stop : state.first])
            describes_next = state.stop < stop and words[state.stop].content
            if start == subject_stop or not stated or describes_next:
                continue
            yield _abnormal(lexicon, tokens, start, subject_stop, state), negation
        elif negation is None and not (state.stop < stop and words[state.stop].number):  # "normal 3.5-5"
            start, end = _normal_extent(words, state, start, subject_stop, stop, taken)
            if (start, end) == (state.first, state.stop) and state.kind != "normal alone":
                continue
            name = " ".join(tokens.slice(start, end).lower().split())
            concept = lexicon.open_concept(words[start:end], name, "finding", None)
            yield Span(start, end, replace(concept, vague=True)), Cue("normal", state.first, state.stop)
            floor = end
            taken.update(range(start, end))
        floor = max(floor, state.stop)


def _subject(words: list[Word], state: Cue, floor: int, taken: set[int]) -> tuple[int, int, Cue | None]:
    """The range of the words that a state is said of, and the "not" between them, if any."""
    stop, negation = state.first, None
    while stop > floor and stop - 1 not in taken and _links(words[stop - 1]):
        stop -= 1
        if words[stop].lower in ("not", "n't"):
            negation = Cue("absent", stop, stop + 1)
    start = stop
    while (
        start > max(floor, stop - _SUBJECT_WORDS) and start - 1 not in taken and _names_part(words[start - 1])
    ):
        start -= 1
    while start < stop and words[start].punctuation:
        start += 1
    if start < stop and words[stop - 1].lower in word_class("not examined"):
        start = stop
    return start, stop, negation


def _links(word: Word) -> bool:
    return word.adverb or word.lower in _COPULAS or word.lower in ("not", "n't", ":")


def _names_part(word: Word) -> bool:
    return (word.content and (not word.head or word.lower in word_class("examined"))) or word.text == "-"


def _abnormal(lexicon: Lexicon, tokens: Tokens, start: int, subject_stop: int, state: Cue) -> Span:
    """The same concept as the phrase with its state in front: "thickened aortic valve"."""
    words = tokens.words
    subject = [word for word in words[start:subject_stop] if word.lower not in word_class("dimension")]
    phrase = [*words[state.first : state.stop], *(subject or words[start:subject_stop])]
    key = [word for word in phrase if not word.degree]
    name = " ".join(word.lower if word.titlecase else word.text for word in key).replace(" - ", "-")
    return Span(start, state.stop, lexicon.lookup(key) or lexicon.open_concept(key, name, "finding", None))


def _normal_extent(
    words: list[Word], state: Cue, start: int, subject_stop: int, stop: int, taken: set[int]
) -> tuple[int, int]:
    """A normal state goes with the words after it in "normal reflexes", and else with its subject."""
    end = state.stop
    while end < min(stop, state.stop + _SUBJECT_WORDS) and end not in taken and words[end].content:
        end += 1
    if end > state.stop and state.kind == "normal" and _names_part(words[end - 1]):
        return state.first, end
    return (start if start < subject_stop else state.first), state.stop
