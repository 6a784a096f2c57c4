"""Divides folded text into turns, sentences and clauses."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from dxgraph.language.chinese.lists import pattern

Offsets = tuple[int, int]

_LABEL = r"(?<![^\s。!?;)\"”])[\[【]?(?:(?P<doctor><<doctors>>)|<<patients>>)(?:[\]】]:?| ?:) ?"
_SENTENCE_END = r"[。!?;\n\r…]|(?<!\d)\.|\.(?!\d)"
_SENTENCES = re.compile(_SENTENCE_END)
# People who type no commas leave a space instead.
_CLAUSES = re.compile(rf"{_SENTENCE_END}|,|(?<=[\u3400-\u9fff])[ \t]+(?=[\u3400-\u9fff])")


@dataclass(frozen=True)
class Turn:
    start: int
    end: int
    by_doctor: bool


class Turns:
    """Text without speakers' labels is one turn of the patient's."""

    def __init__(self, text: str) -> None:
        labels = list(pattern("people", _LABEL).finditer(text))
        ends = [*(label.start() for label in labels), len(text)]
        self.all = [Turn(0, ends[0], False)]
        self.all += [
            Turn(label.end(), end, bool(label["doctor"])) for label, end in zip(labels, ends[1:], strict=True)
        ]
        self._starts = [turn.start for turn in self.all]
        edges = {-1, len(text), *ends, *(label.end() - 1 for label in labels)}
        self._sentences = sorted(edges | {end.start() for end in _SENTENCES.finditer(text)})
        self._clauses = sorted(edges | {end.start() for end in _CLAUSES.finditer(text)})

    def at(self, offset: int) -> Turn:
        return self.all[bisect_right(self._starts, offset) - 1]

    def after(self, offset: int) -> Turn | None:
        following = bisect_right(self._starts, offset)
        return self.all[following] if following < len(self.all) else None

    def is_doctors(self, offset: int) -> bool:
        return self.at(offset).by_doctor

    def sentence(self, offset: int) -> Offsets:
        return _between(self._sentences, offset)

    def clause(self, offset: int) -> Offsets:
        return _between(self._clauses, offset)


def _between(edges: list[int], offset: int) -> Offsets:
    following = min(bisect_left(edges, offset), len(edges) - 1)
    return edges[following - 1] + 1, edges[following]
