"""Links the ids and names of tables to the lexicon's concepts, without changing the lexicon."""

import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

import pyarrow as pa

from dxgraph.language.lexicon import Concept, Lexicon, key_of
from dxgraph.language.tokens import name_words
from dxgraph.language.wordlists import equivalents
from dxgraph.schema.ids import phrase_id

T = TypeVar("T")

_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003ffff]")
# Signs such as "+" and "/" tell names apart, and dashes, quotes and brackets do not.
_SILENT = re.compile(r"""[\s\-–—·•,、"'“”‘’()\[\]]+""")
_SPELLINGS = (("综合症", "综合征"), ("氏病", "病"), ("氏综合征", "综合征"), ("粘", "黏"))
_ASIDE = re.compile(r"([^()]+)\(([^()]+)\)")
_PREFIX_ORDER = ("MONDO", "DOID", "HP")


def only(found: Iterable[T]) -> T | None:
    distinct = set(found)
    return distinct.pop() if len(distinct) == 1 else None


@functools.lru_cache(maxsize=200_000)
def name_key(name: str) -> str:
    """The same for spellings of one name. An English one is that of the phrase in a corpus."""
    if not _HAN.search(name):
        return key_of(name_words(name)) or name.casefold()
    key = _SILENT.sub("", unicodedata.normalize("NFKC", name).casefold())
    for spelling, usual in _SPELLINGS:
        key = key.replace(spelling, usual)
    return key


class Links:
    """`translations` are as `TRANSLATIONS` and `mappings` as `MAPPINGS`. A mapping is followed one step."""

    def __init__(self, lexicon: Lexicon, translations: pa.Table, mappings: pa.Table) -> None:
        self.lexicon = lexicon
        concepts = lexicon.concepts
        self._current = {alias: one.id for one in concepts.values() for alias in one.aliases}
        self._current |= {id: id for id in concepts}
        self._same: dict[str, set[str]] = defaultdict(set)
        for row in mappings.to_pylist():
            if row["exact"] or self._is_labelled_alike(row["label"], row["object"]):
                self._same[row["subject"]].add(row["object"])
                self._same[row["object"]].add(row["subject"])
        self.translated: dict[str, list[str]] = defaultdict(list)
        self._by_translation: dict[str, set[str]] = defaultdict(set)
        for row in translations.to_pylist():
            # Of a term that the lexicon leaves out, such as a mode of inheritance, nothing is known.
            if (id := self.by_id(row["id"])) in concepts:
                self.translated[id].append(row["name"])
                self._by_translation[name_key(row["name"])].add(id)

    def by_id(self, curie: str) -> str:
        """The id of the concept that has this CURIE, or is mapped to it. Otherwise it stays a CURIE."""
        if curie in self._current:
            return self._current[curie]
        others = self._same.get(curie, set())
        if known := {self._current[other] for other in others if other in self._current}:
            return only(known) or only(id for id in known if self._is_disease(id)) or curie
        partner = only(others)
        return min(curie, partner, key=_precedence) if partner and len(self._same[partner]) == 1 else curie

    def by_name(self, name: str) -> str | None:
        """The id of the one concept that has this name, in English or in a translation."""
        if not _HAN.search(name) and (concept := self._in_english(name)):
            return concept.id
        key = name_key(name)
        return self._broadest(self._by_translation.get(key, set())) or self._by_usual_name(key)

    def as_disease(self, id: str) -> str:
        """Where a disease vocabulary's term is mapped to this finding, that term."""
        concept = self.lexicon.concepts.get(id)
        if not concept or concept.kind == "disease":
            return id
        others = (other for own in (id, *concept.aliases) for other in self._same.get(own, ()))
        return only(filter(self._is_disease, (self._current.get(other, "") for other in others))) or id

    def hashed(self, name: str) -> str:
        """The id of a name that no vocabulary has."""
        id = phrase_id(name_key(name))
        return self._current.get(id, id)

    def _broadest(self, ids: set[str]) -> str | None:
        """Translators give a subtype its parent's name, as 蛋白尿 to albuminuria."""
        above = self.lexicon.ancestors
        return only(id for id in ids if all(id == other or id in above(other) for other in ids))

    def _by_usual_name(self, key: str) -> str | None:
        """Only of a translated concept, or else 发烧 would link and 发热 would not."""
        english = equivalents("chinese/findings", "names").get(key)
        concept = self.lexicon.link(english) if english else None
        return concept.id if concept and concept.id in self.translated else None

    def _in_english(self, name: str) -> Concept | None:
        long_form = equivalents("abbreviations", "common").get(name, name)
        # "Chicken pox" is "chickenpox".
        closed_up = long_form.replace(" ", "") if long_form.count(" ") == 1 and len(name) > 8 else long_form
        if concept := self.lexicon.link(long_form) or self.lexicon.link(closed_up):
            return concept
        # "Hemorrhoids (piles)" is one thing twice, but "paralysis (stroke)" is neither alone.
        if not (parts := _ASIDE.fullmatch(name)):
            return None
        outer, inner = (self._in_english(part.strip()) for part in parts.groups())
        initials = "".join(word[0] for word in re.findall(r"\w+", parts[1])).upper()
        return outer if outer is inner or parts[2] == initials else None

    def _is_labelled_alike(self, label: str, curie: str) -> bool:
        """A cross-reference may point to anything related. It counts only where the names agree as well."""
        concept = self.lexicon.link(label) if label else None
        return concept is not None and concept.id == self._current.get(curie)

    def _is_disease(self, id: str) -> bool:
        return id in self.lexicon.concepts and self.lexicon.concepts[id].kind == "disease"


def _precedence(curie: str) -> tuple[int, str]:
    prefix = curie.partition(":")[0]
    return _PREFIX_ORDER.index(prefix) if prefix in _PREFIX_ORDER else len(_PREFIX_ORDER), curie
