"""The words of a record, each with its shape and what the word lists say of it."""

import enum
import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from dxgraph.language.lexicon import Lexicon
from dxgraph.language.masking.dictionary import dictionary, listed, plain
from dxgraph.language.masking.spans import Span
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import word_for

SPACES = frozenset({" ", "\xa0"})
HYPHENS = frozenset("-‐‑_^")  # HL7 joins the parts of a name with a caret
COMMAS = frozenset({", ", ","})
LONGEST_ABBREVIATION = 4

# "O'Brien" is one word, but "Brien's" is two.
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])++(?:['’](?!(?i:s|t|d|m|ll|re|ve)\b)[^\W_]++)?")
_NUMBERED_NAME = re.compile(r"((?:[^\W\d_]++')?[^\W\d_]{2,}+)\d{1,3}")
_PREFIXED_NAME = re.compile(r"(?:Ma?c|De|Di|La|Le|Du|Van|Fitz|Al|El|[A-Za-z]['’])[A-Z]\w{2}")
_MEDICAL_STARTS, _MEDICAL_ENDINGS = tuple(listed("medical start")), tuple(listed("medical ending"))
_SHORTEST_COMPOUND = 7
_LONGEST_NAME = 40
_MEDICAL = listed("medical").union(listed("drug"), *(phrases("words", name) for name in ("genus", "analyte")))
_NEVER = listed("never a name") | listed("title") | listed("credential")


class Shape(enum.Enum):
    LOWER = enum.auto()
    TITLE = enum.auto()
    UPPER = enum.auto()
    INITIAL = enum.auto()
    NUMBERED = enum.auto()  # "Abe604", as Synthea writes names
    OTHER = enum.auto()


class Kind(enum.Enum):
    GRAMMAR = enum.auto()
    ORDINARY = enum.auto()
    EITHER = enum.auto()  # "Brown", "Mark"
    NAME = enum.auto()
    UNKNOWN = enum.auto()


@dataclass(slots=True)
class Token:
    """`gap` is the text since the last token. `medical` says that some name in the lexicon has the word."""

    start: int
    end: int
    gap: str
    text: str
    word: str
    shape: Shape
    kind: Kind
    medical: bool

    @property
    def capitalised(self) -> bool:
        return self.shape not in (Shape.LOWER, Shape.OTHER)

    @property
    def proper(self) -> bool:
        """Not a word of English or medicine."""
        return self.kind is Kind.NAME or (self.kind is Kind.UNKNOWN and not self.medical)

    @property
    def may_be_name(self) -> bool:
        return self.kind in (Kind.EITHER, Kind.NAME, Kind.UNKNOWN) and self.shape is not Shape.OTHER

    @property
    def abbreviation(self) -> bool:
        if self.shape is not Shape.UPPER:
            return False
        short = len(self.word) <= LONGEST_ABBREVIATION
        return self.word in listed("acronym") or (self.kind is Kind.UNKNOWN and (short or self.medical))

    @property
    def given(self) -> bool:
        return self.word in dictionary().given

    @property
    def drug(self) -> bool:
        return self.word in listed("drug") or (bool(self.word) and word_for(self.word).drug)

    @property
    def opens_sentence(self) -> bool:
        return self.gap not in (" ", ", ")


def read_tokens(text: str, lexicon: Lexicon, masked: Sequence[Span]) -> list[Token]:
    """Words in `masked` are left out. The list ends in a blank token, which also stands before the first."""
    stems = lexicon.index.stems
    tokens: list[Token] = []
    start = last = 0
    for span in [*masked, Span(len(text), len(text), "")]:
        for match in _WORD.finditer(text, start, span.start):
            word, shape, kind, stem = _analyse(match[0][:_LONGEST_NAME])
            begin, end = match.span()
            gap = text[last:begin] if tokens else "\n"
            tokens.append(Token(begin, end, gap, match[0], word, shape, kind, stem in stems))
            last = end
        start = span.end
    return [
        *tokens,
        Token(len(text), len(text), text[last:] + "\n", "", "", Shape.OTHER, Kind.GRAMMAR, False),
    ]


@functools.lru_cache(maxsize=100_000)
def _analyse(text: str) -> tuple[str, Shape, Kind, str | None]:
    shape, word = _shape(text), plain(text)
    if shape is Shape.NUMBERED:
        word = word.rstrip("0123456789")
    return word, shape, _kind(word), word_for(word or text).stem


def _shape(text: str) -> Shape:
    if any(map(str.isdigit, text)):
        name = _NUMBERED_NAME.fullmatch(text)
        numbered = name and name[1].replace("'", "").isalpha() and _shape(name[1]) is Shape.TITLE
        return Shape.NUMBERED if numbered else Shape.OTHER
    if text.isupper():
        return Shape.INITIAL if len(text) == 1 else Shape.UPPER
    if text.islower():
        return Shape.LOWER
    caseless = text.lower() == text.upper() and text.isalpha()
    titled = text[0].isupper() and text[1:].replace("'", "").islower()
    return Shape.TITLE if caseless or titled or _PREFIXED_NAME.match(text) else Shape.OTHER


def _kind(word: str) -> Kind:
    english, names, given = dictionary()
    if word in _NEVER:
        return Kind.GRAMMAR
    if word in english or word in _MEDICAL or word in listed("region") or word in listed("calendar"):
        seldom = word in listed("seldom a name") or (word in listed("medical") and word not in given)
        return Kind.EITHER if word in names and not seldom else Kind.ORDINARY
    if word in names:
        return Kind.NAME
    return Kind.ORDINARY if _is_coined(word) else Kind.UNKNOWN


def _is_coined(word: str) -> bool:
    """Whether it is built like a medical word. No list could hold all of those."""
    if len(word) >= _SHORTEST_COMPOUND and (
        word.startswith(_MEDICAL_STARTS) or word.endswith(_MEDICAL_ENDINGS)
    ):
        return True
    rests = (word.removeprefix(prefix) for prefix in listed("prefix"))
    if any(len(rest) >= _SHORTEST_COMPOUND and rest in dictionary().english for rest in rests):
        return True
    known = word_for(word or " ")
    return known.drug or known.anatomy or (" term" in known.head and len(word) >= _SHORTEST_COMPOUND)
