"""Finds in a text the words that a model says it copied."""

import re
from collections.abc import Iterator

_WORD = re.compile(r"\w+")


class Locator:
    """Case, spacing and punctuation may differ. The words and their order may not."""

    def __init__(self, text: str) -> None:
        self._places = [word.span() for word in _WORD.finditer(text)]
        words = [text[start:end].casefold() for start, end in self._places]
        self._line = f" {' '.join(words)} "
        self._word_at: dict[int, int] = {}
        at = 0
        for index, word in enumerate(words):
            self._word_at[at] = index
            at += len(word) + 1

    def places(self, phrase: str) -> Iterator[tuple[int, int]]:
        words = [word.casefold() for word in _WORD.findall(phrase)]
        wanted = f" {' '.join(words)} "
        at = self._line.find(wanted) if words else -1
        while at >= 0:
            first = self._word_at[at]
            yield self._places[first][0], self._places[first + len(words) - 1][1]
            at = self._line.find(wanted, at + len(wanted) - 1)

    def holds(self, phrase: str) -> bool:
        return any(self.places(phrase))
