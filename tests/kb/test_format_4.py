"""A workspace of format 4 and a snapshot of format 2 stay readable."""

import shutil
from pathlib import Path

import pytest
from scripted_model import ScriptedModel
from scripted_server import ScriptedServer

import dxgraph

FOLDER = Path(__file__).parent / "format_4"
UNITS = (FOLDER / "units.jsonl").read_bytes()


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(FOLDER / "built", tmp_path / "kb")


def test_both_open_whole(old, export, tmp_path):
    dxgraph.import_snapshot(FOLDER / "snapshot", tmp_path / "imported")
    assert export(old) == export(tmp_path / "imported") == UNITS
    assert b'"scripted"' in UNITS


def test_a_build_on_it_keeps_its_settings(old, build):
    with ScriptedServer(ScriptedModel()) as server:
        report = build(old, llm=server.url)
    assert report.status.units_with_records == 1
    with dxgraph.KnowledgeBase(old) as kb:
        [unit] = kb.why("joint pain", "gout").units
    assert [one.role for one in unit.made_by] == ["extractor", "explainer", "validator"]
    assert dxgraph.verify(old).ok
