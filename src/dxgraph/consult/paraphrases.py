"""Finds findings whose words a case has in another order or a little apart: "her urine has turned red"."""

import itertools
from collections.abc import Iterator, Sequence

from dxgraph.consult.atlas import Concepts
from dxgraph.consult.case import Clue, Piece
from dxgraph.language.lexicon import key_of
from dxgraph.language.tokens import name_words

_MOST_PIECES = 5


class Paraphrases:
    def __init__(self, findings: Concepts) -> None:
        self._by_key: dict[str, int] = {}
        for finding, names in enumerate(findings.names):
            self._by_key.update(dict.fromkeys([key_of(name_words(name)) for name in names[1:]], finding))
        for finding, names in enumerate(findings.names):  # a name outranks a synonym
            self._by_key[key_of(name_words(names[0]))] = finding

    def within(self, phrase: Sequence[Piece]) -> Iterator[tuple[int, Clue]]:
        """Each finding, with its span."""
        for first, start in enumerate(phrase):
            for last in range(first + start.is_named, min(first + _MOST_PIECES, len(phrase))):
                for kept in _selections(phrase[first : last + 1]):
                    stems = sorted(stem for piece in kept for stem in piece.stems)
                    if (finding := self._by_key.get(" ".join(stems))) is not None:
                        yield finding, Clue(start.start, phrase[last].end, (), ())


def _selections(pieces: Sequence[Piece]) -> Iterator[Sequence[Piece]]:
    """Words of degree may be passed over, and one other that names nothing."""
    yield pieces
    inner = pieces[1:-1]
    plain = [piece for piece in pieces if not (piece.is_degree and piece in inner)]
    if len(plain) < len(pieces):
        yield plain
    # "Red-tinged urine" is red urine, but "a small cut on the forehead" is no small forehead.
    is_compact = all(after.start - before.end <= 1 for before, after in itertools.pairwise(pieces))
    for left_out in plain[1:-1] if is_compact or len(plain) > 3 else ():
        if not left_out.is_named:
            yield [piece for piece in plain if piece is not left_out]
