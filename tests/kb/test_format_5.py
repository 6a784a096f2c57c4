"""A workspace of format 5 and a snapshot of format 3 stay readable."""

import shutil
from pathlib import Path

import pytest

import dxgraph

FOLDER = Path(__file__).parent / "format_5"
UNITS, TRIPLES = (FOLDER / "units.jsonl").read_bytes(), (FOLDER / "triples.jsonl").read_bytes()


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(FOLDER / "built", tmp_path / "kb")


def test_both_open_whole(old, export, tmp_path):
    dxgraph.import_snapshot(FOLDER / "snapshot", tmp_path / "imported")
    for folder in (old, tmp_path / "imported"):
        with dxgraph.KnowledgeBase(folder) as kb:
            kb.export(tmp_path / "triples.jsonl", "triples", unconfirmed=True)
        assert export(folder) == UNITS
        assert (tmp_path / "triples.jsonl").read_bytes() == TRIPLES
    assert "哄睡室" in TRIPLES.decode()


def test_a_build_on_it_keeps_its_tables_and_lessons(old, build):
    build(old)
    with dxgraph.KnowledgeBase(old) as kb:
        assert "夜啼" in [one.disease for one in kb.graph().seen_by("哄睡室")]
    [chosen] = dxgraph.Guide(old).guide("I need my parking ticket stamped.").departments
    assert chosen.name == "Front Office"
    assert dxgraph.Interviewer(old).start(present="hiccups").hypotheses[0].name == "Varn disease"
    assert dxgraph.verify(old).ok
