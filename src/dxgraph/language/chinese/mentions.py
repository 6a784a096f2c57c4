"""Finds the findings and diseases in Chinese text, and links them to concepts."""

from dataclasses import dataclass

from dxgraph.language.chinese.context import Context, Reading
from dxgraph.language.chinese.lists import pattern
from dxgraph.language.chinese.script import fold, is_chinese
from dxgraph.language.complaints.diseases import common_diseases, in_english
from dxgraph.language.complaints.glossary import Dictionary, glossary
from dxgraph.language.complaints.meaning import Meaning, meaning_of
from dxgraph.language.complaints.spans import Span, spans_in
from dxgraph.language.lexicon import Concept
from dxgraph.language.lexicon_links import Links

_PLAIN_NAME = 2  # notions


@dataclass(frozen=True)
class ChineseMention:
    start: int
    end: int
    concept: Concept
    context: Context


class ChineseReader:
    """Links by a translated name, else by an English name or a translation that is made of the same notions.

    What has neither gets an id of its own, the same for all its wordings.
    """

    def __init__(self, links: Links) -> None:
        self._links, self._names = links, Dictionary[Concept]()
        self._by_meaning: dict[frozenset[str], Concept] = {}
        lexicon = links.lexicon
        # Of the terms that share a name or a meaning, the broadest is meant.
        translated = sorted(
            (len(lexicon.ancestors(id)), len(name), id, name)
            for id, names in links.translated.items()
            for name in names
            if is_chinese(name) and not lexicon.concepts[id].vague
        )
        for _, _, id, name in translated:
            meaning = meaning_of(name)
            if meaning.signs or meaning.rest:
                self._names.add(name, lexicon.concepts[id])
                self._by_meaning.setdefault(meaning.core | meaning.settings, lexicon.concepts[id])
        for name in sorted(common_diseases() | in_english().keys()):
            english = in_english().get(name)
            if known := lexicon.link(english) if english else None:
                self._names.add(name, known)
            elif not meaning_of(name).is_only_a_symptom:
                self._names.add(name, Concept(links.hashed(english or name), name, "disease", open=True))

    def mentions(self, text: str) -> list[ChineseMention]:
        reading, folded = Reading(text), fold(text)
        return [
            ChineseMention(
                span.start, span.end, self._concept(span, folded), reading.at(span.start, span.end, span.head)
            )
            for span in spans_in(text, self._names, lambda concept: concept.kind == "disease")
            if span.whole
            and not span.meaning.is_normal
            and not pattern("cues", "<<no longer a disease>>").match(folded, span.end)
        ]

    def _concept(self, span: Span[Concept], text: str) -> Concept:
        meaning, words = span.meaning, text[span.start : span.end]
        # A translation may use an everyday word in a rare sense, as 过敏 for hyperesthesia.
        everyday = self._by_english(meaning) if words in glossary().kinds else None
        if known := (
            everyday
            or span.named
            or (self._by_meaning.get(meaning.core | meaning.settings) if meaning.settings else None)
            or self._by_english(meaning)
            or self._by_meaning.get(meaning.core)
        ):
            return known
        plain = "".join(_in_order(meaning))
        is_plain = not meaning.rest and (len(meaning.core) <= _PLAIN_NAME or span.head > span.start)
        kind = "disease" if meaning.has_lesion else "finding"
        id = self._links.hashed(words if meaning.rest else plain)
        return Concept(id, plain if is_plain else words, kind, open=True)

    def _by_english(self, meaning: Meaning) -> Concept | None:
        english, link = glossary().english, self._links.lexicon.link
        found = link(english[meaning.core]) if meaning.core in english else None
        words = [english.get(frozenset([notion]), "") for notion in _in_order(meaning)]
        if not found and all(words) and not meaning.rest:
            found = link(" ".join(words))
        return None if found is None or found.vague else found


def _in_order(meaning: Meaning) -> list[str]:
    return [*sorted(meaning.parts), *sorted(meaning.tissues), *sorted(meaning.signs)]
