"""Reads the passages of one article into statements, following who each sentence is about."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from dxgraph.language.abbreviations import (
    Abbreviation,
    abbreviation,
    common_abbreviations,
    defined_abbreviations,
    expand_abbreviations,
    looks_abbreviated,
)
from dxgraph.language.atoms import Atom, reduce_sentence
from dxgraph.language.claims import (
    DISMISSED,
    STATED,
    Claim,
    ClaimReader,
    Frame,
    Owner,
    Reading,
    Setting,
)
from dxgraph.language.clauses import Clause, split_clauses
from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.matching import Span
from dxgraph.language.phrases import PhraseFinder
from dxgraph.language.sections import reference_section
from dxgraph.language.sentences import Sentence, split_sentences
from dxgraph.language.titles import parse_title
from dxgraph.language.tokens import Tokens, name_words, tokenize
from dxgraph.language.wording import gives_insight, standalone_wording

_BLOCKING = frozenset({"treatment", "differential", "doubt", "protective", "search"})
_LONGEST_REACH = 700
_BREAKS = frozenset({"comma", "semicolon", "and", "negation", "turn", "aside"})


@dataclass(frozen=True, slots=True)
class Passage:
    title: str
    section: str
    synonyms: Sequence[str]
    text: str


@dataclass(frozen=True, slots=True)
class Statement:
    """One sentence's claim. With no finding, it is a stretch of `words` that describes the disease.

    `start` and `end` bound the quote. `wording` is the sentence made to stand alone, where it can be.
    """

    finding: Concept | None
    disease: Concept
    relation: str
    kind: str
    strength: int
    denied: bool
    start: int
    end: int
    words: str
    wording: str = ""
    insight: bool = False
    on_topic: bool = False


class ArticleReader:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._finder = PhraseFinder(lexicon)

    def read(self, passages: Sequence[Passage]) -> list[tuple[Tokens, list[Statement]]]:
        """The words and statements of each passage. An abbreviation defined in one holds in all."""
        texts = [tokenize(passage.text) for passage in passages]
        defined = defined_abbreviations(texts)
        statements = []
        for passage, tokens in zip(passages, texts, strict=True):
            topic = self._lexicon.topic(passage.title)
            known = _title_abbreviations(passage, topic) | common_abbreviations() | defined
            expand_abbreviations(tokens, known)
            reader = _PassageReader(self._lexicon, self._finder, tokens, topic, passage.section, known)
            statements.append((tokens, list(reader.statements())))
        return statements


def _title_abbreviations(passage: Passage, topic: Concept | None) -> dict[str, Abbreviation]:
    if topic is None:
        return {}
    title = parse_title(passage.title)
    initials = "".join(
        word.text[0].upper() for word in name_words(title.name) if word.stems and not word.punctuation
    )
    shorts = [*title.abbreviations, *passage.synonyms, initials if len(initials) > 2 else ""]
    return {short: abbreviation(short, topic.name) for short in shorts if looks_abbreviated(short)}


@dataclass(slots=True)
class _Lead:
    frame: Frame | None
    flags: frozenset[str]
    start: int


class _PassageReader:
    """`_focus` is the disease that an unnamed subject means; `_heading_focus` what it returns to."""

    def __init__(
        self,
        lexicon: Lexicon,
        finder: PhraseFinder,
        tokens: Tokens,
        topic: Concept | None,
        section: str,
        abbreviations: Mapping[str, Abbreviation],
    ) -> None:
        self._lexicon, self._finder, self._tokens, self._abbreviations = (
            lexicon,
            finder,
            tokens,
            abbreviations,
        )
        self._topic = Owner(topic, STATED) if topic else None
        self._passage_section = self._section = reference_section(section)
        self._focus = self._heading_focus = self._antecedent = self._topic
        self._after_treatment = False
        self._announced: Frame | None = None
        self._manifestations: set[str] = set()
        self._paragraph_length = 0
        self._leads: dict[int, _Lead] = {}

    def statements(self) -> Iterator[Statement]:
        for sentence in split_sentences(self._tokens, flattened_lists=True):
            if sentence.new_paragraph and not sentence.item:
                if self._paragraph_length > 1:
                    self._focus = self._heading_focus
                self._paragraph_length = 0
            self._paragraph_length += 1
            if self._tokens.words[sentence.stop - 1].text != "?":
                yield from self._read(sentence)

    def _read(self, sentence: Sentence) -> Iterator[Statement]:
        tokens = self._tokens
        spans = self._finder.find(tokens, sentence.first, sentence.stop)
        reduced = reduce_sentence(tokens.words, sentence.first, sentence.stop, spans)
        clauses = split_clauses(reduced.atoms)
        if not clauses:
            return
        lead = self._leads.get(sentence.lead.first) if sentence.lead else None
        flags = frozenset(reduced.flags) | (lead.flags if lead else frozenset())
        is_label = not clauses[0].link and (sentence.heading or tokens.words[sentence.stop - 1].text == ":")
        if is_label and not (lead and lead.frame):
            self._enter_heading(sentence, clauses[0])
        mood = flags | {"after treatment"} if self._after_treatment else flags
        setting = Setting(self._section, self._focus, self._antecedent, mood, self._announced)
        reader = ClaimReader(self._lexicon, setting)
        frame = lead.frame if lead else None
        if frame is None and (sentence.item or not clauses[0].link) and not (lead and lead.flags):
            frame = reader.section_frame()
        listed = 0
        if not (frame and reader.list_item(frame, clauses)) or clauses[0].subject.header:
            listed = len(reader.reading.claims)
            if not (lead and frame and frame.kind in ("cause", "risk")) or clauses[0].subject.header:
                reader.read(clauses)
        else:
            listed = len(reader.reading.claims)
        reading = reader.reading
        start = tokens.starts[sentence.first]
        list_start = lead.start if lead else start
        opened = reading.open_frame or (frame if sentence.item else None)
        self._leads[sentence.first] = _Lead(
            opened, flags & _BLOCKING, start if reading.open_frame else list_start
        )
        yield from self._statements(sentence, reading, listed, list_start)
        yield from self._dismissed(sentence, spans, reading, flags)
        self._follow(sentence, spans, clauses, reading, flags, is_label)

    def _enter_heading(self, sentence: Sentence, clause: Clause) -> None:
        role = reference_section(self._tokens.slice(sentence.first, sentence.stop))
        diseases = [
            span.concept
            for span in (*(item.span for item in clause.subject.items), *clause.subject.owners)
            if span.concept.kind == "disease" and not span.concept.vague
        ]
        if role and self._passage_section not in ("differential", "treatment"):
            self._section = role
        elif sentence.heading and self._tokens.words[sentence.first - 1].text == "#":
            self._section = self._passage_section
        self._after_treatment = False
        if not diseases:
            self._focus = self._heading_focus = self._topic
        elif sentence.heading:
            self._heading_focus = self._owner(diseases[0], STATED, sentence) if len(diseases) == 1 else None
        self._antecedent = self._focus

    def _follow(
        self,
        sentence: Sentence,
        spans: list[Span],
        clauses: list[Clause],
        reading: Reading,
        flags: frozenset[str],
        is_label: bool,
    ) -> None:
        """Updates what the next sentence's "it" and "patients" mean."""
        subject = clauses[0].subject
        heads = [item.span.concept for item in subject.items if not item.example]
        named = [owner.concept for owner in reading.subject]
        if is_label:
            named = [span.concept for span in subject.owners] or heads
            named = [concept for concept in named if concept.kind == "disease"]
        named = [concept for concept in named if not concept.vague]
        topic = self._topic.concept if self._topic else None
        self._manifestations.update(
            claim.finding.id
            for claim in reading.claims
            if claim.disease.concept is topic and claim.relation == "symptom"
        )
        about = self._owner(named[0], STATED, sentence) if len(named) == 1 else None
        if any(concept is topic for concept in named) or (not named and self._names_topic(spans)):
            self._focus = self._topic
        elif named and (is_label or topic is None):
            self._focus = about
        elif named and not self._is_part_of_topic(named[0], clauses[0]):
            self._focus = None
        if named and not subject.header:
            self._antecedent = about
        elif (
            subject.head == "self"
            or is_label
            or (subject.head in ("header", "patient") and "treatment" not in flags)
        ):
            self._antecedent = self._focus
        elif subject.head != "pronoun" and not sentence.item:
            self._antecedent = None
        self._after_treatment = "treatment" in flags and not sentence.item
        self._announced = None if flags else reading.announced

    def _owner(self, concept: Concept, strength: int, sentence: Sentence) -> Owner:
        if self._topic and concept is self._topic.concept:
            return self._topic
        return Owner(concept, strength, named_at=self._tokens.starts[sentence.first])

    def _names_topic(self, spans: list[Span]) -> bool:
        return self._topic is not None and any(span.concept is self._topic.concept for span in spans)

    def _is_part_of_topic(self, concept: Concept, clause: Clause) -> bool:
        """A sentence on one of the topic's own manifestations does not change the subject."""
        described = (
            concept.phenotype and self._section in ("symptoms", "complications") and clause.link != "shows"
        )
        subtype = self._topic is not None and self._topic.concept.id in self._lexicon.broader(concept)
        return not subtype and (concept.id in self._manifestations or described)

    def _statements(
        self, sentence: Sentence, reading: Reading, listed: int, list_start: int
    ) -> Iterator[Statement]:
        tokens = self._tokens
        start, end = tokens.starts[sentence.first], tokens.end(sentence.stop - 1)
        topic = self._topic.concept if self._topic else None
        insight = bool(reading.claims) and gives_insight(tokens, sentence)
        wordings: dict[str, str] = {}
        for number, claim in enumerate(reading.claims):
            disease = claim.disease.concept
            if not disease.is_diagnosis or claim.finding is disease:
                continue
            in_list = number < listed
            # A quote must name a disease that the title does not.
            first = min(
                list_start if in_list else start,
                start if claim.disease.named_at is None else claim.disease.named_at,
            )
            if claim.disease.named_at is not None and end - first > _LONGEST_REACH:
                continue
            if not in_list and disease.id not in wordings:
                wordings[disease.id] = standalone_wording(
                    tokens, sentence, claim.disease, self._abbreviations
                )
            yield Statement(
                claim.finding,
                disease,
                claim.relation,
                claim.kind,
                claim.strength,
                claim.denied,
                first,
                end,
                self._stems(claim),
                "" if in_list or claim.finding is topic else wordings[disease.id],
                insight and not in_list,
                disease is topic,
            )
        for frame, atoms in reading.stretches:
            words = self._stretch(atoms)
            for owner in frame.owners:
                if words and owner.concept.is_diagnosis and owner.named_at is None:
                    strength = min(frame.strength, owner.strength)
                    quote = (list_start if sentence.item else start, end)
                    on_topic = owner.concept is topic
                    yield Statement(
                        None,
                        owner.concept,
                        "symptom",
                        frame.kind,
                        strength,
                        False,
                        *quote,
                        words,
                        on_topic=on_topic,
                    )

    def _dismissed(
        self, sentence: Sentence, spans: list[Span], reading: Reading, flags: frozenset[str]
    ) -> Iterator[Statement]:
        """Mentions that stand beside the topic only as a side effect or a differential, to explain a rejection."""
        kind = next(
            (kind for kind in ("differential", "treatment") if kind in flags or kind == self._section), ""
        )
        if not kind or self._topic is None or not self._topic.concept.is_diagnosis:
            return
        topic, tokens = self._topic.concept, self._tokens
        claimed = {claim.finding.id for claim in reading.claims if claim.disease.concept is topic}
        quote = tokens.starts[sentence.first], tokens.end(sentence.stop - 1)
        for concept in {span.concept.id: span.concept for span in spans}.values():
            if (
                concept.id not in claimed
                and concept is not topic
                and concept.kind != "exposure"
                and not concept.vague
            ):
                yield Statement(concept, topic, "symptom", kind, DISMISSED, False, *quote, "")

    def _stems(self, claim: Claim) -> str:
        return " ".join(stem for word in self._tokens.words[claim.first : claim.stop] for stem in word.stems)

    def _stretch(self, atoms: list[Atom]) -> str:
        """The stems of each item that has more words than its mention, with " | " between items."""
        items: list[list[Atom]] = [[]]
        for atom in atoms:
            if atom.kind == "negation":
                break
            if atom.kind in _BREAKS:
                items.append([])
            else:
                items[-1].append(atom)
        words = self._tokens.words
        return " | ".join(
            " ".join(
                stem for word in words[item[0].first : item[-1].stop] for stem in word.stems if word.content
            )
            for item in items
            if len(item) > 1
        )
