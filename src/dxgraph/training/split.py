"""Chooses the records to learn from and those to compare on. No patient is in both."""

from dxgraph.kb.workspace import Generation, read_shard
from dxgraph.schema.errors import InputError
from dxgraph.schema.ids import digest
from dxgraph.schema.inputs import RECORDS
from dxgraph.workers.dense.search import rows_with
from dxgraph.workers.extract import patient_of
from dxgraph.workers.llm.extractor import Record

# A small workspace holds out no more than this share of its patients.
_LARGEST_SHARE_HELD_OUT = 0.25


def split(generation: Generation, to_learn: int, to_hold_out: int) -> tuple[list[Record], list[Record]]:
    """At most so many of each, in a fixed order that looks random. One record of a patient is held out."""
    shards = list(generation.shards("records").values())
    owners: list[tuple[str, str]] = sorted(
        (digest(patient_of(row)), row["key"])
        for path in shards
        for row in read_shard(path, ["key", "source", "patient"]).to_pylist()
    )
    patients = list(dict(owners).items())
    if len(patients) < 2:
        raise InputError(
            "Training needs records of two patients or more", "Add some with `dxgraph build --records`"
        )
    # From the far end, so that asking for more of one kind changes none of the other.
    held_out = dict(patients[::-1][: min(to_hold_out, max(1, int(len(patients) * _LARGEST_SHARE_HELD_OUT)))])
    learnt = [key for patient, key in owners if patient not in held_out][:to_learn]
    rows = {row["key"]: row for row in rows_with(shards, {*learnt, *held_out.values()}, RECORDS.names)}
    return [rows[key] for key in learnt], [rows[key] for key in held_out.values()]
