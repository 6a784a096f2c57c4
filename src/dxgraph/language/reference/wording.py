"""Rewrites a reference sentence so that it can be read on its own, where that is safe."""

import re
from collections.abc import Mapping

from dxgraph.language.abbreviations import Abbreviation, looks_abbreviated
from dxgraph.language.reference.frames import Owner
from dxgraph.language.sentences import Sentence
from dxgraph.language.tokens import Tokens
from dxgraph.language.wordlists import phrases

_LONGEST = 55
_OPENERS = sorted((tuple(opener.split()) for opener in phrases("wording", "opener")), key=len, reverse=True)
_DANGLING = phrases("wording", "dangling")
_INSIGHT = re.compile(rf"(?i)\b(?:{'|'.join(sorted(phrases('wording', 'insight')))})\b")
_GENERAL_SUBJECTS = phrases("wording", "general subject")


def gives_insight(tokens: Tokens, sentence: Sentence) -> bool:
    """Whether it gives a mechanism or a diagnostic value, and so does more than list."""
    return bool(_INSIGHT.search(tokens.slice(sentence.first, sentence.stop)))


def standalone_wording(
    tokens: Tokens, sentence: Sentence, disease: Owner, abbreviations: Mapping[str, Abbreviation]
) -> str:
    """The sentence with the disease named and abbreviations spelt out, or "" if it leans on its context."""
    words, first, stop = tokens.words, sentence.first, sentence.stop
    if words[stop - 1].text != "." or stop - first > _LONGEST or not words[first].text[0].isalpha():
        return ""
    for opener in _OPENERS:
        if tuple(word.lower for word in words[first : first + len(opener)]) == opener:
            first += len(opener) + (words[first + len(opener)].text == ",")
            break
    name = disease.concept.name
    reference = disease.reference
    named = disease.span is not None
    parts: list[str] = []
    index = first
    while index < stop:
        word, text, end = words[index], words[index].text, index + 1
        if (
            text == "("
            and index + 2 < stop
            and words[index + 2].text == ")"
            and looks_abbreviated(words[index + 1].text)
        ):
            index += 3
            continue
        if reference and index == reference.first:
            text, end, named = name, reference.stop, True
        elif known := abbreviations.get(text) or abbreviations.get(text.removesuffix("s")):
            text = known.long_form
        elif word.lower in _DANGLING and not _refers_within(tokens, first, index):
            return ""
        elif looks_abbreviated(text) and text.isalpha() and text not in phrases("wording", "familiar"):
            if words[index + 1].form not in ("gene", "mutation"):
                return ""
        elif index == first and word.titlecase and word.lower in _GENERAL_SUBJECTS:
            text = word.lower
        attached = not tokens.gap_before(index) or (word.text in ".,;" and word.punctuation)
        parts.append(text if attached or not parts else f" {text}")
        index = end
    sentence_text = "".join(parts)
    if not named and name.lower() not in sentence_text.lower():
        return f"In {name}, {_lowered(sentence_text)}"
    return capitalised(sentence_text)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _lowered(text: str) -> str:
    opening = text.split(" ", 2)
    eponym = len(opening) > 1 and opening[1].rstrip(",.") in (
        "sign",
        "syndrome",
        "disease",
        "spots",
        "phenomenon",
    )
    return text if eponym or not opening[0][1:].islower() or "'" in opening[0] else text[0].lower() + text[1:]


def _refers_within(tokens: Tokens, first: int, index: int) -> bool:
    """A late "it" or "they" points back into its own sentence."""
    return tokens.words[index].lower in ("it", "they", "them", "its") and index - first > 6
