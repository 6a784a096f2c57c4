"""Reads one side of a verb: its list of items, and whom or what they belong to."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from dxgraph.language.matching import Span
from dxgraph.language.reference.atoms import HEADERS, Atom
from dxgraph.language.spelling import fold
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import forms_of

_SEPARATORS = frozenset({"comma", "semicolon", "and"})
_REFERENCES = frozenset({"self", "pronoun", "patient", "exam"})
_NOUNS = frozenset({"word", "mention", "patient"})
_CONDITION_OPENERS = frozenset({"in", "with", "among", "during", "for"})
_TRAILING = phrases("words", "trailing")
_NOT_VERBAL = frozenset({"screening", "testing", "imaging", "related", "induced"})
_LONGEST_UNLISTED = 3
_GENERAL = forms_of("general noun")
OWN_SETTING = frozenset(map(fold, phrases("reference_words", "own setting")))
_OWN_DISEASE = forms_of("recurrence") | {"infection", "disease", "illness", "condition"}
_CIRCUMSTANCES = phrases("reference_words", "circumstance")
_QUANTITIES = phrases("words", "quantity")


@dataclass(slots=True)
class Item:
    """A mention at the head of a list item. `history` marks one after "a history of"."""

    span: Span
    denied: bool = False
    history: bool = False
    example: bool = False


@dataclass(slots=True)
class Argument:
    """In "common symptoms of gout in people with diabetes, such as pain", the header is "symptom",
    gout is an owner, diabetes a condition and pain an item.

    `head` is what the argument starts with: a mention, header, word, or a reference such as "patient".
    `item_words` are the positions of plain words that stand where an item could, and
    `condition_words` of those that stand where a condition could.
    `general` marks a noun such as "problems", which says little until a list follows.
    """

    atoms: Sequence[Atom] = ()
    head: str = ""
    head_atom: Atom | None = None
    header: str = ""
    header_atom: Atom | None = None
    items: list[Item] = field(default_factory=list)
    owners: list[Span] = field(default_factory=list)
    conditions: list[Span] = field(default_factory=list)
    groups: list[Atom] = field(default_factory=list)
    self_atom: Atom | None = None
    item_words: list[int] = field(default_factory=list)
    condition_words: list[int] = field(default_factory=list)
    general: bool = False
    foreign_owner: bool = False
    coordinated: bool = False
    denied: bool = False

    @property
    def head_text(self) -> str:
        return self.head_atom.text if self.head_atom else ""

    @property
    def last(self) -> Atom | None:
        return self.atoms[-1] if self.atoms else None


NO_ARGUMENT = Argument()


def read_argument(atoms: list[Atom]) -> Argument:
    if not atoms:
        return NO_ARGUMENT
    reader = _ArgumentReader(atoms)
    for atom, following in itertools.zip_longest(atoms, atoms[1:]):
        reader.take(atom, following)
    return reader.argument


def unlisted(argument: Argument) -> list[tuple[int, int]]:
    """The token ranges of short items that hold no mention."""
    if not argument.item_words:
        return []
    found, item_words = [], set(argument.item_words)
    for separates, group in itertools.groupby(
        argument.atoms, lambda atom: atom.kind in ("comma", "semicolon", "example")
    ):
        run = list(group)
        run = run[1:] if run[0].kind == "and" else run
        whole = run and all(atom.first in item_words and not atom.asides for atom in run)
        if not separates and whole and run[-1].stop - run[0].first <= _LONGEST_UNLISTED:
            found.append((run[0].first, run[-1].stop))
    return found


def before_comma(argument: Argument, spans: Sequence[Span | None]) -> int:
    """How many of `spans` stand before the argument's first comma."""
    comma = next((atom.first for atom in argument.atoms if atom.kind == "comma"), None)
    return sum(comma is None or span is None or span.first < comma for span in spans)


