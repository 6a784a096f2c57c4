"""People's names: finds one word of each, grows it to the whole name, then looks for its words elsewhere."""

from collections.abc import Iterator, Sequence

from dxgraph.language.lexicon import Lexicon
from dxgraph.language.masking.cues import Cue, cue_before, has_credential
from dxgraph.language.masking.dictionary import listed
from dxgraph.language.masking.spans import Span
from dxgraph.language.masking.terms import is_eponym, is_term
from dxgraph.language.masking.tokens import Kind, Shape, Token

_SPACES = frozenset({" ", "\xa0"})
_HYPHENS = frozenset("-‐‑_^")
_QUOTES = frozenset({' "', '" ', " “", "” ", " '", "' "})
_COMMAS = frozenset({", ", ","})
_PARTICLES = listed("particle")
_NOT_ALONE = listed("region") | listed("calendar") | listed("medical") | listed("drug")
_LONGEST_NAME = 7
_LONGEST_ABBREVIATION = 4


def find_names(tokens: Sequence[Token], lexicon: Lexicon) -> Iterator[Span]:
    return _Names(tokens, lexicon).spans()


def _may_be_name(token: Token) -> bool:
    return token.kind in (Kind.EITHER, Kind.NAME, Kind.UNKNOWN) and token.shape is not Shape.OTHER


def _is_abbreviation(token: Token) -> bool:
    if token.shape is not Shape.UPPER:
        return False
    short = len(token.word) <= _LONGEST_ABBREVIATION
    return token.word in listed("acronym") or (token.kind is Kind.UNKNOWN and (short or token.medical))


