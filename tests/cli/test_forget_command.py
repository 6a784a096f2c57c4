"""The forget command's output and exit codes."""

import json

from dxgraph import KnowledgeBase


def test_forget_list_and_lift(kb, sample, tmp_path, cli):
    ids = tmp_path / "ids.txt"
    ids.write_text("p2\nnobody\n")
    result = cli("forget", "--kb", kb, "--record", "r1", "--patients-from", ids, "--json")
    report = json.loads(result.stdout)
    assert report["removed"] == {"passages": 0, "records": 2, "set_aside": 0, "facts": 0, "lessons": 0}
    assert (report["changed"], report["forgotten"], report["status"]["records"]) == (True, 2, 1)
    assert report["unmatched"] == [{"kind": "patient", "name": "nobody"}]
    assert "matched nothing: 1" in result.stderr
    assert "nobody" not in result.stderr

    listed = cli("forget", "--kb", kb, "--list", "--json").stdout.splitlines()
    assert [json.loads(line)["kind"] for line in listed] == ["patient", "record"]

    built = cli("build", "--kb", kb, "--records", sample.records, "--json")
    assert json.loads(built.stdout)["left_out"] == 2
    assert "Forgotten rows left out: 2" in built.stderr

    assert "lifted: 1" in cli("forget", "--kb", kb, "--lift", "--patient", "p2").stdout


def test_it_says_what_it_cannot_reach(kb, cli):
    with KnowledgeBase(kb):
        result = cli("forget", "--kb", kb, "--source", "Atlas", "--workers", "1")
    assert "still on disk" in result.stderr
    for place in ("generation 1", "earlier snapshots", "dxgraph sync", "transaction logs"):
        assert place in result.stdout
