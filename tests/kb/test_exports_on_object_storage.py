import pytest

import dxgraph
from dxgraph.cli.main import main


@pytest.fixture
def opened(sample):
    with dxgraph.KnowledgeBase(sample.kb) as kb:
        yield kb


@pytest.mark.parametrize("format", ["jsonl", "snapshot", "neo4j", "kgx", "triples"])
def test_an_export_has_the_bytes_of_a_local_one_and_replaces_an_earlier_one(opened, bucket, tmp_path, format):
    opened.export(f"{bucket}/out", format, unconfirmed=True)
    assert opened.export(f"{bucket}/out", format) == opened.export((tmp_path / "out").as_uri(), format)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert bucket.contents() == {path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize(
    ("existing", "out", "format", "cause"),
    [
        ("v1/README.md", "v1", "snapshot", "holds other files"),
        ("v1/old/nodes.tsv", "v1", "kgx", "holds other files"),
        ("notes.csv", "", "kgx", "holds other files"),
        ("v1", "v1", "kgx", "is a file"),
        ("v1/a.txt", "v1", "jsonl", "is a folder"),
        ("a.txt", "v1/", "jsonl", "is a folder"),
        ("v1/units.parquet", "v1/manifest.json", "jsonl", "is part of a snapshot"),
    ],
)
def test_an_export_replaces_nothing_else(opened, bucket, existing, out, format, cause):
    bucket.put(existing, b"mine")
    with pytest.raises(dxgraph.InputError, match=cause):
        opened.export(f"{bucket}/{out}", format)
    assert bucket.contents() == {existing: b"mine"}


@pytest.mark.parametrize("format", ["jsonl", "kgx"])
def test_an_export_makes_no_bucket(opened, bucket, format):
    with pytest.raises(dxgraph.InputError, match="is in a bucket that does not exist"):
        opened.export("s3://no-such-bucket/out", format)


def test_a_snapshot_that_was_cut_off_is_refused_until_it_is_exported_again(opened, bucket, tmp_path):
    uri = f"{bucket}/v1/"
    with pytest.raises(dxgraph.InputError, match=f"^{uri} does not exist"):
        dxgraph.import_snapshot(uri, tmp_path / "kb")
    opened.export(uri, "snapshot")
    bucket.delete("v1/manifest.json")
    with pytest.raises(dxgraph.InputError, match=f"The snapshot {uri} is damaged: manifest.json is missing"):
        dxgraph.import_snapshot(uri, tmp_path / "kb")
    opened.export(uri, "snapshot")
    assert dxgraph.import_snapshot(uri, tmp_path / "kb").units == opened.status().units


@pytest.mark.parametrize(
    "words",
    [["status", "--kb"], ["build", "--corpus", ".", "--kb"], ["import", "v1", "--kb"], ["verify", "--kb"]],
    ids=lambda words: words[0],
)
def test_a_workspace_cannot_be_a_uri(bucket, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main([*words, f"{bucket}/kb"]) == 2
    assert "folder on a file system" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