class _ArgumentReader:
    """`role` says what the next mention would be: an item, owner or condition, or nothing ("skip")."""

    def __init__(self, atoms: Sequence[Atom]) -> None:
        self.argument = Argument(atoms)
        self._role = self._list_role = "item"
        self._previous: Atom | None = None
        self._role_filled = False
        self._denied = self._history = self._example = self._circumstance = False

    def take(self, atom: Atom, following: Atom | None) -> None:
        kind = atom.kind
        if (
            self._role == "condition"
            and self._previous
            and self._previous.kind == "patient"
            and (kind in ("mention", "word") or kind in HEADERS)
            and not self.argument.head
        ):
            self._switch("item")  # "For some people the first symptom is ..."
        if kind == "word":
            self._word(atom, following)
        elif kind == "preposition":
            self._preposition(atom)
        elif kind == "mention":
            self._mention(atom, following)
        elif kind in _SEPARATORS:
            self._separate(atom, following)
        elif kind in HEADERS:
            self._header(atom)
        elif kind in _REFERENCES:
            self._reference(atom)
        elif kind in ("example", "colon"):
            if self._circumstance and kind == "example":
                self._list_role = "skip"
            elif self._role != "aside" and (self._role != "condition" or self._role_filled):
                self._switch("item")
                self._example = True
        elif kind == "called":
            if not self._role_filled or self._role == "item":
                self._switch("owner" if self._role == "owner" else "item")
        elif kind == "negation":
            if self._role == "item":
                self._denied = True
                self.argument.denied |= not self.argument.head and atom.text not in (
                    "without",
                    "absence",
                    "lack",
                )
            else:
                self._switch("skip")
        elif kind == "history":
            self._history = True
        elif kind in ("with", "if"):
            self._list_role = "condition" if kind == "with" and atom.text == "if" else self._list_role
            self._switch("condition")
        elif kind == "with or without":
            self._switch("item" if self.argument.items or not self.argument.head else "skip")
        elif kind != "auxiliary" and not self._is_adjective(atom, following):
            self._switch("aside")
        if (
            atom.asides
            and not self._circumstance
            and (self._role == "item" or (kind != "mention" and self._role != "owner"))
        ):
            self.argument.items += [Item(span, self._denied, self._history, True) for span in atom.asides]
        self._previous = atom

    def _is_adjective(self, atom: Atom, following: Atom | None) -> bool:
        """True of "growing" in "pain or a growing lump"."""
        opens_item = self._previous is None or self._previous.kind in ("and", "example")
        return (
            atom.kind == "participle"
            and opens_item
            and following is not None
            and following.first == atom.stop
        )

    def _switch(self, role: str) -> None:
        self._role, self._role_filled = role, False
        self._circumstance &= role == "skip"

    def _set_head(self, atom: Atom, head: str) -> None:
        argument = self.argument
        modified = argument.head == "word" and self._previous is not None and self._previous.kind == "word"
        if self._role == "item" and (not argument.head or (modified and not argument.items)):
            argument.head, argument.head_atom = head, atom

    def _word(self, atom: Atom, following: Atom | None) -> None:
        argument = self.argument
        if self._role == "item":
            self._set_head(atom, "word")
            if not self._denied:
                argument.item_words.append(atom.first)
            if fold(atom.text) in _GENERAL:
                argument.general = True
        elif self._role == "owner" and (following is None or following.kind not in _NOUNS):
            own = argument.owners or argument.self_atom or fold(atom.text) in _OWN_DISEASE
            own = own or (argument.header == "symptom" and fold(atom.text) in OWN_SETTING)
            argument.foreign_owner = not own
        elif self._role == "condition" and (following is None or following.kind not in _NOUNS):
            argument.condition_words.append(atom.first)

    def _mention(self, atom: Atom, following: Atom | None) -> None:
        span, argument = atom.span, self.argument
        assert span is not None
        if following is not None and following.first == atom.stop:  # it describes the next word
            if following.kind in HEADERS and span.concept.kind == "disease":
                argument.owners.append(span)
                return
            if following.kind == "patient":
                argument.conditions.append(span)
                return
            if following.kind in ("word", "mention") and not _leaves_head(following.text):
                self._set_head(atom, "word")
                return
        if span.concept.vague and self._role == "item" and not argument.items:
            argument.general |= span.concept.kind == "finding"
        self._role_filled = not span.concept.vague
        if self._role == "item":
            self._set_head(atom, "mention")
            argument.items.append(Item(span, self._denied, self._history, self._example))
        elif self._role == "owner":
            argument.owners.append(span)
        elif self._role == "condition":
            argument.conditions.append(span)

    def _separate(self, atom: Atom, following: Atom | None) -> None:
        self.argument.coordinated |= atom.kind == "and" and bool(
            self._previous and self._previous.kind != "word"
        )
        continues = (
            atom.kind == "and" and self._role != "item" and (self._role_filled or self._role == "aside")
        )
        if continues and self._previous is not None and self._previous.kind != "comma":
            return
        if atom.kind == "comma" and self.argument.head == "word" and not self.argument.items:
            self.argument.head = ""  # "A few days later, measles causes ..."
        if atom.kind == "semicolon" or (
            atom.text == "and" and self.argument.head and not self.argument.denied
        ):
            self._denied = False
        self._switch(self._list_role)

    def _header(self, atom: Atom) -> None:
        argument = self.argument
        if self._role == "item":
            self._set_head(atom, "header")
            if not argument.header or not (argument.items or argument.owners):
                argument.header, argument.header_atom = HEADERS[atom.kind], atom
            if atom.kind.endswith(" of"):
                self._switch("owner")

    def _reference(self, atom: Atom) -> None:
        argument = self.argument
        if atom.kind in ("self", "pronoun") and self._role not in ("skip", "aside"):
            argument.self_atom = argument.self_atom or atom
        if atom.kind == "patient" and self._role in ("item", "condition"):
            argument.groups.append(atom)
        self._set_head(atom, atom.kind)

    def _preposition(self, atom: Atom) -> None:
        previous, text = self._previous, atom.text
        after = previous.kind if previous else "comma"
        if self._role == "aside":
            return
        if after in HEADERS and text in ("of", "for", "in", "from", "with") and self._role == "item":
            if not self.argument.items:  # later in a list, "signs of sepsis" is one more item
                self._switch("owner")
        elif text == "of" and (after in _SEPARATORS or (previous and previous.text in _QUANTITIES)):
            if self.argument.head == "word" and not self.argument.items:  # "the majority of patients"
                self.argument.head = ""
        elif after == "patient" and text in ("with", "of"):
            self._switch("owner" if self._role == "owner" else "condition")
        elif text == "with" and previous and previous.text == "or" and self.argument.items:
            self._switch("skip")  # "a cough at night or with colds"
        elif (
            text == "with" and self._role == "item" and (after in ("mention", "word") or self.argument.items)
        ):
            pass  # "fever with chills"
        elif (text in _CONDITION_OPENERS and (text == "in" or after in _SEPARATORS or after == "exam")) or (
            text == "of" and (after == "exam" or self._role == "condition")
        ):
            self._switch("condition")
        elif text == "of" and self._role == "owner" and not self._role_filled:
            self.argument.foreign_owner = False  # "symptoms of the late stage of syphilis"
        elif text == "to" and after == "mention" and self._example and self._role == "item":
            pass  # "ranging from cough to apnea"
        else:
            self._switch("skip")
            self._circumstance |= text in _CIRCUMSTANCES


def _leaves_head(following: str) -> bool:
    """True of "attacks" in "migraine attacks", and false of "screening" in "cancer screening"."""
    verbal = following.endswith(("ing", "ed")) and following not in _NOT_VERBAL
    return verbal or following.removesuffix("s") in _TRAILING
