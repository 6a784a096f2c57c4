"""A workspace of format 3 stays readable."""

import shutil
from pathlib import Path

import pytest
from old_exports import as_exported_now

import dxgraph

FOLDER = Path(__file__).parent / "format_3"
UNITS = as_exported_now(FOLDER.with_name("format_1") / "units.jsonl")


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(FOLDER / "built", tmp_path / "kb")


def test_it_opens_whole(old, export):
    assert export(old) == UNITS
    with dxgraph.KnowledgeBase(old) as kb:
        assert [row.finding_id for row in kb.graph().findings("gout")] == ["HP:0002829"]
        assert kb.why("joint pain", "gout").status == "validated"
        assert [row.row for row in kb.set_aside()] == ["bad of Clinic"]


def test_a_build_on_it_keeps_its_rows(old, build, jsonl):
    status = build(old, records=jsonl([{"diagnoses": "Gout", "text": "He has joint pain."}])).status
    assert (status.records, status.units_with_records) == (3, 1)
    assert dxgraph.verify(old).ok
