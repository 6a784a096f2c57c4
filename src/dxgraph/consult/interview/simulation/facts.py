"""What one fact says of a finding. It is read alone, and by no graph, so the patient is always the same."""

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dxgraph.consult.case import Piece, read_case
from dxgraph.consult.interview.answers import implies
from dxgraph.consult.interview.simulation.speech import data, pattern
from dxgraph.consult.symptoms.complaint import Told, told_in
from dxgraph.language.chinese import is_chinese
from dxgraph.language.complaints.glossary import Dictionary, glossary
from dxgraph.language.complaints.meaning import Meaning, meaning_of
from dxgraph.language.lexicon import Concept as Term
from dxgraph.language.lexicon import Lexicon
from dxgraph.language.lexicon_builder import built_in_lexicon
from dxgraph.language.records import RecordMention, RecordReader
from dxgraph.language.records.measurements import findings_ruled_out
from dxgraph.language.tokens import name_words, tokenize
from dxgraph.language.words import stems_of
from dxgraph.schema.interviews import Answer
from dxgraph.schema.results import Concept
from dxgraph.schema.visits import Visit

# Further up, an ancestor is seldom the same finding in broader words.
_STEPS_UP = 3
_MOST_WORDS_BETWEEN = 1
_CHANGED_BY_A_MODIFIER = stems_of("changed by a modifier")


@dataclass(frozen=True)
class _Finding:
    """`ids` are its own and those of its broader forms, and `wordings` the stems of each of its names."""

    id: str
    ids: frozenset[str]
    stems: frozenset[str]
    wordings: tuple[frozenset[str], ...]
    meaning: Meaning


class Fact:
    """`age` is the patient's, which sets the normal range of a value."""

    def __init__(self, text: str, age: float | None) -> None:
        self.text = _plainer(text)
        self._age = age

    def says(self, finding: Concept) -> Answer:
        """Present if it tells of it or a narrower form, and absent if it denies it or a broader one."""
        if is_chinese(self.text) or is_chinese(finding.name):
            return self._in_notions(finding.name)
        if family := pattern("family").match(finding.name):
            return self._of_relatives(finding.name[family.end() :])
        asked = _asked(finding)
        if self._tells(asked):
            return "present"
        return "absent" if self._denies(asked) else "unsure"

    @functools.cached_property
    def is_complaint(self) -> bool:
        """A symptom or sign that the patient has now. A known disease or a habit is none."""
        if pattern("complaint").search(self.text):
            return True
        if is_chinese(self.text):
            return any(one.weight == 1 and not one.meaning.has_lesion for one in self._told)
        return any(
            one.concept.kind == "finding" and not (one.context.historical or one.concept.vague)
            for one in self._present
        ) or any(one.weight == 1 and one.meaning.parts and one.meaning.signs for one in self._told)

    @functools.cached_property
    def is_past(self) -> bool:
        if is_chinese(self.text):
            return (
                any(0 < one.weight < 1 and one.meaning.signs for one in self._told) and not self.is_complaint
            )
        return any(one.context.historical for one in self._mentions) and not self.is_complaint

    def _in_notions(self, name: str) -> Answer:
        """By the glossary, which has both languages."""
        names: Dictionary[int] = Dictionary()
        names.add(name, -1)
        asked, told = meaning_of(name), told_in(Visit(self.text), names)
        if any(one.weight > 0 and _implies(one.meaning, asked) for one in told):
            return "present"
        return "absent" if any(one.weight < 0 and _implies(asked, one.meaning) for one in told) else "unsure"

    def _of_relatives(self, name: str) -> Answer:
        asked = _asked(Concept("", name)) if name else None
        theirs = {
            one.context.assertion
            for one in self._mentions
            if one.context.subject == "family" and asked and _is_within(_found(one.concept), asked)
        }
        return "present" if "present" in theirs else "absent" if "absent" in theirs else "unsure"

    def _tells(self, asked: _Finding) -> bool:
        return (
            any(_is_within(one, asked) for one in self._had)
            or any(_is_worded(phrase, asked) for phrase in self._phrases)
            or any(_is_meant(words, asked) for words in self._sayings)
        )

    def _denies(self, asked: _Finding) -> bool:
        """ "The abdomen is not tender" does not deny a tender scalp."""
        parts = self._parts
        elsewhere = bool(parts) and not any(glossary().related[part] & asked.meaning.parts for part in parts)
        return any(
            _is_within(asked, denied)
            and not (elsewhere and _may_be_anywhere(denied.meaning) and not _is_within(denied, asked))
            for denied in self._denied
        ) or any(one.id == asked.id for one in self._ruled_out)

    @functools.cached_property
    def _read(self) -> str:
        return self.text if self._age is None else f"A {int(self._age)}-year-old.\n\n{self.text}"

    @functools.cached_property
    def _mentions(self) -> list[RecordMention]:
        return RecordReader(built_in_lexicon()).mentions(self._read)

    @functools.cached_property
    def _present(self) -> list[RecordMention]:
        return [
            one
            for one in self._mentions
            if one.is_patients_own and not pattern("normal").search(self._read, one.start, one.end)
        ]

    @functools.cached_property
    def _had(self) -> list[_Finding]:
        return [_found(one.concept) for one in self._present]

    @functools.cached_property
    def _parts(self) -> frozenset[str]:
        return meaning_of(self.text).parts

    @functools.cached_property
    def _denied(self) -> list[_Finding]:
        """Only what is denied outright: a painless lump, or no pain on walking, leaves room for pain."""
        return [
            _found(one.concept)
            for one in self._mentions
            if (one.context.assertion, one.context.subject) == ("absent", "patient")
            and not pattern("narrowing").match(self._read, one.end)
            and not pattern("no_denial").fullmatch(self._read, one.start, one.end)
        ]

    @functools.cached_property
    def _ruled_out(self) -> list[Term]:
        return list(findings_ruled_out(built_in_lexicon(), tokenize(self._read)))

    @functools.cached_property
    def _phrases(self) -> list[list[Piece]]:
        return read_case(built_in_lexicon(), self.text).phrases

    @functools.cached_property
    def _told(self) -> list[Told]:
        return told_in(Visit(self.text), Dictionary())

    @functools.cached_property
    def _sayings(self) -> list[str]:
        """Each one's own words, as a part that was named earlier is often not the one meant."""
        return [one.text for one in self._told if one.weight > 0] + [
            one.concept.name for one in self._present
        ]


