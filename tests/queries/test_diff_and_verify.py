"""`diff` names what changed, and `verify` finds what is damaged."""

import json
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import dxgraph

FORMAT_1 = Path(__file__).parents[1] / "kb" / "format_1" / "workspace"


def summary(changes):
    return [(one.change, one.finding.name, one.disease.name) for one in changes]


def test_added_removed_regraded_and_revised(kb, sample, build, jsonl, tmp_path, cli):
    rows = [
        ("c1", "Compass", "Gout", "Patients with gout often present with fever."),
        ("b3", "Beacon", "Measles", "Symptoms of measles include nausea."),
        ("b2", "Beacon", "Pneumonia", "It is common. Symptoms of pneumonia include fever."),
        ("a9", "Atlas", "Lung care", "Patients with pneumonia often present with a cough."),
    ]
    cli("export", "--kb", kb, "--format", "snapshot", "--out", tmp_path / "v1")
    build(kb, corpus=jsonl([dict(zip(("id", "source", "title", "text"), row, strict=True)) for row in rows]))
    changes = dxgraph.diff(tmp_path / "v1", kb)
    assert summary(changes) == [
        ("added", "fever", "gout"),
        ("removed", "rash", "measles"),
        ("regraded", "cough", "pneumonia"),
        ("revised", "fever", "pneumonia"),
    ]
    assert (changes[2].before.grade, changes[2].after.grade, changes[3].fields) == (
        "source",
        "article",
        ["evidence"],
    )
    assert ("regraded", "rash", "measles") in summary(dxgraph.diff(sample.kb, kb, unconfirmed=True))
    lines = cli("diff", kb, tmp_path / "v1", "--json").stdout.splitlines()
    assert [json.loads(line)["finding"]["name"] for line in lines][:2] == ["rash", "fever"]
    assert "source -> article" in cli("diff", tmp_path / "v1", kb).stdout


def test_a_unit_that_a_vocabulary_renames_is_the_same_unit(kb, sample, build):
    build(kb, vocab=sample.vocab)
    for changes in (dxgraph.diff(sample.kb, kb), dxgraph.diff(kb, sample.kb)):
        assert [(one.change, one.fields) for one in changes] == [("revised", ["id"])] * 4


def test_a_sound_workspace(sample, cli):
    result = json.loads(cli("verify", "--kb", sample.kb, "--json").stdout)
    assert result["ok"]
    assert result["checksums"] == len(list(sample.kb.glob("p*/*/*")))
    assert result["quotes"] >= 8


def test_one_changed_bit_in_any_file_is_found(kb):
    for path in kb.glob("p*/*/**/*"):
        if path.is_file() and path.name[0] != ".":
            data = path.read_bytes()
            middle = len(data) // 2
            path.write_bytes(data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :])
            assert "/".join(path.relative_to(kb).parts[:3]) in dxgraph.verify(kb).faults[0]
            path.write_bytes(data)
    assert dxgraph.verify(kb).ok


def test_a_later_build_does_not_sign_off_damage_and_the_remedy_works(kb, build, jsonl, cli):
    [path] = (kb / "public" / "topics").iterdir()
    data = path.read_bytes()
    path.write_bytes(data.replace(b"parquet-cpp", b"parquet-cqq"))
    build(kb, records=jsonl([{"id": "r9", "text": "She has gout and a fever."}]))
    assert "Delete it" in cli("verify", "--kb", kb, code=1).stdout
    path.unlink()
    build(kb)
    assert dxgraph.verify(kb).ok


@pytest.mark.parametrize(
    ("lost", "is_ok"), [("private", True), ("private/records", False), ("public/names", False)]
)
def test_only_the_private_folder_may_be_left_out(lost, is_ok, kb):
    shutil.rmtree(kb / lost)
    assert dxgraph.verify(kb).ok == is_ok


def test_quotes_are_checked_where_there_are_no_checksums(tmp_path):
    kb = shutil.copytree(FORMAT_1, tmp_path / "kb")
    assert not any("quote" in fault for fault in dxgraph.verify(kb).faults)
    for path in (kb / "public" / "passages").iterdir():
        table = pq.read_table(path)
        rows = [row | {"text": row["text"].replace("joint", "jaunt")} for row in table.to_pylist()]
        pq.write_table(pa.Table.from_pylist(rows, table.schema), path)
    faults = dxgraph.verify(kb).faults
    assert any(fault.startswith("unit:af782c527415b0419147 has a quote that is not") for fault in faults)
    assert any(fault.startswith("A rejected candidate has a quote") for fault in faults)
