"""People's names: finds one word of each, grows it to the whole name, then looks for its words elsewhere."""

from collections.abc import Iterator, Sequence

from dxgraph.language.lexicon import Lexicon
from dxgraph.language.masking.cues import Cue, acts, cue_before
from dxgraph.language.masking.dictionary import listed
from dxgraph.language.masking.evidence import Evidence
from dxgraph.language.masking.name_parts import whole_name
from dxgraph.language.masking.spans import Span
from dxgraph.language.masking.terms import is_eponym
from dxgraph.language.masking.tokens import Kind, Shape, Token

_PARTICLES = listed("particle")


def find_names(tokens: Sequence[Token], lexicon: Lexicon) -> Iterator[Span]:
    return _Names(tokens, lexicon).spans()


class _Names:
    def __init__(self, tokens: Sequence[Token], lexicon: Lexicon) -> None:
        self._tokens, self._lexicon = tokens, lexicon
        self._evidence = Evidence(tokens, lexicon)
        # The token that each token of a name was grown from.
        self._found: dict[int, int] = {}
        self._towns: set[int] = set()

    def spans(self) -> Iterator[Span]:
        tokens = self._tokens
        for at, token in enumerate(tokens[:-1]):
            if at in self._found or token.shape is Shape.OTHER:
                continue
            cue = cue_before(tokens, at)
            if cue and self._evidence.fits_cue(at, cue):
                self._grow(at, cue)
            elif self._is_listed_with_name(at):
                self._grow(at, Cue.LIKELY)
            elif self._evidence.stands_out(at):
                self._grow(at, Cue.NONE)
                if tokens[at - 1].word in ("in", "near", "at") and not token.given:
                    self._towns.add(at)
        self._find_again()
        return self._joined()

    def _is_listed_with_name(self, at: int) -> bool:
        """True of the second name in "Drs. Hill and King"."""
        token = self._tokens[at]
        listed_with = (at - 2 in self._found and self._tokens[at - 1].word == "and" and token.gap == " ") or (
            at - 1 in self._found and token.gap in (" & ", "/")
        )
        return listed_with and token.shape is Shape.TITLE and self._evidence.fits_cue(at, Cue.LIKELY)

    def _grow(self, at: int, cue: Cue) -> None:
        self._found.update(dict.fromkeys(whole_name(self._tokens, at, cue), at))

    def _find_again(self) -> None:
        tokens = self._tokens
        words = {tokens[at].word: seed for at, seed in self._found.items() if len(tokens[at].word) > 1}
        for at, token in enumerate(tokens):
            if token.word not in words or at in self._found or token.word in _PARTICLES:
                continue
            if token.kind is Kind.GRAMMAR:
                fits = token.shape is Shape.TITLE and (not token.opens_sentence or acts(self._tokens, at))
            elif token.kind is Kind.ORDINARY:
                fits = token.shape is Shape.TITLE and not token.opens_sentence
            else:
                fits = token.capitalised or token.proper
            if fits and not is_eponym(tokens, at, self._lexicon):
                self._found[at] = words[token.word]

    def _joined(self) -> Iterator[Span]:
        tokens, found = self._tokens, self._found
        start = None
        for at in sorted(found):
            start = tokens[at].start if start is None else start
            gap = tokens[at + 1].gap
            if at + 1 not in found or len(gap) > 2 or (found[at + 1] != found[at] and gap != " "):
                yield Span(start, tokens[at].end, "PLACE" if found[at] in self._towns else "NAME")
                start = None
