"""Concepts, and the index from phrases to them."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pyarrow as pa

from dxgraph.language.casing import in_sentence_case, ordinary_words
from dxgraph.language.tokens import name_words
from dxgraph.language.wordlists import phrases
from dxgraph.language.words import Word, stems_of
from dxgraph.schema.ids import phrase_id

_TEXTS = pa.list_(pa.string())
CONCEPTS = pa.schema(
    [
        ("id", pa.string()),
        ("name", pa.string()),
        ("kind", pa.string()),
        ("phenotype", pa.bool_()),
        ("vague", pa.bool_()),
        ("parents", _TEXTS),
        ("aliases", _TEXTS),
        ("synonyms", _TEXTS),
    ]
)
NAMES = pa.schema(
    [("key", pa.string()), ("form", pa.string()), ("concept", pa.string()), ("rank", pa.int8())]
)
TOPICS = pa.schema([("title", pa.string()), ("concept", pa.string())])

# Further up, an ancestor is seldom the same finding in broader words.
_BROADER_STEPS = 2


@dataclass(frozen=True, slots=True)
class Concept:
    """`kind` is "disease", "finding" or "exposure". A `phenotype` is known to occur as a manifestation.

    An `open` concept is a phrase that no vocabulary has; its parent is the concept inside it, if any.
    """

    id: str
    name: str
    kind: str
    phenotype: bool = False
    vague: bool = False
    parents: Sequence[str] = ()
    aliases: Sequence[str] = ()
    synonyms: Sequence[str] = ()
    open: bool = False

    @property
    def is_diagnosis(self) -> bool:
        """Whether units can be about it."""
        return self.kind == "disease" and not self.open and not self.vague


@dataclass(frozen=True)
class LexiconTables:
    concepts: pa.Table
    names: pa.Table
    topics: pa.Table


def key_of(words: Iterable[Word]) -> str:
    """The same for "swelling of the joints" and "swollen joint"."""
    return " ".join(sorted(stem for word in words for stem in word.stems))


def form_of(words: Iterable[Word]) -> str:
    """Like the key, but keeping the words and their order."""
    return " ".join(word.form for word in words if word.stems)


def is_vague(stems: Sequence[str]) -> bool:
    """True of "skin changes", "neurologic symptoms" and "genetic disorder"."""
    heads, broad, anatomy = stems_of("vague head"), stems_of("broad"), stems_of("anatomy")
    if all(stem in heads or stem in broad or stem in stems_of("vague name") for stem in stems):
        return True
    if " ".join(stems) in _anatomy_keys():
        return True
    general = stems_of("vague with a body part")
    return any(stem in general for stem in stems) and all(
        stem in general or stem in broad or stem in anatomy for stem in stems
    )


@functools.cache
def _anatomy_keys() -> frozenset[str]:
    return frozenset(key_of(name_words(name)) for name in phrases("words", "no finding"))


class Lexicon:
    def __init__(self, tables: LexiconTables) -> None:
        self.concepts = {row["id"]: Concept(**row) for row in tables.concepts.to_pylist()}
        self.stems: set[str] = set()
        self._topics = dict(zip(*tables.topics.to_pydict().values(), strict=True))
        self._names: dict[int, list[tuple[str, Concept, int]]] = {}
        self._broader: dict[str, tuple[str, ...]] = {}
        self._keys: dict[str, set[str]] = {}
        for key, form, concept, rank in zip(*tables.names.to_pydict().values(), strict=True):
            stems = key.split()
            self.stems.update(stems)
            self._names.setdefault(sum(map(hash, stems)), []).append((form, self.concepts[concept], rank))
            self._keys.setdefault(concept, set()).add(key)
        self.codes = self._names.keys()
        self._ordinary = ordinary_words(concept.name for concept in self.concepts.values())

    def lookup(self, words: Sequence[Word], *, in_order: bool = False) -> Concept | None:
        """The concept of a whole phrase. Reworded, it must be the one best match."""
        names = self._names.get(sum(word.code for word in words))
        if not names:
            return None
        form = form_of(words)
        exact = [name for name in names if name[0] == form]
        if not exact and (in_order or any(word.ordered for word in words)):
            return None
        (_, concept, rank), *others = exact or names
        rivals = [concept, *(other for _, other, at in others if at == rank and other is not concept)]
        if len(rivals) == 1:
            return concept
        # A name that a concept shares with its own subtypes means the broad one.
        return next(
            (one for one in rivals if all(one is other or one.id in self.broader(other) for other in rivals)),
            None,
        )

    def link(self, name: str) -> Concept | None:
        return self.lookup(name_words(name))

    def topic(self, title: str) -> Concept | None:
        """What an article with this title is about."""
        return self.concepts.get(self._topics.get(title, ""))

    def keys(self, concept: str) -> list[str]:
        return sorted(self._keys.get(concept, ()))

    def open_concept(self, words: Sequence[Word], name: str, kind: str, inner: Concept | None) -> Concept:
        key = key_of(words)
        parents = (inner.id,) if inner else ()
        name = in_sentence_case(name, self._ordinary)
        return Concept(
            phrase_id(key), name, kind, kind == "finding", is_vague(key.split()), parents, open=True
        )

    def broader(self, concept: Concept) -> tuple[str, ...]:
        """Ids of the findings that this one is a narrower form of."""
        if concept.open:
            inner = [self.concepts[parent] for parent in concept.parents]
            return tuple(found for one in inner for found in (one.id, *self.broader(one)))
        if concept.id not in self._broader:
            self._broader[concept.id] = tuple(sorted(self.ancestors(concept.id, _BROADER_STEPS)))
        return self._broader[concept.id]

    def ancestors(self, concept: str, steps: int) -> set[str]:
        found: set[str] = set()
        level = {concept} & self.concepts.keys()
        for _ in range(steps):
            level = {parent for child in level for parent in self.concepts[child].parents} - found
            found |= level
        return found - {concept}
