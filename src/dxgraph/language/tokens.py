"""Splits text into words with spaCy's English tokenizer, keeping each word's offsets."""

import functools
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dxgraph.language.wordlists import phrases
from dxgraph.language.words import Word, word_for

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer

# Blanked, not cut, so that offsets hold: citations, footnote digits, captions, Markdown emphasis and link
# targets, front matter, invisible characters, and runs so long that a tokenizer is quadratic on them.
NOISE = re.compile(
    r"\[\d+(?:[,–-] ?\d+)*\]|(?<=[a-z)]\.)\d{1,2}(?:,\d{1,2})*(?=\s[A-Z]|\n|$)"
    r"|\((?i:see )?(?:Images?|Figures?|Tables?|Video)\b[^()\n]{0,250}\)|\*\*|__|(?<=\])\([^)\s]{1,200}\)"
    r"|[\u200b\ufeff\x00]|(?<!\S)\S{200,}|\A---\n(?s:.{0,5000}?)\n---(?=\n)"
)
# "Post-traumatic" is one word, as "posttraumatic" is.
_FREE_HYPHEN = "".join(rf"(?<!\b{prefix})" for prefix in sorted(phrases("words", "bound prefix"))) + "-"
_INFIX = re.compile(
    r"(?i)n['’]t\b|['’](?:s|re|ve|ll|d|m)\b|(?<!\d)[.,]|[.,](?!\d)|[^\w\s.,\u0300-\u036f-]|" + _FREE_HYPHEN
)
_PREFIX = re.compile(r"[^\w\s]")
_LETTERED = phrases("words", "lettered")
_LETTERS = frozenset({"a", "i"})


@dataclass(slots=True)
class Tokens:
    text: str
    words: list[Word]
    starts: list[int]

    def end(self, index: int) -> int:
        return self.starts[index] + len(self.words[index].text)

    def slice(self, first: int, stop: int) -> str:
        return self.text[self.starts[first] : self.end(stop - 1)]

    def gap_before(self, index: int) -> str:
        return self.text[self.end(index - 1) if index else 0 : self.starts[index]]


@functools.cache
def _tokenizer() -> "Tokenizer":
    from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS
    from spacy.symbols import ORTH
    from spacy.tokenizer import Tokenizer
    from spacy.vocab import Vocab

    # Of spaCy's special cases only the dotted abbreviations help; "id", "im" and "C." are clinical words.
    rules = {
        text: pieces
        for text, pieces in TOKENIZER_EXCEPTIONS.items()
        if text in phrases("words", "dotted abbreviation")
    }
    rules["cannot"] = [{ORTH: "can"}, {ORTH: "not"}]
    return Tokenizer(
        Vocab(), rules, prefix_search=_PREFIX.match, infix_finditer=_INFIX.finditer, max_cache_size=400_000
    )


def tokenize(text: str) -> Tokens:
    from spacy.attrs import IDX, LENGTH

    clean = NOISE.sub(lambda noise: " " * len(noise[0]), text)
    words, starts = [], []
    for start, length in _tokenizer()(clean).to_array([IDX, LENGTH]).tolist():
        if not clean[start].isspace():
            words.append(word_for(clean[start : start + length]))
            starts.append(start)
    return Tokens(text, _with_letters(words), starts)


def name_words(name: str) -> list[Word]:
    """The words of a vocabulary name or title, without the commas of "Porphyria, congenital"."""
    words = [word for chunk in name.split() for word in _chunk_words(chunk)]
    return [word for word in _with_letters(words) if word.lower != ","]


@functools.lru_cache(maxsize=100_000)
def _chunk_words(chunk: str) -> list[Word]:
    return [word_for(chunk)] if chunk.isalpha() and chunk != "cannot" else tokenize(chunk).words


def _with_letters(words: list[Word]) -> list[Word]:
    for index in range(1, len(words)):
        if words[index].lower in _LETTERS and words[index - 1].lower in _LETTERED:
            words[index] = words[index].as_letter()
    return words
