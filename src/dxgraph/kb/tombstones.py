"""What a workspace was told to forget, and so which rows it must keep out."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path

import pyarrow as pa

from dxgraph.kb.workspace import Generation, Workspace
from dxgraph.schema.forgetting import Tombstone
from dxgraph.schema.ids import owner_hash
from dxgraph.schema.inputs import BadRow

_TOMBSTONES = pa.schema(
    [
        ("kind", pa.string()),
        ("source", pa.string()),
        ("hash", pa.string()),
        ("generation", pa.int64()),
        ("related", pa.list_(pa.string())),  # the hashes of a patient's records, or of a record's patient
    ]
)


class Tombstones:
    def __init__(self, related: Mapping[Tombstone, Iterable[str]]) -> None:
        order = sorted(related, key=lambda one: (one.generation, one.kind, one.source, one.hash))
        self._related = {one: sorted(related[one]) for one in order}
        self.by_hash = {one.hash: one for one in order}
        self.related_hashes = {hash for hashes in self._related.values() for hash in hashes}
        self.sources = {one.source.casefold(): one.source for one in order}
        self._whole_sources = {one.source.casefold() for one in order if one.kind == "source"}

    @classmethod
    def of(cls, generation: Generation) -> "Tombstones":
        rows = generation.read("tombstones", _TOMBSTONES).to_pylist()
        return cls(
            {Tombstone(r["kind"], r["source"], r["hash"], r["generation"]): r["related"] for r in rows}
        )

    def plus(self, related: Mapping[Tombstone, Iterable[str]]) -> "Tombstones":
        return Tombstones({**self._related, **related})

    def minus(self, lifted: set[Tombstone]) -> "Tombstones":
        return Tombstones({one: hashes for one, hashes in self._related.items() if one not in lifted})

    def store(self, workspace: Workspace) -> dict[str, Path]:
        rows = [asdict(one) | {"related": hashes} for one, hashes in self._related.items()]
        return {"all": workspace.store("tombstones", pa.Table.from_pylist(rows, _TOMBSTONES))} if rows else {}

    def covered(self, rows: pa.Table) -> pa.Array:
        """For each passage or record, whether it is forgotten."""
        names = ("source", "id", "patient") if "patient" in rows.schema.names else ("source",)
        owners = zip(*(rows[name].to_pylist() for name in names), strict=True)
        return pa.array([self._covers(*owner) for owner in owners], pa.bool_())

    def scrubbed(self, rows: list[BadRow]) -> list[BadRow]:
        """Rows set aside, less the forgotten. None keeps its content: a broken line may hold anyone's."""
        if not self.by_hash:
            return rows
        return [
            replace(row, content="")
            for row in rows
            if row.source_hash not in self.by_hash
            and not self._covers_record(row.record_hash, row.patient_hash)
        ]

    def _covers(self, source: str, record: str = "", patient: str = "") -> bool:
        if source.casefold() in self._whole_sources:
            return True
        if not record or source.casefold() not in self.sources:
            return False
        patient_hash = patient and owner_hash("patient", source, patient)
        return self._covers_record(owner_hash("record", source, record), patient_hash)

    def _covers_record(self, record_hash: str, patient_hash: str) -> bool:
        if record_hash in self.by_hash or patient_hash in self.by_hash:
            return True
        # A forgotten patient's record is still theirs in a file that has no patient column.
        return not patient_hash and record_hash in self.related_hashes
