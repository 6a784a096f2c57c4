"""From what a user types to the graph's concepts."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from dxgraph.ingest.values import collapse
from dxgraph.queries.runners import Runner
from dxgraph.retrieval.names import SHORTLIST, NameQuery, words_of
from dxgraph.schema.errors import QueryError
from dxgraph.schema.rows import ConceptKind, Hit

_LONGEST_TEXT = 1000
_MOST_WORDS = 50
_SUGGESTIONS = 3
_SOURCES_LISTED = 20
_LIST_SEPARATOR = re.compile(r"[,;|]")

# Ids come before a concept's own name, and that before its synonyms.
_ID, _NAME, _SYNONYM = range(3)


def search(runner: Runner, text: str, kinds: Sequence[ConceptKind]) -> list[Hit]:
    """Closest first: by edits, then by the words that the name has besides, then by units."""
    query = _query(text)
    if not query.words:
        return []
    rows = runner.shortlist(query, kinds)
    if len(rows) == SHORTLIST:  # a long name can be crowded out, though one of its synonyms is the text
        rows += runner.shortlist(query.whole_only(), kinds)
    ranked = []
    for row in {(row["id"], row["kind"]): row for row in rows}.values():
        if row["units"] and (closest := min(_matches(query, row), default=None)):
            edits, extra, rank, matched = closest
            hit = Hit(row["name"], row["kind"], matched, edits, row["units"], row["id"])
            ranked.append(((edits, extra, rank, -hit.units, hit.id, hit.kind), hit))
    return [hit for _, hit in sorted(ranked, key=lambda pair: pair[0])]


def _query(text: str) -> NameQuery:
    if len(text) > _LONGEST_TEXT or len(words_of(text)) > _MOST_WORDS:
        raise QueryError(
            f"A name can have {_MOST_WORDS} words and {_LONGEST_TEXT:,} characters at most", "Shorten it"
        )
    return NameQuery.of(text)


def _labels(row: dict[str, Any]) -> Iterator[tuple[int, str]]:
    yield from ((_ID, id) for id in (row["id"], *row["aliases"]))
    yield _NAME, row["name"]
    yield from ((_SYNONYM, synonym) for synonym in row["synonyms"])


def _matches(query: NameQuery, row: dict[str, Any]) -> Iterator[tuple[int, int, int, str]]:
    for rank, label in _labels(row):
        words = words_of(label)
        if words == query.words:
            yield 0, -1, rank, label
        elif rank != _ID and (edits := query.edits_to(words)) is not None:
            yield edits, max(0, len(words) - len(query.words)), rank, label


def resolve(runner: Runner, text: str, kind: ConceptKind) -> str:
    """The id of the one concept with this id, former id, name or synonym. It never guesses."""
    found = _named(runner, text, kind)
    if len(found) > 1:
        choices = ", ".join(f"{id} ({name})" for id, name in sorted(found.items()))
        raise QueryError(f"{text!r} names several {kind}s: {choices}", "Give the id of one")
    if not found:
        close = ", ".join(f"{hit.name} ({hit.id})" for hit in search(runner, text, [kind])[:_SUGGESTIONS])
        remedy = f"The closest are: {close}" if close else "Look for it with `dxgraph query search text=...`"
        raise QueryError(f"The graph has no {kind} known as {text!r}", remedy)
    return next(iter(found))


def resolve_all(runner: Runner, texts: str | Sequence[str], kind: ConceptKind) -> list[str]:
    """Distinct ids, in order. "fever, cough" is two concepts, unless it is the name of one."""
    ids = []
    for text in [texts] if isinstance(texts, str) else texts:
        parts = [part.strip() for part in _LIST_SEPARATOR.split(text) if part.strip()]
        if len(parts) > 1 and _named(runner, text, kind):
            parts = [text]
        ids += [resolve(runner, part, kind) for part in parts]
    return list(dict.fromkeys(ids))


def _named(runner: Runner, text: str, kind: ConceptKind) -> dict[str, str]:
    query = _query(text)
    if any(row["kind"] == kind for row in runner.run("concept", id=text)):
        return {text: ""}
    by_rank: dict[tuple[int, bool], dict[str, str]] = {}
    for row in runner.shortlist(query.whole_only(), [kind]):
        for rank, label in _labels(row):
            if words_of(label) == query.words:
                by_rank.setdefault((rank, label != text), {})[row["id"]] = row["name"]
    return by_rank[min(by_rank)] if by_rank else {}


def spellings_of(source: str, known: Sequence[str]) -> list[str]:
    """As in a build, names that differ only in case and spaces are one source."""
    return [name for name in known if name.casefold() == collapse(source).casefold()]


def source_choices(known: Sequence[str]) -> str:
    more = f", and {len(known) - _SOURCES_LISTED:,} more" if len(known) > _SOURCES_LISTED else ""
    return f"The sources are: {', '.join(sorted(known)[:_SOURCES_LISTED]) or 'none'}{more}"
