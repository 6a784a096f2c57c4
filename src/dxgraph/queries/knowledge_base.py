"""A built workspace, open for reading."""

import functools
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import pyarrow.compute as pc

from dxgraph.kb.embedded import ENGINE_VERSION, EmbeddedGraph, write_graph
from dxgraph.kb.files import atomically
from dxgraph.kb.projection import project, read_units
from dxgraph.kb.workspace import Workspace
from dxgraph.queries.units import UnitReader
from dxgraph.queries.why import Inquiry
from dxgraph.schema.errors import InputError, WorkspaceError
from dxgraph.schema.inputs import SET_ASIDE
from dxgraph.schema.jsonl import json_line
from dxgraph.schema.results import SetAside, Status, Unit, Verdict


class KnowledgeBase:
    """Reads the generation that was current when it was opened, whatever is built meanwhile."""

    def __init__(self, kb: str | os.PathLike[str]) -> None:
        self._workspace = Workspace(kb)
        self._open = ExitStack()
        self._generation = self._open.enter_context(closing(self._workspace.pin()))
        self._graphs: dict[bool, EmbeddedGraph] = {}

    def status(self) -> Status:
        manifest = self._generation.manifest
        return Status(**manifest.counts, generation=manifest.generation)

    def set_aside(self) -> list[SetAside]:
        """The input rows that could not be read."""
        rows = self._generation.read("set_aside", SET_ASIDE).to_pylist()
        return [SetAside(row["file"], row["line"], row["cause"]) for row in rows]

    def units(self, *, unconfirmed: bool = False) -> Iterator[Unit]:
        """The validated units, and the unconfirmed ones too if asked, by disease id and then finding id."""
        order = [(column, "ascending") for column in ("disease", "finding", "relation")]
        return self._reader.units(read_units(self._generation, unconfirmed=unconfirmed).sort_by(order))

    def unit(self, id: str) -> Unit | None:
        """The unit with this id, now or before a vocabulary was added."""
        units = read_units(self._generation, unconfirmed=True).combine_chunks()
        found = units.filter(pc.equal(units["id"], id))
        if not len(found):
            owners = pc.list_parent_indices(units["aliases"])
            found = units.take(owners.filter(pc.equal(pc.list_flatten(units["aliases"]), id)))
        return next(self._reader.units(found), None)

    def why(self, finding: str, disease: str) -> Verdict:
        """What became of a pair. Each is a name, a synonym or an id."""
        return self._inquiry.verdict(finding, disease)

    def cypher(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        unconfirmed: bool = False,
        timeout: float = 60,
    ) -> list[dict[str, Any]]:
        """Runs a read-only query on the embedded graph, for at most `timeout` seconds."""
        if unconfirmed not in self._graphs:
            self._graphs[unconfirmed] = self._open.enter_context(closing(self._open_graph(unconfirmed)))
        return self._graphs[unconfirmed].query(query, parameters or {}, timeout)

    def export_jsonl(self, out: str | os.PathLike[str], *, unconfirmed: bool = False) -> int:
        """Writes one unit a line, and returns how many. The same graph gives the same bytes."""
        path = Path(out).resolve()
        if path.exists() and not path.is_file():
            raise InputError(f"{out} is not a regular file", "Give the path of a file to write")
        if self._workspace.manages(path):
            raise InputError(f"{out} is part of the workspace", "Export to another path")
        count = 0
        try:
            with atomically(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
                for unit in self.units(unconfirmed=unconfirmed):
                    file.write(json_line(asdict(unit)) + "\n")
                    count += 1
        except OSError as error:
            raise InputError(
                f"{out} cannot be written ({error.strerror})",
                "Check the path, its permissions and free space",
            ) from None
        return count

    def close(self) -> None:
        self._open.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    @functools.cached_property
    def _reader(self) -> UnitReader:
        return UnitReader(self._generation)

    @functools.cached_property
    def _inquiry(self) -> Inquiry:
        return Inquiry(self._generation, self._reader)

    def _open_graph(self, unconfirmed: bool) -> EmbeddedGraph:
        path = self._generation.shards("graph")["unconfirmed" if unconfirmed else "validated"]
        if path.name.endswith(f".{ENGINE_VERSION}.lbug") and self._generation.is_whole(path):
            with suppress(WorkspaceError):
                return EmbeddedGraph(path)
        # The tables are the truth, so a graph that is damaged or from another engine version is made anew.
        path = Path(self._open.enter_context(tempfile.TemporaryDirectory(prefix="dxgraph-"))) / "graph.lbug"
        write_graph(project(self._generation, unconfirmed=unconfirmed), path)
        return EmbeddedGraph(path)
