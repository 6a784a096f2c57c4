"""A user's mistake exits 2 with its cause, and no traceback."""

import os

import pytest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "COMMAND"),
        ("build --kb {new}", "nothing to build"),
        ("build --kb {new} --corpus {new}.jsonl", "does not exist"),
        ("build --kb {new} --vocab {corpus}", ".obo"),
        ("build --kb {new} --corpus {corpus} --workers 0", "1 or more"),
        ("build --kb {corpus} --corpus {records}", "is a file"),
        ("build --kb {corpus}/kb --corpus {records}", "Not a directory"),
        ("build --kb {new}{byte} --corpus {corpus}", "not UTF-8"),
        ("status --kb {new}", "dxgraph build"),
        ("status --kb {corpus}", "no finished build"),
        ("why {byte} gout --kb {kb}", "UTF-8"),
        ("extract {new}.jsonl", "does not exist"),
        ("query --kb {kb} --cypher RETURN'{byte}'", "UTF-8"),
        ("query --kb {kb} --cypher MATCH(", "Correct the query"),
        ("export --kb {kb} --format xml --out {new}", "jsonl"),
        ("export --kb {kb} --out {kb}", "not a regular file"),
        ("forget --kb {new} --source Atlas", "no finished build"),
        ("forget --kb {new} --list", "no finished build"),
        ("forget --kb {kb} --source Atlass", "Close names: 'Atlas'"),
        ("forget --kb {kb} --patients-from {new}", "does not exist"),
        ("forget --kb {kb} --list --source Atlas", "every tombstone"),
        ("demo --kb {kb}", "new folder"),
    ],
)
def test_mistake(arguments, message, sample, tmp_path, cli):
    names = vars(sample) | {"new": tmp_path / "new", "byte": os.fsdecode(b"\xff")}
    result = cli(*(word.format(**names) for word in arguments.split()), code=2)
    assert message in result.stderr
    assert result.stdout == ""
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("manifest", "message"), [(b"\xff{", "damaged"), (b'{"format": 9}', "Upgrade")])
@pytest.mark.parametrize("command", ["status", "build"])
def test_a_manifest_that_cannot_be_read(command, manifest, message, kb, cli):
    (kb / "manifest.json").write_bytes(manifest)
    assert message in cli(command, "--kb", kb, code=2).stderr


def test_a_damaged_table(kb, cli):
    for path in (kb / "public" / "units").iterdir():
        path.write_bytes(b"PAR1")
    assert "dxgraph build" in cli("why", "fever", "gout", "--kb", kb, code=2).stderr
