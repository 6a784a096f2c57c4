"""Keeps a model's sentence out of the graph unless it is made of its quote's words. No model has a say."""

import re

from dxgraph.language.abbreviations import looks_abbreviated
from dxgraph.language.sentences import split_sentences
from dxgraph.language.tokens import tokenize
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import Word, stem_of
from dxgraph.workers.llm.claims import Pair, stems_in
from dxgraph.workers.support import Support

LONGEST_SENTENCE = 400

_LINKING = frozenset(map(stem_of, phrases("wording", "linking")))
_DANGLING = phrases("wording", "dangling") | phrases("wording", "about the source")
_FAMILIAR = phrases("wording", "familiar")
# Brackets and the like would let through markup that the tokenizer skips.
_PLAIN = re.compile(r"[^\W_]|[ ,.;:'’%()/–-]")


def is_faithful(sentence: str, support: Support, pair: Pair) -> bool:
    """One sentence that stands alone, names the pair, and adds only linking words to the quote."""
    if len(sentence) > LONGEST_SENTENCE or not sentence.endswith(".") or _PLAIN.sub("", sentence):
        return False
    tokens = tokenize(sentence)
    if "".join(word.text for word in tokens.words) != sentence.replace(" ", ""):
        return False
    names = f"{pair.name} {pair.disease.name}"
    allowed = _LINKING | _own_stems(f"{support.quote}\n{support.wording}\n{names}")
    stems = stems_in(sentence)
    return (
        len(split_sentences(tokens, flattened_lists=False)) == 1
        and all(allowed.issuperset(word.stems) and _stands_alone(word, names) for word in tokens.words)
        and pair.is_named_by(stems)
        and stems >= stems_in(pair.disease.name)
    )


def _own_stems(text: str) -> set[str]:
    """With both an abbreviation and what it stands for."""
    return stems_in(text) | {stem for word in tokenize(text).words for stem in word.stems} | {",", "."}


def _stands_alone(word: Word, names: str) -> bool:
    unexplained = looks_abbreviated(word.text) and word.text.isalpha() and word.text not in _FAMILIAR
    return word.text in names or not (unexplained or word.lower in _DANGLING)
