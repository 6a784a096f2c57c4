"""Reads a case into what can count: its findings, its other words, and the patient's age and sex."""

import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field

from dxgraph.consult.terms import terms_in, terms_of
from dxgraph.language.cues import cue_matcher
from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.matching import Span
from dxgraph.language.records import RecordMention, RecordReader
from dxgraph.language.records.demographics import Patient, patient_in
from dxgraph.language.records.examination import Statement
from dxgraph.language.records.spotting import RuleSpotter, SpansIn
from dxgraph.language.tokens import Tokens
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import Word

_UNNAMED = Concept("", "", "finding", open=True)
_CUE_FILES = ("record_cues", "record_people", "record_times", "record_causes")
_ALL_IS_WELL = phrases("case_words", "all is well")
_ENDS_CLAUSE = phrases("case_words", "ends a clause")
_INTERRUPTING = phrases("case_words", "ends a phrase") | {","}
# That a test was thought worth doing says something, whatever its value.
_WEIGHT_OF_A_TEST = 0.5


@dataclass(frozen=True)
class Clue:
    """Words about the patient. `concepts` is empty if they name none, and has an open phrase's inner one."""

    start: int
    end: int
    concepts: tuple[str, ...]
    terms: tuple[str, ...]
    weight: float = 1.0


@dataclass(frozen=True)
class Piece:
    """A present word, or all those of a mention that `is_named`."""

    start: int
    end: int
    stems: tuple[str, ...]
    is_named: bool = False
    is_degree: bool = False


@dataclass(frozen=True)
class Case:
    """`phrases` are the stretches of present words that no comma, conjunction or denial interrupts."""

    text: str
    patient: Patient
    present: list[Clue] = field(default_factory=list)
    denied: list[Clue] = field(default_factory=list)
    phrases: list[list[Piece]] = field(default_factory=list)


def read_case(lexicon: Lexicon, text: str) -> Case:
    """Other words are read in a second pass, as they would lengthen the reach of a denial in the first."""
    spotter = _WordSpotter(lexicon)
    others = [one for one in RecordReader(lexicon, spotter).mentions(text) if one.concept is _UNNAMED]
    mentions = sorted([*RecordReader(lexicon).mentions(text), *others], key=lambda one: one.start)
    case, tokens = Case(text, patient_in(text)), spotter.tokens
    clauses = _Clauses(tokens, spotter.sentence_starts)
    phrase_stop = -1
    for mention in mentions:
        first, stop = (bisect.bisect_left(tokens.starts, place) for place in (mention.start, mention.end))
        is_well = clauses.is_well(first) and not _is_named(mention)
        assertion = mention.context.assertion if mention.context.subject == "patient" else ""
        clue = _clue(mention, tokens.words[first:stop], tokens.words[stop : stop + 3])
        if clue and assertion == "absent":
            case.denied.append(clue)
        if assertion != "present" or is_well:
            phrase_stop = -1
            continue
        case.present.extend([clue] if clue else [])
        if mention.measured or _has_value(tokens.words[stop : stop + 3]):
            phrase_stop = -1
            continue
        gap = tokens.words[phrase_stop:first]
        if phrase_stop < 0 or clauses.of(phrase_stop - 1) != clauses.of(first) or any(map(_interrupts, gap)):
            case.phrases.append([])
        case.phrases[-1] += _pieces(mention, tokens, first, stop)
        phrase_stop = stop
    return case


def _interrupts(word: Word) -> bool:
    return word.lower in _INTERRUPTING or word.number


def _pieces(mention: RecordMention, tokens: Tokens, first: int, stop: int) -> list[Piece]:
    words = tokens.words
    if mention.concept is not _UNNAMED:
        stems = tuple(stem for word in words[first:stop] if word.content for stem in word.stems)
        return [Piece(mention.start, mention.end, stems, is_named=True)]
    return [
        Piece(tokens.starts[at], tokens.end(at), words[at].stems, is_degree=words[at].degree)
        for at in range(first, stop)
    ]


def _is_named(mention: RecordMention) -> bool:
    return mention.measured or not (mention.concept.open or mention.concept.id.startswith("DX:"))


def _clue(mention: RecordMention, words: list[Word], following: list[Word]) -> Clue | None:
    concept = mention.concept
    own = [] if mention.measured else [term for word in words for term in terms_of(word)]
    terms = tuple(dict.fromkeys([*own, *terms_in(concept.name)]))
    if not (terms or _is_named(mention)):
        return None
    if not mention.measured and _has_value(following):
        return Clue(mention.start, mention.end, (), terms, _WEIGHT_OF_A_TEST)
    concepts = (concept.id, *concept.parents) if concept.open else (concept.id,)
    return Clue(mention.start, mention.end, tuple(filter(None, concepts)), terms)


def _has_value(following: list[Word]) -> bool:
    """True after the "ferritin" of "ferritin: 215 ng/mL", which names a test and no finding."""
    rest = [word for word in following if word.lower not in (":", "is", "was", "of")]
    return len(rest) > 1 and rest[0].number and rest[1].lower in phrases("case_words", "unit")


class _Clauses:
    def __init__(self, tokens: Tokens, sentence_starts: list[int]) -> None:
        words = tokens.words
        joints = (
            at
            for at, word in enumerate(words)
            if word.lower in _ENDS_CLAUSE or (word.lower == "and" and at and words[at - 1].text == ",")
        )
        self._starts = sorted({*sentence_starts, *joints})
        self._well = {self.of(at) for at, word in enumerate(words) if word.lower in _ALL_IS_WELL}

    def of(self, token: int) -> int:
        return bisect.bisect_right(self._starts, token)

    def is_well(self, token: int) -> bool:
        return self.of(token) in self._well


class _WordSpotter:
    """The rules' spans, and one for each run of other words. It keeps the text as the reader saw it."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._rules = RuleSpotter(lexicon)
        self.tokens = Tokens("", [], [])
        self.sentence_starts: list[int] = []

    def spot(self, tokens: Tokens) -> SpansIn:
        self.tokens, by_rules = tokens, self._rules.spot(tokens)

        def spans_in(first: int, stop: int, values: list[Span]) -> list[Statement]:
            self.sentence_starts.append(first)
            found = by_rules(first, stop, values)
            runs: list[Statement] = [(run, None) for run in self._runs(found, first, stop)]
            return sorted([*found, *runs], key=lambda statement: statement[0].first)

        return spans_in

    def _runs(self, found: list[Statement], first: int, stop: int) -> Iterator[Span]:
        words = self.tokens.words
        taken = {index for span, _ in found for index in range(span.first, span.stop)}
        cues = [cue for file in _CUE_FILES for cue in cue_matcher(file).find(words, first, stop, taken)]
        taken.update(index for cue in cues for index in range(cue.first, cue.stop))
        start = first
        for index in range(first, stop + 1):
            if index == stop or index in taken or not words[index].content or words[index].number:
                if start < index:
                    yield Span(start, index, _UNNAMED)
                start = index + 1
