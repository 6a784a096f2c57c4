"""A workspace written in format 1 stays readable, and can be built on and forgotten from."""

import json
import shutil
from pathlib import Path

import pytest
from old_exports import as_exported_now

from dxgraph import KnowledgeBase, forget, list_tombstones

FOLDER = Path(__file__).parent / "format_1"
PAIRS = "MATCH (f:Finding)-[:CAUSED_BY]->(d:Disease) RETURN f.id + ' ' + d.id AS pair ORDER BY pair"


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(FOLDER / "workspace", tmp_path / "kb")


def test_it_opens(old, export):
    with KnowledgeBase(old) as kb:
        status = kb.status()
        assert (status.passages, status.records, status.units, status.unconfirmed) == (4, 1, 2, 3)
        assert [row["pair"] for row in kb.cypher(PAIRS)] == ["HP:0000988 DOID:8622", "HP:0002829 DOID:13189"]
        [unit] = kb.why("joint pain", "gout").units
        assert (unit.id, unit.grade, unit.records) == ("unit:af782c527415b0419147", "source", 1)
        assert {one.quote for one in unit.evidence} == {
            "Gout causes joint pain.",
            "Symptoms of gout include joint pain and fatigue.",
        }
        assert kb.why("joint pain", "measles").code == "denied"
        assert kb.why("cough", "gout").code == "no_passage"
        assert kb.set_aside() == []
    assert export(old) == as_exported_now(FOLDER / "units.jsonl")


def test_building_on_it_equals_a_fresh_build(old, tmp_path, jsonl, build, export):
    text = "Symptoms of influenza include headache."
    added = jsonl([{"id": "c1", "source": "Compass", "title": "Influenza", "text": text}])
    assert build(old, corpus=added).status.generation == 2
    build(
        tmp_path / "fresh",
        corpus=[FOLDER / "corpus.jsonl", added],
        records=FOLDER / "records.jsonl",
        vocab=FOLDER / "diseases.obo",
    )
    assert export(old) == export(tmp_path / "fresh")


@pytest.mark.usefixtures("small_hpo")
def test_forgetting_from_it_equals_a_fresh_build(old, tmp_path, build, export):
    assert list_tombstones(old) == []
    [record] = map(json.loads, (FOLDER / "records.jsonl").read_text().splitlines())
    assert forget(old, records=record["id"]).removed.records == 1
    # A release that knows no tombstones must refuse it.
    assert json.loads((old / "manifest.json").read_text())["format"] >= 2
    build(tmp_path / "fresh", corpus=FOLDER / "corpus.jsonl", vocab=FOLDER / "diseases.obo")
    assert export(old) == export(tmp_path / "fresh")
