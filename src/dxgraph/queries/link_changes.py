"""Compares the links of two graphs that are no units."""

from collections.abc import Iterator
from typing import Any

from dxgraph.kb.content import Content
from dxgraph.schema.results import Concept
from dxgraph.schema.sharing import LinkChange, LinkKind

_Origins = list[dict[str, Any]]
_Links = dict[tuple[LinkKind, str, str], tuple[Concept, Concept, _Origins]]


def link_changes(old: Content, new: Content) -> list[LinkChange]:
    """A concept is followed through a change of id, whichever side has the vocabulary that renamed it."""
    olds, news = _links(old, _renamed(old, new)), _links(new, {})
    changes = [LinkChange("removed", key[0], *olds[key][:2]) for key in olds.keys() - news.keys()]
    for key, (subject, target, origins) in news.items():
        if key not in olds:
            changes.append(LinkChange("added", key[0], subject, target))
        elif _differ(olds[key][2], origins):
            changes.append(LinkChange("revised", key[0], subject, target))
    return sorted(
        changes,
        key=lambda one: (
            one.change,
            one.link,
            one.subject.name,
            one.object.name,
            one.subject.id,
            one.object.id,
        ),
    )


def _renamed(old: Content, new: Content) -> dict[str, str]:
    olds, news = (
        dict(zip(*one.concepts.select(["id", "aliases"]).to_pydict().values(), strict=True))
        for one in (old, new)
    )
    gone, come = olds.keys() - news.keys(), news.keys() - olds.keys()
    pairs = [(id, alias) for id in gone for alias in olds[id] if alias in come]
    pairs += [(alias, id) for id in come for alias in news[id] if alias in gone]
    return dict(sorted(pairs))


def _links(content: Content, renamed: dict[str, str]) -> _Links:
    names = (one.select(["id", "name"]).to_pylist() for one in (content.concepts, content.departments))
    named = {row["id"]: Concept(**row) for rows in names for row in rows}
    return {
        (kind, renamed.get(subject, subject), renamed.get(target, target)): (
            named[subject],
            named[target],
            why,
        )
        for kind, subject, target, why in _rows(content)
    }


def _rows(content: Content) -> Iterator[tuple[LinkKind, str, str, _Origins]]:
    for row in content.table_links.to_pylist():
        yield "symptom", row["disease"], row["finding"], row["origins"]
    for row in content.treated_in.to_pylist():
        yield "department", row["disease"], row["department"], row["origins"]
    for row in content.departments.to_pylist():
        yield from (("part_of", row["id"], whole, []) for whole in row["parents"])


def _differ(before: _Origins, after: _Origins) -> bool:
    """A quote that is withheld is empty, and no change."""
    return len(before) != len(after) or any(
        one | {"quote": other["quote"] and one["quote"]} != other | {"quote": one["quote"] and other["quote"]}
        for one, other in zip(before, after, strict=True)
    )
