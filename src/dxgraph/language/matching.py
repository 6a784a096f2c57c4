"""Finds the lexicon's names in a sentence, in any of their usual word orders."""

import itertools
from dataclasses import dataclass

from dxgraph.language.adjectives import describes_something_else
from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import Word

_LONGEST_NAME = 12
_DETERMINERS = phrases("words", "determiner")
_JOINING = phrases("words", "joining preposition")
_SILENT = phrases("words", "silent") | {"'s"}
_COPULAS = phrases("words", "copula")
_STATES = phrases("words", "appearance") | phrases("words", "lead")


@dataclass(slots=True)
class Span:
    """Tokens `first` to `stop` name the concept. `measured` marks one inferred from a number."""

    first: int
    stop: int
    concept: Concept
    measured: bool = False


def match_names(lexicon: Lexicon, words: list[Word], first: int, stop: int) -> list[Span]:
    """The longest names that do not overlap, in order."""
    found: list[Span] = []
    names, index = lexicon.names, lexicon.index
    for start in range(first, stop):
        word = words[start]
        if word.stem not in index.stems or word.punctuation:
            continue
        if word.ordered and word.form not in index.openers:
            continue
        possible = index.companions(word.stem)
        code, reorderable, end = 0, True, start
        while end < stop and end - start < _LONGEST_NAME:
            word = words[end]
            end += 1
            if word.stem is None:
                if word.lower in _DETERMINERS and words[end - 2].lower not in _JOINING:
                    reorderable = False  # "attack the heart"
                continue
            if word.stem not in possible or (word.punctuation and word.lower in ",;.:("):
                break
            code += word.code
            if code in names and (concept := lexicon.lookup(words[start:end], in_order=not reorderable)):
                if end - start == 1 and describes_something_else(words, start, first, stop):
                    continue
                found.append(Span(start, _after_silent(words, end, stop), concept))
    found += _predicated(lexicon, words, first, stop)
    return _longest(found) if len(found) > 1 else found


def _after_silent(words: list[Word], index: int, stop: int) -> int:
    while index < stop and words[index].lower in _SILENT:
        index += 1
    return index


def _predicated(lexicon: Lexicon, words: list[Word], first: int, stop: int) -> list[Span]:
    """Matches "the spleen is markedly enlarged" as "enlarged spleen"."""
    found = []
    for state in range(first + 2, stop):
        if words[state].lower not in _STATES or (state + 1 < stop and words[state + 1].content):
            continue
        verb = state - 1
        while verb > first and words[verb].adverb:
            verb -= 1
        if words[verb].lower not in _COPULAS:
            continue
        subject_stop = verb - (words[verb - 1].lower in ("may", "can"))
        start = subject_stop
        while start > max(first, subject_stop - 4) and (
            words[start - 1].content or words[start - 1].text == "-"
        ):
            start -= 1
            if concept := lexicon.lookup([words[state], *words[start:subject_stop]]):
                found.append(Span(start, state + 1, concept))
    return found


def _longest(spans: list[Span]) -> list[Span]:
    if all(one.stop <= other.first for one, other in itertools.pairwise(spans)):
        return spans
    taken: set[int] = set()
    kept = []
    # Of two equally long, the later holds the head of the phrase.
    for span in sorted(spans, key=lambda span: (span.first - span.stop, -span.first)):
        indexes = range(span.first, span.stop)
        if taken.isdisjoint(indexes):
            taken.update(indexes)
            kept.append(span)
    return sorted(kept, key=lambda span: span.first)
