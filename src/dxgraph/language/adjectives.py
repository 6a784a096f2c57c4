"""Whether a lone adjective names its finding: "feels weak" does, "weak and brittle bones" does not."""

from dxgraph.language.wordlists import phrases, phrases_in, section_lines
from dxgraph.language.words import Word, stem_of

_REACH = 7
_BEARERS = {
    adjective: frozenset(map(stem_of, phrases_in(bearers)))
    for adjectives, _, bearers in (line.partition(":") for line in section_lines("corrections")["said of"])
    for adjective in phrases_in(adjectives)
}
_APPEARANCE = phrases("words", "appearance")
_COPULAS = phrases("words", "copula")
_JOINERS = frozenset({",", "and", "or", "-", "/", "an", "a"})
_ADJECTIVE_ENDINGS = ("ed", "ish", "ous", "ful", "less", "ic", "al", "ar", "y", "ing", "ive")


def describes_something_else(words: list[Word], at: int, first: int, stop: int) -> bool:
    bearers = _BEARERS.get(words[at].lower)
    if bearers is None or any(
        word.lower.startswith(("feel", "felt")) for word in words[max(first, at - 4) : at]
    ):
        return False
    bearer = _subject(words, at, first) or _noun_after(words, at, stop)
    return bool(bearer) and bearers.isdisjoint(stem for word in bearer for stem in word.stems)


def _subject(words: list[Word], at: int, first: int) -> list[Word]:
    """The "bones" of "bones are thin and weak"."""
    index = at - 1
    while index > first and (words[index].adverb or _is_modifier(words[index])):
        index -= 1
    if index <= first or words[index].lower not in _COPULAS:
        return []
    return [word for word in words[max(first, index - 3) : index] if word.anatomy]


def _noun_after(words: list[Word], at: int, stop: int) -> list[Word]:
    """The "urine stream" of "weak or interrupted urine stream"."""
    end = min(stop, at + _REACH)
    index = at + 1
    while index < end and _is_modifier(words[index]):
        index += 1
    if index == end or not words[index].content or words[index - 1].lower in (",", "and", "or"):
        return []
    return [word for word in words[index : min(stop, index + 2)] if word.content]


def _is_modifier(word: Word) -> bool:
    if word.lower in _JOINERS or word.lower in _APPEARANCE:
        return True
    return word.content and not word.head and not word.anatomy and word.lower.endswith(_ADJECTIVE_ENDINGS)
