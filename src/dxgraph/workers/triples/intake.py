"""Merges a build's tables into those that the workspace holds."""

import functools
import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from dxgraph.ingest.paths import InputFile
from dxgraph.ingest.triples import ReadTable
from dxgraph.kb.workspace import Generation, Workspace
from dxgraph.schema.errors import InputError
from dxgraph.schema.results import TableReport
from dxgraph.schema.triples import FACTS, TABLE_FILES

# A table's case-folded source and its file's name.
Key = tuple[str, str]

_SAID = ["kind", "subject", "object"]


class TableMerger:
    """A table is known by its source and its file's name."""

    def __init__(self, previous: Generation) -> None:
        self._previous = previous
        self._files = {_key(row): row for row in previous.read("table_files", TABLE_FILES).to_pylist()}
        self._new: dict[Key, pa.Table] = {}
        self._is_changed = False

    def add(self, file: InputFile, table: ReadTable, facts: pa.Table) -> None:
        """`facts` are those of `table` that no tombstone keeps out."""
        self._is_changed = True
        own = {"file": table.report.file, "place": file.place, "checksum": file.checksum()}
        for key, held in list(self._files.items()):
            is_same_file = held["place"] == own["place"] or held["checksum"] == own["checksum"]
            if key not in self._new and held["file"] == own["file"] and is_same_file:
                del self._files[key]
        for key, part in _by_table(facts).items():
            if (rival := self._files.get(key)) and rival["checksum"] != own["checksum"]:
                self._check_version(rival, own["place"], part)
            report = json.dumps(asdict(table.report))
            self._files[key] = own | {"source": part["source"][0].as_py(), "report": report}
            self._new[key] = part

    def publish(self, workspace: Workspace) -> dict[str, dict[str, Path]]:
        if not self._is_changed:
            return {table: self._previous.shards(table) for table in ("facts", "table_files")}
        if not self._files:
            return {"facts": {}, "table_files": {}}
        keys = sorted(self._files)
        facts = [self._new[key] if key in self._new else self._held[key] for key in keys]
        files = pa.Table.from_pylist([self._files[key] for key in keys], TABLE_FILES)
        return {
            "facts": {"all": workspace.store("facts", pa.concat_tables(facts))},
            "table_files": {"all": workspace.store("table_files", files)},
        }

    @functools.cached_property
    def _held(self) -> dict[Key, pa.Table]:
        return _by_table(self._previous.read("facts", FACTS))

    def _check_version(self, rival: dict[str, Any], place: str, facts: pa.Table) -> None:
        """A file from another folder is a later version only if it has most of the earlier one's facts."""
        if _key(rival) not in self._new:
            old = _said(self._held[_key(rival)])
            if 2 * len(old & _said(facts)) > len(old):
                return
        raise InputError(
            f"{place} and {rival['place']} are different tables with the same name and source",
            "Rename one or give it its own --source. To replace a table, give the new one at the old path",
        )


def table_reports(previous: Generation, current: Generation, places: Iterable[str]) -> list[TableReport]:
    """Of the tables at these places."""
    before, now = (one.read("table_files", TABLE_FILES).to_pylist() for one in (previous, current))
    kept = {(row["file"], row["checksum"]) for row in now}
    replaced = {row["file"] for row in before if (row["file"], row["checksum"]) not in kept}
    reports = {row["place"]: TableReport(**json.loads(row["report"])) for row in now}
    given = (reports[place] for place in sorted(places) if place in reports)
    return [replace(report, replaced=report.file in replaced) for report in given]


def _key(row: dict[str, Any]) -> Key:
    return row["source"].casefold(), row["file"]


def _by_table(facts: pa.Table) -> dict[Key, pa.Table]:
    rows: dict[Key, list[int]] = {}
    for at, (source, file) in enumerate(
        zip(facts["source"].to_pylist(), facts["file"].to_pylist(), strict=True)
    ):
        rows.setdefault((source.casefold(), file), []).append(at)
    return {key: facts.take(own) for key, own in rows.items()}


def _said(facts: pa.Table) -> set[tuple[str, ...]]:
    return set(zip(*(facts[name].to_pylist() for name in _SAID), strict=True))
