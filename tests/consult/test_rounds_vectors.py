"""The vectors of units in a workspace."""

from dataclasses import replace

import numpy as np
import pytest
from scripted_diagnoser import ScriptedDiagnoser
from scripted_server import ScriptedServer
from small_models import ONNX

import dxgraph
from dxgraph.cli.main import main
from dxgraph.kb.vectors import VectorStore
from dxgraph.kb.workspace import Workspace
from dxgraph.models.signature import Signature
from dxgraph.queries.knowledge_base import synced_vector_store


@pytest.fixture(scope="module")
def url():
    with ScriptedServer(ScriptedDiagnoser()) as server:
        yield server.url


@pytest.fixture
def embedded(url):
    """How many texts a new diagnoser embeds, for a workspace or an open graph."""

    def embedded(source):
        if not isinstance(source, dxgraph.Graph):
            with dxgraph.KnowledgeBase(source) as opened:
                return embedded(opened.graph(unconfirmed=True))
        counts = [0]
        diagnoser = dxgraph.Diagnoser(
            source, llm=url, llm_model="m", dense=ONNX, progress=lambda _, done, __: counts.append(done)
        )
        assert diagnoser.diagnose("He has a cough and a fever.").model.chose
        return counts[-1]

    return embedded


def stored(kb):
    return list(Workspace(kb).vectors.glob("*"))


def test_only_what_is_new_is_embedded_and_builds_keep_the_rest(kb, embedded, build, jsonl):
    assert embedded(kb) > 3
    assert embedded(kb) == 0
    build(kb, corpus=jsonl([{"source": "Comet", "title": "Gout", "text": "Gout causes nausea."}]))
    assert dxgraph.verify(kb).ok
    assert embedded(kb) == 1


def test_forget_clears_them_and_an_older_reader_puts_none_back(kb, embedded, small_hpo):
    embedded(kb)
    with dxgraph.KnowledgeBase(kb) as older:
        graph = older.graph(unconfirmed=True)
        dxgraph.forget(kb, sources="Beacon")
        assert not stored(kb)
        assert embedded(graph) and not stored(kb)


def test_an_import_clears_them(kb, embedded, tmp_path):
    with dxgraph.KnowledgeBase(kb) as opened:
        opened.export(tmp_path / "snapshot", "snapshot")
    dxgraph.import_snapshot(tmp_path / "snapshot", tmp_path / "copy")
    assert embedded(tmp_path / "copy") and stored(tmp_path / "copy")
    dxgraph.import_snapshot(tmp_path / "snapshot", tmp_path / "copy")
    assert not stored(tmp_path / "copy")


def test_a_damaged_file_is_made_again(kb, embedded):
    count = embedded(kb)
    [path] = stored(kb)
    data = bytearray(path.read_bytes())
    data[-1000] ^= 1
    for damaged in (data, data[:100], b""):
        path.write_bytes(damaged)
        assert embedded(kb) == count
    assert embedded(kb) == 0


def test_where_nothing_can_be_written_they_stay_in_memory(kb, embedded):
    Workspace(kb).vectors.touch()  # which, unlike a permission, stops root too
    assert embedded(kb) == embedded(kb) > 0


def test_another_encoders_vectors_are_not_used(kb):
    workspace, encoder = Workspace(kb), Signature("one", [1.0, 0.0], [0.0, 1.0])
    store = VectorStore(workspace, workspace.current().generation)
    store.add(encoder, ["a", "b"], np.ones((2, 2), np.float16))
    assert list(store.read(replace(encoder, name="moved"), {"a"})) == ["a"]
    assert not store.read(replace(encoder, passage=[1.0, 1.0]), {"a"})


def test_neo4j_uses_the_workspace_only_if_it_holds_the_same_graph(kb, database, embedded, url):
    database.sync(kb)
    with database.connect() as graph:
        assert embedded(graph) and not stored(kb)
        assert synced_vector_store(kb, replace(graph.version(), fingerprint="older")) is None
        dxgraph.Diagnoser(graph, llm=url, llm_model="m", dense=ONNX, kb=kb)
    assert stored(kb)


def test_the_command_shows_progress_on_standard_error(kb, url, capsys):
    flags = ["--kb", str(kb), "--llm", url, "--llm-model", "m", "--dense", ONNX]
    assert main(["diagnose", "--text", "He has a cough.", *flags]) == 0
    out, err = capsys.readouterr()
    assert "embed units" in err and "embed units" not in out
