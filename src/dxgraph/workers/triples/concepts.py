"""The findings and diseases that tables name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dxgraph.language.abbreviations import looks_abbreviated
from dxgraph.language.lexicon_links import Links, name_key, only
from dxgraph.workers.triples.said import Said

# A name as a table has it, and the CURIE beside it, if any.
Named = tuple[str, str]

_ALL_ANCESTORS = 20
_EMPTY = re.compile("[性型的]|(?<=...)[症病]$")


class Concepts:
    """Those of one label. `ids` has the concept of each name."""

    def __init__(self, label: str, links: Links, named: Counter[Named], aliases: Sequence[Said] = ()) -> None:
        self._label, self._links, self._named = label, links, named
        self.ids = {one: id for one in named if (id := self._linked(*one))}
        # A name that one table gives with a CURIE has it in the others too.
        given: dict[str, set[str]] = defaultdict(set)
        for (name, _), id in self.ids.items():
            given[name_key(name)].add(id)
        self._aliases = _unshared(aliases)
        through = self._through_aliases()
        for name, curie in named.keys() - self.ids.keys():
            key = name_key(name)
            self.ids[name, curie] = only(given.get(key, ())) or through.get(key) or links.hashed(name)

    def nodes(self, known: Mapping[tuple[str, str], dict[str, Any]]) -> Iterator[dict[str, Any]]:
        """`known` are the nodes of units, by label and id."""
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        curies: dict[str, set[str]] = defaultdict(set)
        for (name, curie), id in self.ids.items():
            curies[id].add(curie)
            if name != curie:
                spellings[id][name] += self._named[name, curie]
        taken = {name_key(name) for name, _ in self._named}
        for id in sorted(curies):
            names = sorted(spellings[id], key=lambda name: (-spellings[id][name], name))
            others = {alias for name in names for alias in self._aliases.get(name_key(name), ())}
            names += sorted(alias for alias in others if name_key(alias) not in taken)
            node = known.get((self._label, id)) or self._node(id, names)
            names += [*self._links.translated.get(id, ()), *node["synonyms"]]
            yield node | {
                "synonyms": [name for name in dict.fromkeys(names) if name != node["name"]],
                "aliases": sorted({*node["aliases"], *curies[id]} - {id, ""}),
            }

    def _node(self, id: str, names: list[str]) -> dict[str, Any]:
        concept = self._links.lexicon.concepts.get(id)
        return {
            "label": self._label,
            "id": id,
            "name": concept.name if concept else (names or [id])[0],
            "synonyms": concept.synonyms if concept else [],
            "aliases": concept.aliases if concept else [],
            "ancestors": sorted(self._links.lexicon.ancestors(id, _ALL_ANCESTORS)),
        }

    def _linked(self, name: str, curie: str) -> str | None:
        """A CURIE that no vocabulary here has gives way to a known name, so that units can agree with it."""
        id = self._links.by_id(curie) if curie else None
        if id in self._links.lexicon.concepts:
            return id
        if name != curie and (named := self._links.by_name(name)):
            return self._links.as_disease(named) if self._label == "Disease" else named
        return id

    def _through_aliases(self) -> dict[str, str]:
        """By a disease's key, the concept that its aliases agree on, if no other Chinese name has it."""
        offers: dict[str, list[str]] = defaultdict(list)
        linked = {name_key(name) for name, _ in self.ids}
        for key, name in {name_key(name): name for name, _ in sorted(self._named)}.items():
            aliases = (
                [] if key in linked else [one for one in self._aliases.get(key, ()) if _restates(name, one)]
            )
            if id := only(filter(None, (self._linked(alias, "") for alias in aliases))):
                offers[id].append(key)
        taken = {id for (name, _), id in self.ids.items() if not name.isascii()}
        return {keys[0]: id for id, keys in offers.items() if len(keys) == 1 and id not in taken}


def _restates(name: str, alias: str) -> bool:
    """Sites list subtypes and look-alikes as aliases too. Safe are a Chinese name's English one, written
    out, and its own characters in another order or with another empty ending."""
    if name.isascii():
        return False
    if alias.isascii():
        return not looks_abbreviated(alias)
    return sorted(_EMPTY.sub("", name_key(name))) == sorted(_EMPTY.sub("", name_key(alias)))


def _unshared(aliases: Sequence[Said]) -> dict[str, set[str]]:
    """By a disease's key, the aliases that no other disease has."""
    owners: dict[str, set[str]] = defaultdict(set)
    for fact in aliases:
        owners[name_key(fact.object)].add(name_key(fact.subject))
    found = defaultdict(set)
    for fact in aliases:
        if len(owners[name_key(fact.object)]) == 1:
            found[name_key(fact.subject)].add(fact.object)
    return found
