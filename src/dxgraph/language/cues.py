"""Finds listed phrases, such as "no evidence of" or "is caused by", in a sentence."""

import functools
from collections.abc import Container
from dataclasses import dataclass, field

from dxgraph.language.tokens import name_words
from dxgraph.language.wordlists import phrases, section_lines
from dxgraph.language.words import Word


@dataclass(slots=True)
class Cue:
    kind: str
    first: int
    stop: int


@dataclass(slots=True)
class _Node:
    kind: str = ""
    following: dict[str, "_Node"] = field(default_factory=dict)


class CueMatcher:
    """Matches the sections of a data file, longest phrase first. An adverb may interrupt a phrase."""

    def __init__(self, file: str) -> None:
        self._root = _Node()
        for kind in section_lines(file):
            for phrase in phrases(file, kind):
                node = self._root
                for word in name_words(phrase):
                    node = node.following.setdefault(word.lower, _Node())
                node.kind = node.kind or kind

    def find(self, words: list[Word], first: int, stop: int, taken: Container[int] = ()) -> list[Cue]:
        """Cues among tokens `first` to `stop` that use no token in `taken`."""
        cues, index, openers = [], first, self._root.following
        while index < stop:
            node = openers.get(words[index].lower)
            if node is None or index in taken:
                index += 1
                continue
            kind, end = node.kind, index + 1
            for at in range(index + 1, stop):
                following = node.following.get(words[at].lower)
                if at in taken or (following is None and not words[at].adverb):
                    break
                if following is not None:
                    node = following
                    if node.kind:
                        kind, end = node.kind, at + 1
            if kind:
                cues.append(Cue(kind, index, end))
            index = end
        return cues


@functools.cache
def cue_matcher(file: str) -> CueMatcher:
    return CueMatcher(file)
