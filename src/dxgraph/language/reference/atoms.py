"""Reduces a reference sentence to the symbols that its grammar works on."""

import itertools
from collections.abc import Container
from dataclasses import dataclass

from dxgraph.language.cues import Cue, cue_matcher
from dxgraph.language.matching import Span
from dxgraph.language.reference.results import is_predicated
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import Word

# Cues that colour a whole sentence, even from inside a mention.
FLAGS = frozenset({"treatment", "differential", "doubt", "protective", "search", "coexisting"})
HEADERS = {
    "symptom noun": "symptom",
    "complication noun": "complication",
    "cause noun": "cause",
    "cause noun of": "cause",
    "risk noun": "risk",
    "risk noun of": "risk",
}
_PREPOSITIONS = phrases("words", "preposition")
_DETERMINERS = phrases("words", "determiner")
_AMOUNTS = frozenset({"half", "one", "two", "usual", "normal", "expected", "average", "a"})
_SUBTYPE_NOUNS = frozenset({"form", "forms", "type", "subtype", "subtypes"})
_NO_SUBTYPE = frozenset({"common", "classic", "severe", "mild", "milder", "cell", "blood", "seizure"})
_MAKE_ADJECTIVES = frozenset({"like", "related", "induced", "associated", "free", "causing", "specific"})
_TAKING = frozenset({"take", "takes", "taking", "given", "receiving", "started", "start", "starting"})
_TELLING = _SUBTYPE_NOUNS | _TAKING | {"on"}
_GIVING = frozenset({"give", "gives", "provide", "provides"})
_MODIFIED = frozenset({"cell", "severity", "duration", "score", "scale", "control", "relief", "resolution"})
_VERBAL = frozenset({"verb", "participle"})
_NO_DRUG = phrases("words", "no drug")
_VERBLESS = frozenset({"mention", "word", "preposition", "comma", "and"})
_NOUN_OR_VERB = {
    "cause": "cause noun",
    "causes": "cause noun",
    "trigger": "risk noun",
    "triggers": "risk noun",
}


@dataclass(slots=True)
class Atom:
    """A mention or a cue, or else a word, verb, participle, preposition, auxiliary or punctuation mark."""

    kind: str
    first: int
    stop: int
    text: str = ""
    span: Span | None = None
    asides: tuple[Span, ...] = ()


@dataclass(slots=True)
class Reduced:
    atoms: list[Atom]
    flags: set[str]


def reduce_sentence(
    words: list[Word], first: int, stop: int, spans: list[Span], known: Container[str]
) -> Reduced:
    """`known` holds the stems of every name in the lexicon."""
    cues = cue_matcher("reference_cues").find(words, first, stop)
    cue_at = {cue.first: cue for cue in cues}
    flags = {cue.kind for cue in cues if cue.kind in FLAGS}
    span_at = {span.first: span for span in spans if not _yields_to_cue(span, cues)}
    atoms: list[Atom] = []
    index = first
    while index < stop:
        word = words[index]
        if index not in span_at and index not in cue_at and word.text != "(":
            if kind := word.category:
                if kind in _VERBAL and words[index - 1].lower in _DETERMINERS:
                    kind = "word"  # "an established cause", "the need"
                elif word.lower in _GIVING and _opens_history(cue_at, index):
                    kind = "has"
                atoms.append(Atom(kind, index, index + 1, word.lower))
            index += 1
            continue
        span = span_at.get(index)
        if word.text == "(":
            index = _read_aside(words, index, stop, span_at, cue_at, atoms)
        elif (
            span
            and span.stop + 1 < stop
            and words[span.stop].text == "-"
            and words[span.stop + 1].lower in _MAKE_ADJECTIVES
        ):
            atoms.append(Atom("word", index, span.stop + 2))
            index = span.stop + 2
        elif span:
            atoms.append(Atom("mention", index, span.stop, "", span))
            if is_predicated(words, span):
                atoms.append(Atom("occurs", span.stop - 1, span.stop, "is"))
            index = span.stop
        else:
            cue = cue_at[index]
            if kind := _cue_kind(words, cue, stop, atoms):
                atoms.append(Atom(kind, index, cue.stop, word.lower))
            index = cue.stop
    # Few sentences hold a word that these rules ask for.
    telling = {word.lower for word in words[first:stop] if word.drug or word.lower in _TELLING}
    if not telling.isdisjoint(_SUBTYPE_NOUNS) and _speaks_of_a_subtype(words, first, stop, spans):
        flags.add("subtype")
    if telling and (
        _names_a_drug(words, first, stop, spans) or _takes_something_unknown(words, atoms, known)
    ):
        flags.add("treatment")
    if words[stop - 1].text == ".":
        _supply_verb(words, atoms)
    return Reduced(atoms, flags)


def _opens_history(cue_at: dict[int, Cue], verb: int) -> bool:
    """True of "gives a history of"."""
    return any(at in cue_at and cue_at[at].kind == "history" for at in range(verb + 1, verb + 4))


def _names_a_drug(words: list[Word], first: int, stop: int, spans: list[Span]) -> bool:
    """The drug in a finding's or a disease's name is none."""
    return any(
        not any(span.first <= at < span.stop and span.concept.kind != "exposure" for span in spans)
        for at in range(first, stop)
        if words[at].drug
    )


