"""The departments that tables name, and their place among the built-in ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from dxgraph.language.departments import standard, with_ancestors
from dxgraph.language.lexicon_links import name_key
from dxgraph.schema.ids import digest
from dxgraph.workers.triples.said import Said, origins

# How often a table must list one department after another, and never otherwise, for them to be a path.
_LEAST_ROWS = 3


class Tree:
    """`built_in` are the ids of further departments that the graph needs."""

    def __init__(self, parts: Sequence[Said], treated: Sequence[Said], built_in: Iterable[str]) -> None:
        self._uses = Counter(fact.object for fact in (*parts, *treated) if fact.object)
        self._uses.update(fact.subject for fact in parts)
        self._ids = {name: _id(name) for name in self._uses}
        self._standard = {one.id: one for one in with_ancestors([*self._ids.values(), *built_in])}
        self._parents = defaultdict(set, {id: set(one.parents) for id, one in self._standard.items()})
        self._rows = [list(row) for _, row in groupby(treated, lambda fact: (*fact[:3], fact.subject))]
        self._origins = origins(((self._ids[fact.subject], ""), fact) for fact in parts)
        stated = {(self._ids[fact.subject], self._ids[fact.object]) for fact in parts if fact.object}
        for child, parent in (*sorted(stated), *sorted(self._shown_by_lists())):
            if child not in self._lineage(parent) and parent not in self._lineage(child):
                self._parents[child].add(parent)

    def seeing(self) -> Iterator[tuple[str, Said]]:
        """The departments of each row, less one that only leads to the next, as in ["内科", "呼吸内科"]."""
        for row in self._rows:
            ids = [self._ids[fact.object] for fact in row]
            for fact, id, following in zip(row, ids, [*ids[1:], ""], strict=True):
                if not following or id not in self._lineage(following):
                    yield id, fact

    def rows(self) -> list[dict[str, Any]]:
        """As `DEPARTMENTS`."""
        spellings: dict[str, list[str]] = defaultdict(list)
        for name in sorted(self._uses, key=lambda name: (-self._uses[name], name)):
            spellings[self._ids[name]].append(name)
        rows = []
        for id in sorted({*spellings, *self._standard}):
            known = self._standard.get(id)
            built_in = [known.name, *known.synonyms] if known else []
            name, *synonyms = dict.fromkeys([*built_in, *spellings[id]])
            place = {"parents": sorted(self._parents[id]), "origins": self._origins[id, ""]}
            rows.append({"id": id, "name": name, "synonyms": synonyms, **place})
        return rows

    def _shown_by_lists(self) -> set[tuple[str, str]]:
        """Children and parents that a table writes as lists. Between built-in departments it has no say."""
        before: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for row in self._rows:
            for one, following in pairwise(["", *(self._ids[fact.object] for fact in row)]):
                before[row[0].file, following][one] += 1
        always = {
            (file, child): parent
            for (file, child), counts in before.items()
            if len(counts) == 1 and (parent := next(iter(counts))) and counts[parent] >= _LEAST_ROWS
        }
        # A table of paths has several such pairs, and one alone may be two departments that share patients.
        pairs = Counter(file for file, _ in always)
        return {
            (child, parent)
            for (file, child), parent in always.items()
            if pairs[file] > 1 and not (child in self._standard and parent in self._standard)
        }

    def _lineage(self, id: str) -> set[str]:
        found, level = {id}, {id}
        while level := {parent for one in level for parent in self._parents[one]} - found:
            found |= level
        return found


def _id(name: str) -> str:
    known = standard(name)
    return known.id if known else f"DEPT:{digest(name_key(name))[:16]}"
