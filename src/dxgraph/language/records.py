"""Reads a patient record: its mentions in context, and its diagnoses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dxgraph.language.abbreviations import common_abbreviations, defined_abbreviations, expand_abbreviations
from dxgraph.language.context import Context, SentenceContext
from dxgraph.language.cues import Cue
from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.matching import Span
from dxgraph.language.measurements import measured_findings
from dxgraph.language.phrases import PhraseFinder
from dxgraph.language.sections import record_section
from dxgraph.language.sentences import Sentence, split_sentences
from dxgraph.language.tokens import Tokens, tokenize
from dxgraph.language.wordlists import equivalents

_HEADING_WORDS = 5
_DENIED_BY_ONE_WORD = equivalents("spelling", "denial")
_LIST_PLACEHOLDER = Concept("", "", "finding")


@dataclass(frozen=True, slots=True)
class RecordMention:
    start: int
    end: int
    concept: Concept
    context: Context
    cues: list[tuple[int, int]]
    measured: bool

    @property
    def is_patients_own(self) -> bool:
        return self.context.assertion == "present" and self.context.subject == "patient"


class RecordReader:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._finder = PhraseFinder(lexicon)

    def mentions(self, text: str) -> list[RecordMention]:
        tokens = tokenize(text)
        expand_abbreviations(tokens, common_abbreviations() | defined_abbreviations([tokens]))
        return list(self._read(tokens))

    def diagnoses(self, mentions: Sequence[RecordMention], column: Sequence[str]) -> list[Concept]:
        """The column's diseases, or else those that the text gives the patient and does not take back."""
        if column:
            found = [concept for name in column for concept in self._named_diagnoses(name)]
        else:
            own = [mention for mention in mentions if mention.context.subject == "patient"]
            excluded = {m.concept.id: m.context.assertion == "absent" and self._is_excluded(m) for m in own}
            found = [
                self._closest_disease(mention.concept)
                for mention in own
                if mention.is_patients_own
                and not (mention.measured or mention.context.historical or excluded[mention.concept.id])
            ]
        return list({concept.id: concept for concept in found if concept.is_diagnosis}.values())

    @staticmethod
    def _is_excluded(mention: RecordMention) -> bool:
        return any(cue.kind in ("absent either side", "absent after") for cue in mention.context.cues)

    def _named_diagnoses(self, name: str) -> list[Concept]:
        if whole := self._lexicon.link(name):
            return [whole]
        return [
            self._closest_disease(mention.concept)
            for mention in self.mentions(name)
            if mention.is_patients_own
        ]

    def _closest_disease(self, concept: Concept) -> Concept:
        return self._lexicon.concepts[concept.parents[0]] if concept.open and concept.parents else concept

    def _read(self, tokens: Tokens) -> Iterator[RecordMention]:
        measured = measured_findings(self._lexicon, tokens)[::-1]
        section, section_is_inline = Context(), False
        passed_on: dict[int, Context] = {}
        for sentence in split_sentences(tokens, flattened_lists=False):
            heading = _heading(tokens, sentence)
            first = sentence.first
            if heading:
                section, first = _section_context(heading), heading.stop
                section_is_inline = heading.stop + 1 < sentence.stop
            elif sentence.new_paragraph and (
                section_is_inline or _after_blank_line(tokens, sentence, section)
            ):
                section = Context()
            own = []
            while measured and measured[-1].first < sentence.stop:
                own.append(measured.pop())
            spans = self._spans(tokens, first, sentence.stop, own)
            scope = SentenceContext(tokens.words, first, sentence.stop, spans)
            inherited = passed_on.get(sentence.lead.first, section) if sentence.lead else section
            if tokens.words[sentence.stop - 1].text == ":" and not heading:
                end = sentence.stop - 1
                passed_on[sentence.first] = scope.of(Span(end, end + 1, _LIST_PLACEHOLDER), section)
            for span in spans:
                context = scope.of(span, inherited)
                if tokens.words[span.first].lower in _DENIED_BY_ONE_WORD:
                    context.assertion = "absent"
                    context.cues.append(Cue("absent", span.first, span.stop))
                cues = sorted({(tokens.starts[cue.first], tokens.end(cue.stop - 1)) for cue in context.cues})
                start, end = tokens.starts[span.first], tokens.end(span.stop - 1)
                yield RecordMention(start, end, span.concept, context, cues, span.measured)

    def _spans(self, tokens: Tokens, first: int, stop: int, measured: list[Span]) -> list[Span]:
        taken = {index for span in measured for index in range(span.first, span.stop)}
        spans = [
            span
            for span in self._finder.find(tokens, first, stop)
            if taken.isdisjoint(range(span.first, span.stop)) and span.concept.name != "family history"
        ]
        taken.update(index for span in spans for index in range(span.first, span.stop))
        for index in range(first, stop):
            denied = _DENIED_BY_ONE_WORD.get(tokens.words[index].lower)
            if denied and index not in taken and (concept := self._lexicon.link(denied)):
                spans.append(Span(index, index + 1, concept))
        return sorted([*spans, *measured], key=lambda span: span.first)


def _heading(tokens: Tokens, sentence: Sentence) -> Cue | None:
    """A known section's name, on a line of its own or before a colon."""
    words = tokens.words
    ends = [at for at in range(sentence.first, sentence.stop)[: _HEADING_WORDS + 1] if words[at].text == ":"]
    stop = ends[0] if ends else sentence.stop if sentence.heading else sentence.first
    if stop == sentence.first:
        return None
    label = words[sentence.first : stop]
    if any(word.lower in ("of", "for") for word in label[-2:-1]) and not ends:
        return None  # "Family history of gout" is a statement
    role = record_section(tokens.slice(sentence.first, stop))
    return Cue(role, sentence.first, stop) if role else None


def _section_context(heading: Cue) -> Context:
    if heading.kind == "family":
        return Context(subject="family", cues=[heading])
    if heading.kind == "historical":
        return Context(historical=True, cues=[heading])
    if heading.kind in ("absent", "possible", "hypothetical"):
        return Context(assertion=heading.kind, cues=[heading])
    return Context()


def _after_blank_line(tokens: Tokens, sentence: Sentence, section: Context) -> bool:
    """A blank line ends a section, unless it only parts the heading from its text."""
    follows_heading = bool(section.cues) and sentence.first - section.cues[0].stop <= 1
    return tokens.gap_before(sentence.first).count("\n") > 1 and not follows_heading
