"""Finds results that a sentence gives with "is": "the ferritin level is high", "the gums are swollen"."""

from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.matching import Span
from dxgraph.language.spelling import fold
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import Word, forms_of, word_for

_RESULTS, _STATES = phrases("reference_words", "result"), phrases("reference_words", "state")
_PREDICATES = _RESULTS | _STATES
_MEASURES = forms_of("analyte") | {fold(word) for word in phrases("reference_words", "measure")}
_NO_TEST = frozenset(map(fold, phrases("reference_words", "no test")))
_NO_MODIFIER = forms_of("no modifier")
_COPULAS = frozenset({"is", "are", "be"})
_MODALS = frozenset({"may", "can", "will", "might"})
_CONJUNCTIONS = frozenset({"and", "or", ","})
_LONGEST = 4


def with_results(lexicon: Lexicon, words: list[Word], first: int, stop: int, spans: list[Span]) -> list[Span]:
    """`spans`, with a span for each result in place of those inside it. The last of a list holds the verb."""
    for state in [at for at in range(first + 2, stop - 1) if words[at].lower in _PREDICATES]:
        if found := _results(lexicon, words, first, state):
            known = [span for span in spans if span.first < state < span.stop and not span.concept.open]
            found = [*(one for one in found if all(one.stop <= span.first for span in known)), *known]
            outside = [span for span in spans if span.stop <= found[0].first or span.first > state]
            spans = sorted([*outside, *found], key=lambda span: span.first)
    return spans


def is_predicated(words: list[Word], span: Span) -> bool:
    """Whether the span is a whole clause, and its concept's name is not."""
    inside = span.stop - span.first > 2 and any(
        word.lower in _COPULAS for word in words[span.first + 1 : span.stop - 1]
    )
    return inside and _COPULAS.isdisjoint(span.concept.name.split())


def _results(lexicon: Lexicon, words: list[Word], first: int, state: int) -> list[Span]:
    following = words[state + 1]
    if following.content or following.lower in ("or", "-", "/", "for", "by"):  # "is high or low" says neither
        return []
    verb = _before_adverbs(words, state, first)
    if words[verb].lower not in _COPULAS:
        return []
    end = _before_adverbs(words, verb, first)
    end = _before_adverbs(words, end, first) + 1 if words[end].lower in _MODALS else end + 1
    found: list[Span] = []
    while end > first:
        start, name = _subject(words, first, end)
        concept = _concept(lexicon, words[state], name) if name else None
        if concept is None:
            break
        found.insert(0, Span(start, end if found else state + 1, concept))
        end = start - (start > first and words[start - 1].lower == "the")
        if end == first or words[end - 1].lower not in _CONJUNCTIONS:
            # In "the risk of a low count is high" the noun before the verb is not its subject.
            return found if end == first or words[end - 1].category != "preposition" else found[1:]
        while end > first and words[end - 1].lower in _CONJUNCTIONS:
            end -= 1
    return found


def _before_adverbs(words: list[Word], index: int, first: int) -> int:
    index -= 1
    while index > first and words[index].adverb:
        index -= 1
    return max(index, first)


def _subject(words: list[Word], first: int, end: int) -> tuple[int, list[Word]]:
    """Where the noun phrase before `end` starts, and its words without an abbreviation in brackets."""
    start, name = end, list[Word]()
    while start > first:
        word = words[start - 1]
        if word.text == ")" and start - 3 > first and words[start - 3].text == "(":
            start -= 3
        elif word.content or word.text == "-":
            start -= 1
            name.insert(0, word)
        else:
            break
    return start, name


def _concept(lexicon: Lexicon, state: Word, name: list[Word]) -> Concept | None:
    last = name[-1]
    told = [word for word in name if word.stems and not word.degree]
    if not told or len(told) > _LONGEST or told[0].number or any(word.form in _NO_MODIFIER for word in told):
        return None
    key = [state, *told]
    known = lexicon.lookup(key) or lexicon.lookup([*key, word_for("blood")])
    if known and known.phenotype and len(told) > 1:
        return known
    measured = (
        last.form.rpartition(" ")[2] in _MEASURES
        or (last.form.endswith("ase") and last.form not in ("disease", "case", "phase", "release", "base"))
        or (last.text.isupper() and len(last.text) > 2 and not last.head and state.lower != "positive")
    )
    if not (measured and state.lower in _RESULTS) and not (last.anatomy and state.lower in _STATES):
        return None
    if not last.anatomy and all(word.form in _NO_TEST for word in told):
        return None
    text = " ".join(word.form if len(word.stems) > 1 else word.text for word in name if not word.degree)
    text = text[0].lower() + text[1:] if told[0].titlecase and last.form not in ("sign", "test") else text
    return known or lexicon.open_concept(key, f"{state.lower} {text}".replace(" - ", "-"), "finding", None)