class _Names:
    def __init__(self, tokens: Sequence[Token], lexicon: Lexicon) -> None:
        self._tokens, self._lexicon = tokens, lexicon
        self._lower = {token.word for token in tokens if token.shape is Shape.LOWER}
        # The token that each token of a name was grown from.
        self._found: dict[int, int] = {}
        self._towns: set[int] = set()

    def spans(self) -> Iterator[Span]:
        tokens = self._tokens
        for at, token in enumerate(tokens[:-1]):
            if at in self._found or token.shape is Shape.OTHER:
                continue
            cue = cue_before(tokens, at)
            if cue and self._fits_cue(at, cue):
                self._grow(at, cue)
            elif _may_be_name(token) and self._stands_out(at):
                self._grow(at, Cue.NONE)
                if tokens[at - 1].word in ("in", "near", "at") and not token.given:
                    self._towns.add(at)
        self._find_again()
        return self._joined()

    def _fits_cue(self, at: int, cue: Cue) -> bool:
        token, after = self._tokens[at], self._tokens[at + 1]
        if token.word in _PARTICLES and after.capitalised and _may_be_name(after):
            return True
        if token.word in listed("title") or token.word in listed("role"):
            return False
        if token.shape is Shape.LOWER:
            titled = cue is Cue.CERTAIN or self._tokens[at - 1].word in listed("title")
            if token.kind is Kind.EITHER:
                return (titled and token.word not in listed("verb")) or (token.given and after.proper)
            return token.proper and not token.medical and (titled or token.kind is Kind.NAME)
        if cue is Cue.CERTAIN:
            return True
        if token.shape is Shape.INITIAL:
            return (
                after.gap in (". ", ".", " ")
                and after.capitalised
                and (_may_be_name(after) or "." in after.gap)
            )
        if _is_abbreviation(token) and after.gap not in _COMMAS:
            return False
        if after.gap == ": " or after.word in ("male", "female", "man", "woman", "american"):
            return token.proper and after.gap != " "
        if token.word in listed("also a given name"):
            return token.shape is Shape.TITLE and token.gap in (" ", ", ", " (")
        if not _may_be_name(token) or _is_abbreviation(token):
            return token.kind is not Kind.GRAMMAR and self._in_full_name(at, cue)
        if token.kind is Kind.EITHER and not token.given and token.gap not in _SPACES:
            return after.shape is not Shape.LOWER
        return self._in_full_name(at, cue) or not is_term(self._tokens, at, self._lexicon)

    def _in_full_name(self, at: int, cue: Cue) -> bool:
        """Whether the next word is the rest of a name that starts here."""
        token, after = self._tokens[at], self._tokens[at + 1]
        if (
            after.shape not in (Shape.TITLE, Shape.UPPER)
            or not _may_be_name(after)
            or _is_abbreviation(after)
        ):
            return False
        if after.gap in _COMMAS:
            fits = after.given or (token.shape is Shape.UPPER and token.proper and after.proper)
        else:
            fits = after.gap in _SPACES and (
                after.proper or token.given or (bool(cue) and _may_be_name(token))
            )
        return fits and not is_term(self._tokens, at + 1, self._lexicon)

    def _stands_out(self, at: int) -> bool:
        """Whether a word with no cue before it is a name."""
        tokens = self._tokens
        token, before, after = tokens[at], tokens[at - 1], tokens[at + 1]
        if token.shape is Shape.LOWER:
            surname = after.gap == " " and after.kind is Kind.NAME and not after.medical
            return token.given and (surname or (token.proper and not token.medical and len(token.word) > 3))
        if token.shape is Shape.INITIAL:
            return False
        if token.shape is Shape.NUMBERED:
            paired = (
                after.shape is Shape.NUMBERED and after.gap == " " and token.word not in listed("medical")
            )
            return paired or (
                token.text[-3].isdigit() and len(token.word) > 2 and token.word not in _NOT_ALONE
            )
        if has_credential(tokens, at) and (token.proper or before.capitalised or after.gap == ", "):
            return not _is_abbreviation(token) or before.shape is Shape.UPPER
        if _is_abbreviation(token):
            return False
        if token.given and self._in_full_name(at, Cue.NONE):
            return not is_eponym(tokens, at, self._lexicon)
        return self._looks_like_name(at) and not is_term(tokens, at, self._lexicon)

    def _looks_like_name(self, at: int) -> bool:
        token, before, after = self._tokens[at], self._tokens[at - 1], self._tokens[at + 1]
        if after.gap in _COMMAS and self._in_full_name(at, Cue.NONE) and token.word not in _NOT_ALONE:
            return after.given or len(token.word) > _LONGEST_ABBREVIATION + 1
        if token.shape is Shape.UPPER:
            return token.kind is Kind.NAME and (token.given or len(token.word) > _LONGEST_ABBREVIATION)
        if token.kind is Kind.NAME:
            return len(token.word) > 2 or self._acts(at)
        if token.kind is Kind.UNKNOWN:
            if len(token.word) <= 3 or token.medical or token.word in self._lower:
                return len(token.word) > 2 and self._acts(at) and not token.medical
            return after.gap not in _HYPHENS or after.shape is Shape.TITLE
        if before.shape is Shape.INITIAL and token.gap == ". " and self._is_initial(at - 1):
            return after.shape is not Shape.LOWER or after.kind is Kind.GRAMMAR or self._acts(at)
        if self._acts(at):
            return token.given or (
                token.word not in self._lower and after.word not in ("is", "was", "has", "s")
            )
        mid_sentence = not token.opens_sentence and before.shape is Shape.LOWER
        return token.given and mid_sentence and token.word not in _NOT_ALONE

    def _acts(self, at: int) -> bool:
        after = self._tokens[at + 1]
        return after.word in listed("verb") and after.gap in (" ", "'", "’")

    def _is_initial(self, at: int) -> bool:
        """Not the end of "vitamin D." or "37 C."."""
        before = self._tokens[at - 1]
        lettered = before.word in listed("lettered") or before.word[-1:].isdigit()
        gap = self._tokens[at].gap
        return "\n" in gap or not (lettered or gap[-1:] in "/°-")

    def _grow(self, at: int, cue: Cue) -> None:
        first = last = at
        while not cue and at - first < _LONGEST_NAME and self._precedes(first - 1):
            first -= 1
        while last - at < _LONGEST_NAME and self._continues(last + 1, first, cue):
            last += 1
        while last > at and self._tokens[last].word in _PARTICLES and not self._tokens[last].capitalised:
            last -= 1
        self._found.update(dict.fromkeys(range(first, last + 1), at))

    def _precedes(self, at: int) -> bool:
        token, after = self._tokens[at], self._tokens[at + 1]
        if token.shape is Shape.INITIAL:
            dotted = after.gap in (". ", ".") or (after.gap == " " and token.text not in "AI")
            return dotted and self._is_initial(at)
        if after.gap in _COMMAS:
            return token.shape is Shape.UPPER and after.given and _may_be_name(token) and len(token.word) > 3
        if after.gap not in _SPACES | _HYPHENS or token.word in listed("role"):
            return False
        if token.word in _PARTICLES:
            return True
        if token.word in listed("also a given name"):
            return token.shape is Shape.TITLE
        fits = token.given or token.proper or not token.opens_sentence
        return token.capitalised and _may_be_name(token) and fits and not _is_abbreviation(token)

    def _continues(self, at: int, first: int, cue: Cue) -> bool:
        token, before = self._tokens[at], self._tokens[at - 1]
        if not token.text or token.shape is Shape.OTHER:
            return False
        after = self._tokens[at + 1]
        if token.gap in _COMMAS:
            return at - first <= 3 and self._is_first_name(token, before, cue)
        dotted = before.shape is Shape.INITIAL and token.gap in (". ", ".")
        if not (dotted or token.gap in _SPACES or token.gap in _HYPHENS or token.gap in _QUOTES):
            return False
        if token.shape is Shape.INITIAL:
            word = token.text in "AI" and after.shape is Shape.LOWER and after.gap == " "
            return not word and after.gap != "/" and not has_credential(self._tokens, at - 1)
        if token.word in _PARTICLES and (token.capitalised or after.capitalised or after.word in _PARTICLES):
            return True
        if token.shape is Shape.LOWER:
            if token.gap in _HYPHENS:
                return _may_be_name(token) or len(token.word) <= 3
            usual = token.word in listed("verb") or token.medical
            return before.shape is Shape.LOWER and _may_be_name(token) and not usual
        if after.gap.startswith(":") and not token.proper:
            return False
        if token.kind is Kind.GRAMMAR or token.word in listed("role") or token.word in listed("acronym"):
            return token.word in listed("also a given name") and not dotted and token.shape is before.shape
        if token.shape is Shape.UPPER and before.shape is Shape.TITLE:
            return _may_be_name(token) and not _is_abbreviation(token)
        if _may_be_name(token) or token.gap in _HYPHENS or token.shape is Shape.NUMBERED:
            return True
        # Any word can be a surname.
        if dotted:
            return after.shape is not Shape.LOWER or (cue is Cue.CERTAIN and self._acts(at))
        return token.shape is Shape.TITLE and (before.given or (bool(cue) and at - first == 1))

    def _is_first_name(self, token: Token, before: Token, cue: Cue) -> bool:
        """The second half of "LAST, FIRST"."""
        if token.word in listed("also a given name") and token.capitalised:
            return bool(cue)
        if not _may_be_name(token) or token.word in listed("acronym") or token.word in listed("role"):
            return False
        if token.shape is Shape.LOWER:
            return before.shape is Shape.LOWER and token.given
        return token.given or (token.proper and (bool(cue) or token.shape is before.shape))

    def _find_again(self) -> None:
        tokens = self._tokens
        words = {tokens[at].word: seed for at, seed in self._found.items() if len(tokens[at].word) > 1}
        for at, token in enumerate(tokens):
            if token.word not in words or at in self._found or token.word in _PARTICLES:
                continue
            if token.kind is Kind.GRAMMAR:
                fits = token.shape is Shape.TITLE and (not token.opens_sentence or self._acts(at))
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
