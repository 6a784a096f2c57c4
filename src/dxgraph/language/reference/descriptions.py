"""Finds findings that only a description names: "asteroid bodies", "flattening of the femoral head"."""

from collections.abc import Iterator, Sequence

from dxgraph.language.lexicon import Lexicon
from dxgraph.language.matching import Span
from dxgraph.language.phrases import display_name
from dxgraph.language.reference.arguments import Argument
from dxgraph.language.reference.atoms import Atom
from dxgraph.language.spelling import fold
from dxgraph.language.tokens import Tokens
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import Word, forms_of

_HEADS = frozenset(map(fold, phrases("reference_words", "described head")))
_CHANGES = frozenset(map(fold, phrases("reference_words", "change")))
_COMPLETE = frozenset(map(fold, phrases("reference_words", "complete head")))
_EMPTY = frozenset(map(fold, phrases("reference_words", "empty modifier")))
_NO_MODIFIER = forms_of("no modifier") - {
    "small",
    "large",
    "increased",
    "abnormal",
    "excessive",
    "complete",
    "partial",
}
_NORMAL = frozenset({"normal", "intact", "preserved", "negative", "healthy"})
_MOST_MODIFIERS = 3


def described(lexicon: Lexicon, tokens: Tokens, argument: Argument) -> Iterator[Span]:
    """The items of an argument that hold no mention, but end in a noun that a description makes a finding."""
    atoms, words = argument.atoms, tokens.words
    for at, atom in enumerate(atoms):
        head = words[atom.first]
        if atom.first not in argument.item_words or not (head.form in _HEADS or _is_complete(head)):
            continue
        following = words[atom.stop] if atom.stop < len(words) else None
        if words[atom.first - 1].text == "-" or (following and (following.content or following.text == "-")):
            continue
        first, stop = _start(words, atom.first, atoms[0].first), atom.stop
        if first and words[first - 1].lower in _NORMAL:
            continue
        if following and following.lower == "of" and head.form in _CHANGES:
            stop = _end_of_place(words, atoms[at + 2 :]) or stop
        kept = [word for word in words[first:stop] if not word.degree and not word.adverb]
        if _is_complete(head) or any(
            word.stems and word.form not in _EMPTY for word in kept if word is not head
        ):
            name = display_name(tokens, first, stop)
            yield Span(first, stop, lexicon.lookup(kept) or lexicon.open_concept(kept, name, "finding", None))


def _is_complete(head: Word) -> bool:
    technical = head.form.startswith(("hyper", "hypo")) and head.form.endswith(("ity", "ence", "ation"))
    return technical or head.form in _COMPLETE


def _start(words: list[Word], head: int, floor: int) -> int:
    """Where the modifiers begin. A compound such as "spindle-shaped" is taken whole."""
    first, count = head, 0
    while first > floor:
        word = words[first - 1]
        if word.text == "-" and first - 1 > floor and not words[first - 2].punctuation:
            first -= 2
            continue
        compound = first - 2 > floor and words[first - 2].text == "-"
        plural = word.text.islower() and word.lower[-1] == "s" and word.form[-1] != "s"
        fits = word.content and not word.number and word.form not in _NO_MODIFIER and not plural
        if count == _MOST_MODIFIERS or not (fits or compound):
            break
        first, count = first - 1, count + 1
    return first


def _end_of_place(words: list[Word], atoms: Sequence[Atom]) -> int:
    """The end of "the femoral head" at the start of `atoms`, or 0."""
    run: list[Atom] = []
    for atom in atoms[: _MOST_MODIFIERS + 1]:
        if atom.kind != "word" or (run and run[-1].stop != atom.first):
            break
        run.append(atom)
    return run[-1].stop if 0 < len(run) <= _MOST_MODIFIERS and words[run[-1].first].anatomy else 0