_meaning_of = functools.lru_cache(maxsize=4096)(meaning_of)
read_fact = functools.lru_cache(maxsize=4096)(Fact)


def _plainer(text: str) -> str:
    for rule, known in data("reading")["plainer"]:
        text = re.sub(rule, known, text, flags=re.IGNORECASE)
    return text


@functools.lru_cache(maxsize=4096)
def _asked(finding: Concept) -> _Finding:
    lexicon, words = built_in_lexicon(), name_words(finding.name)
    term = lexicon.concepts.get(finding.id) or lexicon.lookup(words)
    if not term:
        inner = (one.concept for one in RecordReader(lexicon).mentions(finding.name))
        known = next((one for one in inner if not one.open or one.parents), None)
        within = lexicon.concepts[known.parents[0]] if known and known.open else known
        term = lexicon.open_concept(words, finding.name, "finding", within)
    return _described(lexicon, term, finding.name)


def _found(term: Term) -> _Finding:
    return _described(built_in_lexicon(), term, term.name)


def _described(lexicon: Lexicon, term: Term, name: str) -> _Finding:
    roots = [term.id, *term.parents] if term.open else [term.id]
    ids = frozenset(roots).union(*(lexicon.ancestors(root, _STEPS_UP) for root in roots))
    stems = frozenset(stem for word in name_words(name) for stem in word.stems)
    keys = [key.split() for key in lexicon.keys(term.id)]
    return _Finding(term.id, ids, stems, (stems, *map(frozenset, keys)), meaning_of(name))


def _is_within(narrower: _Finding, broader: _Finding) -> bool:
    """By the vocabulary, or by having all its words. But portal hypertension is no hypertension."""
    if broader.id in narrower.ids:
        return True
    has_words = bool(broader.stems) and broader.stems <= narrower.stems
    return has_words and (broader.stems == narrower.stems or not broader.stems <= _CHANGED_BY_A_MODIFIER)


def _is_worded(phrase: Sequence[Piece], asked: _Finding) -> bool:
    """A name's words close together, in any order: "her urine has turned red"."""
    return any(
        stems
        and stems <= said
        and not stems <= _CHANGED_BY_A_MODIFIER
        and len(said - stems) <= _MOST_WORDS_BETWEEN
        for said in _stretches(phrase)
        for stems in asked.wordings
    )


def _stretches(phrase: Sequence[Piece]) -> Iterator[frozenset[str]]:
    for first in range(len(phrase)):
        said: frozenset[str] = frozenset()
        for piece in phrase[first:]:
            said |= set(piece.stems)
            yield said


def _is_meant(words: str, asked: _Finding) -> bool:
    """By the glossary, to which a nodule is a lump, and edema is swelling."""
    meaning, reading = asked.meaning, data("reading")
    is_felt = all(glossary().kinds.get(notion) == "sensation" for notion in meaning.core)
    if meaning.rest or not meaning.signs or (asked.stems <= _CHANGED_BY_A_MODIFIER and not is_felt):
        return False
    if not meaning.parts and (
        meaning.signs & {*reading["too_coarse"]} or re.search(reading["inward"], words)
    ):
        return False
    return _implies(_meaning_of(words), meaning)


def _implies(narrower: Meaning, broader: Meaning) -> bool:
    """A swollen ankle is a swollen leg."""
    wholes = {whole for part in narrower.parts for whole in glossary().wholes[part]}
    return implies(narrower._replace(parts=narrower.parts | wholes), broader)


def _may_be_anywhere(meaning: Meaning) -> bool:
    known = glossary()
    return not meaning.parts and all(
        known.kinds.get(sign) != "symptom" or sign in known.placed for sign in meaning.signs
    )
