"""Reads a build's input files and merges their rows into those that the workspace holds."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.ingest.batches import Batch
from dxgraph.ingest.corpus import read_passages
from dxgraph.ingest.obo import read_obo
from dxgraph.ingest.paths import InputFile, Kind, find_files
from dxgraph.ingest.records import read_records
from dxgraph.ingest.rows import printable
from dxgraph.kb.files import checksum_of, remove
from dxgraph.kb.tombstones import Tombstones
from dxgraph.kb.workspace import Generation, Workspace, read_shard
from dxgraph.schema.errors import InputError
from dxgraph.schema.ids import bucket_of, digest
from dxgraph.schema.inputs import PASSAGES, RECORDS, SET_ASIDE, TERMS, BadRow
from dxgraph.workers.executor import Progress
from dxgraph.workers.record_guard import RecordGuard
from dxgraph.workers.sieve import Sieve

Paths = Sequence[str | os.PathLike[str]]


@dataclass(frozen=True)
class Inputs:
    files: dict[Kind, list[InputFile]]
    skipped: list[Path]
    source: str | None

    @property
    def all_files(self) -> list[InputFile]:
        return [file for files in self.files.values() for file in files]

    @property
    def places(self) -> set[str]:
        return set(map(_place, self.all_files))

    def fingerprint(self) -> str:
        named = [
            (kind, _place(file), file.name, checksum_of(file.path))
            for kind in self.files
            for file in self.files[kind]
        ]
        return digest(self.source, named)


def find_inputs(patterns: dict[Kind, Paths], source: str | None, workspace: Path) -> Inputs:
    found = {kind: find_files(given, kind) for kind, given in patterns.items()}
    # A workspace inside an input folder must not be read back, least of all its records as a corpus.
    root = workspace.resolve()
    files = {
        kind: [file for file in result.files if not file.path.resolve().is_relative_to(root)]
        for kind, result in found.items()
    }
    for kind, result in found.items():
        if result.files and not files[kind]:
            raise InputError(
                f"{result.files[0].path} is inside the workspace", "Keep inputs in another folder"
            )
    if both := {file.path.resolve() for file in files["corpus"]} & {
        file.path.resolve() for file in files["records"]
    }:
        raise InputError(
            f"{min(both)} is given both as corpus and as records, which would quote patients in the graph",
            "Keep records and reference texts in separate folders",
        )
    skipped = {
        path
        for result in found.values()
        for path in result.skipped
        if not path.resolve().is_relative_to(root)
    }
    read = {file.path for given in files.values() for file in given}
    return Inputs(files, sorted(skipped - read), source)


def _place(file: InputFile) -> str:
    """One name for a file, whatever path led to it."""
    return printable(file.path.resolve())


@dataclass(frozen=True)
class _RowTable:
    name: str
    kind: Kind
    schema: pa.Schema
    read: Callable[[InputFile, str | None], Iterator[Batch]]
    bucket_by: str


# An article stays in one shard, because its passages share their abbreviations.
_ROW_TABLES = (
    _RowTable("passages", "corpus", PASSAGES, read_passages, "article"),
    _RowTable("records", "records", RECORDS, read_records, "key"),
)


class Intake:
    def __init__(
        self, workspace: Workspace, previous: Generation, inputs: Inputs, progress: Progress
    ) -> None:
        self._workspace, self._previous, self._inputs, self._progress = workspace, previous, inputs, progress
        self._spill = workspace.path("spill", "rows")
        self._guard = RecordGuard(previous)
        self.sieve = Sieve(Tombstones.of(previous))
        self._files_read = 0
        self._bad_rows: list[BadRow] = []

    def run(self) -> dict[str, dict[str, Path]]:
        """The input tables' shards. Every file is read to its end before one is written."""
        remove(self._spill)
        self._spill.mkdir(parents=True)
        try:
            keys = [self._spill_rows(table) for table in _ROW_TABLES]
            terms = self._terms()
            shards = {
                table.name: self._merge(table, new) for table, new in zip(_ROW_TABLES, keys, strict=True)
            }
        finally:
            remove(self._spill.parent)
        return shards | {
            "terms": {"all": self._workspace.store("terms", terms)},
            "set_aside": {"all": self._set_aside()},
            "tombstones": self._previous.shards("tombstones"),
        }

    def _spill_rows(self, table: _RowTable) -> pa.Array:
        seen: dict[str, tuple[str, InputFile, int]] = {}
        with ExitStack() as stack:
            writers: dict[int, pa.ipc.RecordBatchStreamWriter] = {}
            for file in self._inputs.files[table.kind]:
                for batch in self._batches(table, file):
                    self._bad_rows += (replace(row, file=_place(file)) for row in batch.bad)
                    for bucket, rows in _new_rows(batch, file, seen, table.bucket_by).items():
                        if bucket not in writers:
                            path = str(self._spill / f"{table.name}-{bucket}")
                            sink = stack.enter_context(pa.OSFile(path, "wb"))
                            writers[bucket] = stack.enter_context(pa.ipc.new_stream(sink, table.schema))
                        writers[bucket].write_table(batch.rows.take(rows))
                self._file_done()
        return pa.array([*seen, *self.sieve.keys_left_out[table.kind]], pa.string())

    def _batches(self, table: _RowTable, file: InputFile) -> Iterator[Batch]:
        batches = table.read(file, self._inputs.source)
        checked = self._guard.checked(file.path, batches) if table.kind == "corpus" else batches
        return self.sieve.sifted(table.kind, checked)

    def _file_done(self) -> None:
        self._files_read += 1
        self._progress("read inputs", self._files_read, len(self._inputs.all_files))

    def _merge(self, table: _RowTable, new_keys: pa.Array) -> dict[str, Path]:
        shards = self._previous.shards(table.name)
        if not len(new_keys):
            return shards
        spilled = {path.name.partition("-")[2]: path for path in self._spill.glob(f"{table.name}-*")}
        merged = {}
        for bucket in sorted({*shards, *spilled}, key=int):
            parts = []
            if bucket in shards:
                old = read_shard(shards[bucket])
                parts.append(old.filter(pc.invert(pc.is_in(old["key"], new_keys))))
            if bucket in spilled:
                with pa.OSFile(str(spilled[bucket])) as source:
                    parts.append(pa.ipc.open_stream(source).read_all())
            rows = pa.concat_tables(parts).sort_by("key")
            if len(rows):
                merged[bucket] = self._workspace.store(table.name, rows)
        return merged

    def _terms(self) -> pa.Table:
        given: dict[str, tuple[dict[str, object], InputFile]] = {}
        for file in self._inputs.files["vocab"]:
            for term in read_obo(file.path).to_pylist():
                known, earlier = given.setdefault(term["id"], (term, file))
                if known != term:
                    raise InputError(
                        f"{earlier.path} and {file.path} define {term['id']} differently",
                        "Give one of them, or give the one that should win to a later build",
                    )
            self._file_done()
        terms = {term["id"]: term for term in self._previous.read("terms", TERMS).to_pylist()}
        terms |= {id: term for id, (term, _) in given.items()}
        return pa.Table.from_pylist([terms[id] for id in sorted(terms)], TERMS)

    def _set_aside(self) -> Path:
        """Rows set aside earlier stay until their file is given again."""
        given = self._inputs.places
        rows = [asdict(row) for row in self._previous.bad_rows() if row.file not in given]
        rows += map(asdict, self._bad_rows)
        return self._workspace.store(
            "set_aside",
            pa.Table.from_pylist(rows, SET_ASIDE).sort_by([("file", "ascending"), ("line", "ascending")]),
        )


def _new_rows(
    batch: Batch, file: InputFile, seen: dict[str, tuple[str, InputFile, int]], bucket_by: str
) -> dict[int, list[int]]:
    """Positions by bucket of the rows not met before. The same row twice is one row."""
    buckets: dict[int, list[int]] = {}
    for position, (row, line) in enumerate(zip(batch.rows.to_pylist(), batch.lines, strict=True)):
        content = digest(row)
        if row["key"] not in seen:
            seen[row["key"]] = (content, file, line)
            buckets.setdefault(bucket_of(row[bucket_by]), []).append(position)
        elif seen[row["key"]][0] != content:
            _, first_file, first_line = seen[row["key"]]
            raise InputError(
                f"{first_file.path}, line {first_line}, and {file.path}, line {line}, are different rows "
                "with the same source and id",
                "Give each its own id or source, or give the newer one to a later build to replace the older",
            )
    return buckets
