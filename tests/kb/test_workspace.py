"""Locks, generations, damage and permissions."""

import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dxgraph import KnowledgeBase, WorkspaceBusyError, WorkspaceError

COUNT = "MATCH (u:Unit) RETURN count(u) AS n"


@pytest.fixture
def addition(jsonl):
    text = "Patients with gout often present with fever."
    return jsonl([{"id": "c1", "source": "Compass", "title": "Gout", "text": text}])


def test_a_second_builder_is_refused_while_readers_go_on(kb, addition, build, cli):
    seen = []

    def intrude(stage, done, total):
        if stage == "read inputs":
            with pytest.raises(WorkspaceBusyError):
                build(kb)
            seen.append(cli("build", "--kb", kb, code=2).stderr)
            seen.append(json.loads(cli("status", "--kb", kb, "--json").stdout)["generation"])

    assert build(kb, corpus=addition, progress=intrude).status.generation == 2
    assert "Another build is running" in seen[0]
    assert seen[1] == 1


def test_a_reader_keeps_its_generation_until_it_closes(kb, sample, addition, build, files):
    with KnowledgeBase(sample.kb) as original:
        units = list(original.units())
    first = files(kb).keys()
    with KnowledgeBase(kb) as reader:
        build(kb, corpus=sample.corpus)
        build(kb, corpus=addition)
        assert build(kb, vocab=sample.vocab).status.units > len(units)
        assert first <= files(kb).keys()
        assert list(reader.units()) == units
        assert reader.cypher(COUNT) == [{"n": len(units)}]
        assert reader.why("fever", "gout").status == "unconfirmed"
    build(kb)
    needed = json.loads((kb / "manifest.json").read_text())["sizes"].keys()
    assert {path.relative_to(kb).as_posix() for path in kb.glob("p*/*/*")} == needed
    assert list(files(kb / "generations")) == ["3.json"]


def test_readers_share_a_graph(kb, cli):
    with KnowledgeBase(kb) as one, KnowledgeBase(kb) as other:
        [row] = one.cypher(COUNT)
        assert other.cypher(COUNT) == [row]
        assert json.loads(cli("query", "--kb", kb, "--cypher", COUNT, "--json").stdout) == row


def test_a_file_system_without_locks_is_reported(kb, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("portalocker.portalocker.LOCKER", refuse)
    with pytest.raises(WorkspaceError, match="cannot be locked"):
        KnowledgeBase(kb)


def test_a_folder_of_other_files_is_left_alone(tmp_path, sample, build):
    (tmp_path / "thesis.txt").touch()
    with pytest.raises(WorkspaceError, match="no workspace"):
        build(tmp_path, corpus=sample.corpus)
    assert list(tmp_path.iterdir()) == [tmp_path / "thesis.txt"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        pytest.param(lambda text: "", "damaged", id="empty"),
        pytest.param(lambda text: text[:200], "damaged", id="cut short"),
        pytest.param(lambda text: "[]", "damaged", id="no object"),
        pytest.param(lambda text: text.replace('"articles"', '"artic1es"'), "damaged", id="count renamed"),
        pytest.param(lambda text: text.replace('"graph":', '"grape":'), "damaged", id="table renamed"),
        pytest.param(lambda text: text.replace('"format": ', '"format": 9'), "Upgrade", id="newer"),
    ],
)
def test_a_manifest_that_cannot_be_trusted_is_refused(edit, message, kb, addition, build, files):
    manifest = kb / "manifest.json"
    manifest.write_text(edit(manifest.read_text()))
    before = files(kb)
    with pytest.raises(WorkspaceError, match=message):
        KnowledgeBase(kb)
    with pytest.raises(WorkspaceError, match=message):
        build(kb, corpus=addition)
    assert files(kb) == before
    shutil.copy(kb / "generations" / "1.json", manifest)
    assert not build(kb).changed


@pytest.mark.parametrize("lost", ["manifest.json", "generations/1.json"])
def test_a_lost_manifest_loses_no_input(lost, kb, sample, build, export):
    (kb / lost).unlink()
    with pytest.raises(WorkspaceError, match="dxgraph build"):
        KnowledgeBase(kb)
    build(kb, records=sample.records)
    assert export(kb) == export(sample.kb)


@pytest.mark.parametrize("table", ["concepts", "statements", "index", "units", "nodes", "graph"])
def test_a_build_makes_damaged_files_again(table, kb, sample, build, export):
    for path in (kb / "public" / table).rglob("*.*"):
        os.truncate(path, path.stat().st_size // 2)
    assert build(kb).changed
    assert export(kb) == export(sample.kb)
    assert not build(kb).changed


@pytest.mark.parametrize("table", ["public/passages", "private/records"])
def test_lost_inputs_stop_a_build(table, kb, build):
    next((kb / table).iterdir()).unlink()
    with pytest.raises(WorkspaceError, match="backup"):
        build(kb)


@pytest.mark.parametrize(
    "damage",
    [
        os.unlink,
        lambda path: os.truncate(path, 8192),
        lambda path: path.write_bytes(bytes(path.stat().st_size)),
    ],
    ids=["missing", "cut short", "zeroed"],
)
def test_a_reader_makes_a_damaged_graph_anew(damage, kb):
    for path in (kb / "public" / "graph").iterdir():
        damage(path)
    with KnowledgeBase(kb) as opened:
        assert opened.cypher(COUNT) == [{"n": opened.status().units}]


def test_a_copy_without_the_private_folder_can_be_read(kb, sample, export):
    with KnowledgeBase(kb) as opened:
        assert opened.why("cough", "gout").code == "no_passage"
    shutil.rmtree(kb / "private")
    assert export(kb) == export(sample.kb)
    with KnowledgeBase(kb) as opened:
        assert opened.why("joint pain", "gout").status == "validated"
        assert "private folder" in opened.why("cough", "gout").reason


@pytest.fixture
def obeying_permissions():
    """What to put before a command, so that file permissions bind it even as root."""
    if os.geteuid():
        return []
    prefix = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"]
    if not shutil.which("setpriv") or subprocess.run([*prefix, "true"]).returncode:
        pytest.skip("root cannot give up its rights here")
    return prefix


def test_a_read_only_workspace_can_be_read(kb, tmp_path, addition, cli, obeying_permissions):
    def run(*arguments, code=0):
        return cli(*arguments, "--kb", kb, code=code, prefix=obeying_permissions)

    subprocess.run(["chmod", "-R", "a-w", kb], check=True)
    units = json.loads(run("status", "--json").stdout)["units"]
    assert json.loads(run("query", "--cypher", COUNT, "--json").stdout) == {"n": units}
    assert json.loads(run("export", "--out", tmp_path / "out", "--json").stdout)["units"] == units
    assert "Permission denied" in run("build", "--corpus", addition, code=2).stderr
    assert "no passage explains" in run("why", "cough", "gout").stdout
    (kb / "private").chmod(0)
    assert json.loads(run("why", "cough", "gout", "--json").stdout)["status"] == "unknown"


def test_the_private_folder_may_be_on_another_file_system(
    kb, sample, tmp_path, addition, build, export, monkeypatch
):
    expected = shutil.copytree(kb, tmp_path / "expected")
    build(expected, corpus=addition)
    real = os.replace

    def within_one_area(source, target):
        if ("private" in Path(source).parts[-4:]) != ("private" in Path(target).parts[-4:]):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        real(source, target)

    monkeypatch.setattr(os, "replace", within_one_area)
    build(kb, corpus=addition)
    assert export(kb) == export(expected)


def test_ray_given_as_none_is_no_ray(kb, addition, build, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    assert build(kb, corpus=addition, ray=None).changed
