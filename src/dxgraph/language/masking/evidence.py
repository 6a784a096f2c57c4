"""Decides whether a word is part of a person's name, from its shape, its kind and its neighbours."""

from collections.abc import Sequence

from dxgraph.language.lexicon import Lexicon
from dxgraph.language.masking.cues import Cue, acts, has_credential
from dxgraph.language.masking.dictionary import listed
from dxgraph.language.masking.name_parts import is_initial
from dxgraph.language.masking.terms import is_eponym, is_term
from dxgraph.language.masking.tokens import COMMAS, HYPHENS, LONGEST_ABBREVIATION, SPACES, Kind, Shape, Token

_PARTICLES, _ALSO_GIVEN = listed("particle"), listed("also a given name")
_NOT_ALONE = listed("region") | listed("calendar") | listed("medical") | listed("drug")


class Evidence:
    def __init__(self, tokens: Sequence[Token], lexicon: Lexicon) -> None:
        self._tokens, self._lexicon = tokens, lexicon
        # A word that the text also writes in lower case is seldom a name.
        self._lower = {token.word for token in tokens if token.shape is Shape.LOWER}
        # Where a writer does not use capitals, their absence says nothing.
        openers = [token.shape for token in tokens if token.gap in (". ", "\n")]
        self._careless = openers.count(Shape.LOWER) * 2 > len(openers)

    def fits_cue(self, at: int, cue: Cue) -> bool:
        """Whether the word after a cue is a name. In "Mother: Stroke" it is not."""
        token, after = self._tokens[at], self._tokens[at + 1]
        if token.word in _PARTICLES and after.capitalised and after.may_be_name:
            return True
        if token.word in listed("title") or token.word in listed("role"):
            return False
        if token.shape is Shape.LOWER:
            titled = cue is Cue.CERTAIN or self._tokens[at - 1].word in listed("title")
            if token.kind is Kind.EITHER:
                return (titled and token.word not in listed("verb")) or (
                    token.given and (after.proper or self._careless)
                )
            if len(token.word) == 1:
                return after.gap in (". ", ".") and after.kind is Kind.NAME
            likely = token.kind is Kind.NAME or (
                self._careless and len(token.word) > LONGEST_ABBREVIATION + 1
            )
            return token.proper and not token.medical and (titled or likely)
        if cue is Cue.CERTAIN:
            return True
        if token.shape is Shape.INITIAL:
            return (
                after.gap in (". ", ".", " ")
                and after.capitalised
                and (after.may_be_name or "." in after.gap)
            )
        if token.abbreviation and after.gap not in COMMAS:
            return False
        if after.gap == ": " or after.word in ("male", "female", "man", "woman", "american"):
            return token.proper and after.gap != " "
        if token.word in _ALSO_GIVEN:
            return token.shape is Shape.TITLE and token.gap in (" ", ", ", " (")
        if not token.may_be_name or token.abbreviation:
            return token.kind is not Kind.GRAMMAR and self._in_full_name(at, cue)
        if (
            token.medical
            and not token.given
            and (token.kind is Kind.UNKNOWN or self._lexicon.link(token.text))
        ):
            return after.proper and self._in_full_name(at, cue)  # "Re: Rash"
        if token.kind is Kind.EITHER and not token.given and token.gap not in SPACES:
            return after.shape is not Shape.LOWER and not is_eponym(self._tokens, at, self._lexicon)
        return self._in_full_name(at, cue) or not is_term(self._tokens, at, self._lexicon)

    def _in_full_name(self, at: int, cue: Cue) -> bool:
        """Whether the next word is the rest of a name that starts here."""
        token, after = self._tokens[at], self._tokens[at + 1]
        if after.shape not in (Shape.TITLE, Shape.UPPER) or not after.may_be_name or after.abbreviation:
            return False
        if after.gap in COMMAS:
            fits = after.given or (token.shape is Shape.UPPER and token.proper and after.proper)
        else:
            fits = after.gap in SPACES and (after.proper or token.given or (bool(cue) and token.may_be_name))
        return fits and not is_term(self._tokens, at + 1, self._lexicon)

    def stands_out(self, at: int) -> bool:
        """Whether a word with no cue before it is a name."""
        tokens, token = self._tokens, self._tokens[at]
        if not (token.may_be_name or token.word in _ALSO_GIVEN):
            return False
        before, after = tokens[at - 1], tokens[at + 1]
        if token.kind is Kind.GRAMMAR:
            named = acts(self._tokens, at) or self._in_full_name(at, Cue.NONE)
            return token.shape is Shape.TITLE and named and before.word not in ("in", "last", "since", "of")
        if token.shape is Shape.LOWER:
            surname = after.gap == " " and after.kind is Kind.NAME and not after.medical
            rare = token.kind is Kind.NAME and not token.medical and len(token.word) > 3
            if self._careless and rare and not is_term(tokens, at, self._lexicon):
                return token.given or len(token.word) > LONGEST_ABBREVIATION
            return token.given and (surname or rare)
        if token.shape is Shape.INITIAL:
            return False
        if token.shape is Shape.NUMBERED:
            paired = (
                after.shape is Shape.NUMBERED and after.gap == " " and token.word not in listed("medical")
            )
            return paired or (
                (token.text[-3].isdigit() or token.given)
                and len(token.word) > 2
                and token.word not in _NOT_ALONE
            )
        if has_credential(tokens, at) and (token.proper or before.capitalised or after.gap == ", "):
            return not token.abbreviation or before.shape is Shape.UPPER
        if token.abbreviation:
            return False
        if after.gap == " (" and after.word in listed("role") and tokens[at + 2].gap.startswith(")"):
            return True
        if token.given and self._in_full_name(at, Cue.NONE):
            return not is_eponym(tokens, at, self._lexicon)
        return self._looks_like_name(at) and not is_term(tokens, at, self._lexicon)

    def _looks_like_name(self, at: int) -> bool:
        token, before, after = self._tokens[at], self._tokens[at - 1], self._tokens[at + 1]
        if after.gap in COMMAS and self._in_full_name(at, Cue.NONE) and token.word not in _NOT_ALONE:
            return after.given or len(token.word) > LONGEST_ABBREVIATION + 1
        if token.shape is Shape.UPPER:
            long = len(token.word) > LONGEST_ABBREVIATION
            paired = token.proper and after.gap == " " and after.shape is Shape.UPPER and after.proper
            if long and paired and len(after.word) > LONGEST_ABBREVIATION and not after.abbreviation:
                return True
            return token.kind is Kind.NAME and (token.given or long)
        if token.kind is Kind.NAME:
            return len(token.word) > 2 or acts(self._tokens, at)
        if token.kind is Kind.UNKNOWN:
            if len(token.word) <= 3 or token.medical or token.word in self._lower:
                return (
                    len(token.word) > 2
                    and acts(self._tokens, at)
                    and not token.medical
                    and token.word not in self._lower
                )
            return after.gap not in HYPHENS or after.shape is Shape.TITLE
        if before.shape is Shape.INITIAL and token.gap == ". " and is_initial(self._tokens, at - 1):
            return after.shape is not Shape.LOWER or after.kind is Kind.GRAMMAR or acts(self._tokens, at)
        if acts(self._tokens, at):
            return token.given or (
                token.word not in self._lower and after.word not in ("is", "was", "has", "s")
            )
        mid_sentence = not token.opens_sentence and before.shape is Shape.LOWER
        alone = after.gap != " " or (after.kind is Kind.GRAMMAR and after.shape is Shape.LOWER)
        addressed = before.word in ("with", "by", "to") and alone and after.gap not in HYPHENS
        return (
            mid_sentence
            and (token.given or (addressed and not token.medical))
            and token.word not in _NOT_ALONE
        )
