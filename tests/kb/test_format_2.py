"""Workspaces of format 2, built or imported, and a snapshot of format 1, stay readable."""

import shutil
from pathlib import Path

from old_exports import as_exported_now

import dxgraph

FOLDER = Path(__file__).parent / "format_2"
IMPORTED_UNITS = as_exported_now(FOLDER / "imported_units.jsonl")


def test_a_built_workspace_opens_and_keeps_its_tombstone(tmp_path, build, export):
    old = shutil.copytree(FOLDER / "built", tmp_path / "kb")
    assert export(old) == as_exported_now(FOLDER.with_name("format_1") / "units.jsonl")
    assert [one.kind for one in dxgraph.list_tombstones(old)] == ["patient"]
    report = build(old, records=FOLDER / "forgotten.jsonl")
    assert (report.left_out, report.status.records) == (1, 1)
    assert dxgraph.verify(old).ok


def test_an_imported_workspace_opens(tmp_path, export):
    old = shutil.copytree(FOLDER / "imported", tmp_path / "kb")
    assert export(old) == IMPORTED_UNITS
    with dxgraph.KnowledgeBase(old) as kb:
        assert [row.finding_id for row in kb.graph().findings("gout")] == ["HP:0002829"]
        [unit] = kb.why("joint pain", "gout").units
        assert {one.quote for one in unit.evidence} == {"Gout causes joint pain.", ""}


def test_the_snapshot_imports(tmp_path, export):
    dxgraph.import_snapshot(FOLDER / "snapshot", tmp_path / "kb")
    assert export(tmp_path / "kb") == IMPORTED_UNITS