def _takes_something_unknown(words: list[Word], atoms: list[Atom], known: Container[str]) -> bool:
    """A word that no vocabulary has, after "patients on" or "taking", is most likely a drug."""
    for before, atom in itertools.pairwise(atoms):
        word = words[atom.first]
        if atom.kind == "word" and word.stems and word.stems[0] not in known and len(word.text) > 5:
            previous = words[atom.first - 1].lower
            treated = previous == "on" and before.text == "on" and word.form not in _NO_DRUG
            if previous in _TAKING or (treated and any(one.kind == "patient" for one in atoms)):
                return True
    return False


def _supply_verb(words: list[Word], atoms: list[Atom]) -> None:
    """In "memory loss dominates the early course" the unknown word after the subject must be the verb."""
    if (
        len(atoms) > 1
        and atoms[0].kind == "mention"
        and atoms[1].kind == "word"
        and atoms[1].text.endswith("s")
    ):
        following = words[atoms[1].stop]
        if following.lower in _DETERMINERS or following.adverb or all(one.kind in _VERBLESS for one in atoms):
            atoms[1].kind = "verb"


def _speaks_of_a_subtype(words: list[Word], first: int, stop: int, spans: list[Span]) -> bool:
    """True of "the juvenile form" and "type 2" outside a name, and false of "is a rare form of"."""
    for index in range(first, stop):
        if words[index].lower not in _SUBTYPE_NOUNS or any(span.first <= index < span.stop for span in spans):
            continue
        before = [word.lower for word in words[max(first, index - 4) : index]]
        if index > first and words[index - 1].form != words[index - 1].lower and words[index].lower == "form":
            continue  # "cavities form"
        numbered = index + 1 < stop and (
            words[index + 1].form[0].isdigit() or len(words[index + 1].text) == 1
        )
        described = (
            index > first
            and (words[index - 1].content or words[index - 1].lower == "this")
            and words[index - 1].lower not in _NO_SUBTYPE
        )
        if (numbered and not words[index + 1].punctuation) or (described and not {"a", "an"} & set(before)):
            return True
    return False


def _yields_to_cue(span: Span, cues: list[Cue]) -> bool:
    """ "Neurologic signs" opens a list, and "confused with" is no finding."""
    for cue in cues:
        if cue.first < span.stop and span.first < cue.stop:
            covers = (
                cue.first <= span.first
                and cue.stop >= span.stop
                and cue.stop - cue.first > span.stop - span.first
            )
            if covers or (span.concept.vague and (cue.kind in HEADERS or cue.kind == "self")):
                return True
    return False


def _cue_kind(words: list[Word], cue: Cue, stop: int, before: list[Atom]) -> str:
    word = words[cue.first]
    following = words[cue.stop] if cue.stop < stop else None
    if cue.kind == "none":
        return ""
    if word.lower == "than" and following and (following.number or following.lower in _AMOUNTS):
        return ""
    if cue.kind in FLAGS:
        return "verb" if word.verb or word.function else "word"
    if cue.stop - cue.first > 1:
        return cue.kind
    if cue.kind == "symptom noun" and following and following.form in _MODIFIED:
        return "word"  # "symptom severity", "clue cells"
    if word.lower in _NOUN_OR_VERB and _is_noun(words, cue, following, before):
        return _NOUN_OR_VERB[word.lower]
    if words[cue.first - 1].lower in _DETERMINERS and cue.first and word.verb and cue.kind not in HEADERS:
        return "word"
    if cue.kind == "pronoun" and word.lower in ("this", "these") and following and following.content:
        return ""
    if cue.kind == "has" and word.lower in ("have", "has") and _starts_perfect(words, cue.stop, stop):
        return "auxiliary"
    if (
        cue.kind == "has"
        and word.lower.startswith("develop")
        and not (following and not following.punctuation)
    ):
        return "occurs"
    return cue.kind


def _is_noun(words: list[Word], cue: Cue, following: Word | None, before: list[Atom]) -> bool:
    previous = words[cue.first - 1]
    if (
        not before
        or following is None
        or following.lower in ("of", "include", "includes", "is", "are", ":", "for")
    ):
        return not before or before[-1].kind != "auxiliary"
    return previous.degree or previous.lower in _DETERMINERS or previous.lower in ("other", "leading")


def _starts_perfect(words: list[Word], index: int, stop: int) -> bool:
    while index < stop and (words[index].adverb or words[index].lower == "not"):
        index += 1
    return index < stop and (words[index].lower == "been" or (words[index].verb and not words[index].degree))


def _read_aside(
    words: list[Word],
    opening: int,
    stop: int,
    spans: dict[int, Span],
    cues: dict[int, Cue],
    atoms: list[Atom],
) -> int:
    """Attaches the terms in "a small head (microcephaly)" to what they follow. Returns where it ends."""
    index, depth, plain = opening + 1, 1, True
    found: list[Span] = []
    while index < stop and depth:
        word, span, cue = words[index], spans.get(index), cues.get(index)
        if span:
            if plain and not (span.stop < stop and words[span.stop].content):
                found.append(span)
            index = span.stop
            continue
        depth += (word.text == "(") - (word.text == ")")
        if cue:
            plain = plain and cue.kind in ("example", "and", "none", "self")
        elif word.lower in _PREPOSITIONS or word.verb:
            plain = False
        index = cue.stop if cue else index + 1
    if found:
        if not atoms:
            atoms.append(Atom("word", opening, index))
        atoms[-1].asides += tuple(found)
    return index
