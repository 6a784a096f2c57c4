"""Finds a record's mentions: the phrases of any text, and those that only notes use."""

from collections.abc import Iterator

from dxgraph.language.cues import Cue, cue_matcher
from dxgraph.language.lexicon import Lexicon
from dxgraph.language.matching import Span
from dxgraph.language.phrases import PhraseFinder
from dxgraph.language.records.examination import Statement, examination_statements
from dxgraph.language.records.sentence import word_class
from dxgraph.language.tokens import Tokens
from dxgraph.language.wordlists import equivalents
from dxgraph.language.words import Word

_DENIED_BY_ONE_WORD = equivalents("spelling", "denial")
_IMPLIED = equivalents("record_words", "implied")
_INITIALS = equivalents("record_words", "initial")
_SINGLE_WORDS = word_class("finding on its own").union(_DENIED_BY_ONE_WORD, _IMPLIED, _INITIALS)
_NEVER_MODIFIERS = {
    "record_cues": ("absent", "possible"),
    "record_people": ("family", "family history", "family next"),
    "record_times": ("past", "past next"),
}


class SpanFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._phrases = PhraseFinder(lexicon)

    def find(self, tokens: Tokens, first: int, stop: int, measured: list[Span]) -> list[Statement]:
        """Spans in order, each with the cue inside it that settles its assertion, if any. None overlap."""
        found: list[Statement] = []
        taken: set[int] = set()

        def add(span: Span, cue: Cue | None) -> None:
            indexes = range(span.first, span.stop)
            if taken.isdisjoint(indexes):
                taken.update(indexes)
                found.append((span, cue))

        for span in measured:
            add(span, None)
        examined = []
        for span in self._phrases_without_cues(tokens, first, stop):
            if _is_only_examined(tokens.words, span):
                examined.append(span)
            elif span.concept.name != "family history":
                add(span, _denial(tokens.words, span.first))
        for index in [index for index in range(first, stop) if tokens.words[index].lower in _SINGLE_WORDS]:
            if index not in taken and (single := self._single_word(tokens.words, index, stop)):
                add(single, _denial(tokens.words, index))
        for span, cue in examination_statements(self._lexicon, tokens, first, stop, set(taken)):
            add(span, cue)
        for span in examined:
            add(span, None)
        return sorted(found, key=lambda statement: statement[0].first)

    def _phrases_without_cues(self, tokens: Tokens, first: int, stop: int) -> Iterator[Span]:
        """In "nil hematuria" and "mother diabetes" the first word is a cue, not a modifier."""
        for span in self._phrases.find(tokens, first, stop):
            cue_stop = _cue_stop(tokens.words, span) if span.concept.open else span.first
            yield from self._phrases.find(tokens, cue_stop, span.stop) if cue_stop > span.first else [span]

    def _single_word(self, words: list[Word], index: int, stop: int) -> Span | None:
        """ "Afebrile", "smokes", the letters of "N/V", or a bare head such as "fracture"."""
        word = words[index]
        name = _DENIED_BY_ONE_WORD.get(word.lower) or _IMPLIED.get(word.lower) or _initial(words, index)
        if name:
            concept = self._lexicon.link(name)
        elif word.lower in word_class("finding on its own") and not _modifies_next(words, index, stop):
            kind = "disease" if word.head == "disease" else "finding"
            concept = self._lexicon.open_concept([word], word.form, kind, None)
        else:
            concept = None
        return Span(index, index + 1, concept) if concept else None


def _cue_stop(words: list[Word], span: Span) -> int:
    """The end of the last cue among a phrase's modifiers, or else the phrase's start."""
    modifiers = [word.lower for word in words[span.first : span.stop - 1]]
    # "Nontender nodules" are there.
    denying = (at for at in range(span.first, span.stop - 1) if words[at].lower in _DENIED_BY_ONE_WORD)
    stop = max(denying, default=span.first - 1) + 1
    for file, kinds in _NEVER_MODIFIERS.items():
        matcher = cue_matcher(file)
        if not matcher.openers.isdisjoint(modifiers):
            cues = matcher.find(words, span.first, span.stop - 1)
            stop = max([stop, *(cue.stop for cue in cues if cue.kind in kinds)])
    return stop


def _denial(words: list[Word], index: int) -> Cue | None:
    return Cue("absent", index, index + 1) if words[index].lower in _DENIED_BY_ONE_WORD else None


def _is_only_examined(words: list[Word], span: Span) -> bool:
    """ "Eye movements" and "vital signs" are no findings if they turn out to be normal."""
    return span.concept.open and words[span.stop - 1].lower in word_class("examined")


def _modifies_next(words: list[Word], index: int, stop: int) -> bool:
    return index + 1 < stop and words[index + 1].lower in word_class("after a modifier")


def _initial(words: list[Word], index: int) -> str | None:
    """A letter counts only in a pair that notes use, such as "n/v" or "f/c"."""
    if words[index].lower not in _INITIALS:
        return None
    paired = any(pair in word_class("paired initials") for pair in _pairs(words, index))
    return _INITIALS[words[index].lower] if paired else None


def _pairs(words: list[Word], index: int) -> Iterator[str]:
    for first in (index - 2, index):
        if first >= 0:
            yield "".join(word.lower for word in words[first : first + 3])
