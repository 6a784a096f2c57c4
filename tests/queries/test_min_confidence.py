"""A minimum confidence in exports and commands. `test_modules.py` has the query modules' rows."""

import json
from typing import get_args

import pytest
from generated_graph import as_workspace, generate

import dxgraph
from dxgraph.schema.sharing import ExportFormat


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return as_workspace(generate(200, seed=4, unconfirmed=0.3), tmp_path_factory.mktemp("confidence") / "kb")


@pytest.fixture(scope="module")
def opened(folder):
    with dxgraph.KnowledgeBase(folder) as kb:
        yield kb


@pytest.fixture(scope="module")
def least(opened):
    """Some unit has exactly this."""
    return sorted(unit.confidence for unit in opened.units())[70]


@pytest.mark.parametrize("unconfirmed", [False, True])
def test_units_at_or_above_it_are_kept(opened, least, unconfirmed):
    kept = [unit for unit in opened.units(unconfirmed=unconfirmed) if unit.confidence >= least]
    assert list(opened.units(unconfirmed=unconfirmed, min_confidence=least)) == kept


def test_triples_rest_only_on_those_units(tabled, tmp_path):
    with dxgraph.KnowledgeBase(tabled) as kb:
        least = max(unit.confidence for unit in kb.units())
        every, kept = (kb.export(tmp_path / "out", "triples", min_confidence=one) for one in (0, least))
    rows = [json.loads(line) for line in (tmp_path / "out").read_text().splitlines()]
    assert 0 < kept == len(rows) < every
    assert {row["confidence"] for row in rows} == {least}


@pytest.mark.parametrize("format", [one for one in get_args(ExportFormat) if one != "triples"])
def test_each_format_has_only_those_units(opened, least, format, tmp_path):
    kept = {unit.id for unit in opened.units(min_confidence=least)}
    assert opened.export(tmp_path / "out", format, min_confidence=least) == len(kept)
    if format != "snapshot":
        text = "".join(path.read_text() for path in tmp_path.rglob("*") if path.is_file())
        assert {unit.id for unit in opened.units() if unit.id in text} == kept
    assert opened.export(tmp_path / "none", format, min_confidence=1) == 0


@pytest.mark.parametrize("least", [0.7, 1.0])
def test_a_filtered_snapshot_says_so_and_imports(opened, least, tmp_path):
    snapshot = tmp_path / "v1"
    opened.export(
        snapshot, "snapshot", min_confidence=least, withhold=next(opened.units()).evidence[0].source
    )
    assert f"filtered: units with a confidence below {least} " in (snapshot / "README.md").read_text()
    assert dxgraph.verify(snapshot).ok
    dxgraph.import_snapshot(snapshot, tmp_path / "kb")
    assert dxgraph.verify(tmp_path / "kb").ok
    with dxgraph.KnowledgeBase(tmp_path / "kb") as kb:
        assert [unit.id for unit in kb.units()] == [unit.id for unit in opened.units(min_confidence=least)]
    opened.export(snapshot, "snapshot")
    assert "filtered" not in (snapshot / "README.md").read_text()


def test_queries_give_no_rows_where_no_unit_is_left(opened):
    unit, *_, other = opened.units()
    graph = opened.graph(min_confidence=1)
    assert graph.search(unit.finding.name) == []
    assert graph.findings(unit.disease.id) == graph.neighbourhood(unit.disease.id) == []
    assert graph.rank(unit.finding.id) == graph.compare(unit.disease.id, other.disease.id) == []
    assert graph.source(unit.evidence[0].source) == graph.contradicted() == []


@pytest.mark.parametrize("least", [-0.1, 1.01, 80, float("nan"), float("inf")])
def test_it_lies_between_0_and_1(opened, least, tmp_path):
    for call in (
        opened.units,
        opened.graph,
        lambda **given: opened.export(tmp_path / "out", "jsonl", **given),
        lambda **given: dxgraph.connect("", **given),
    ):
        with pytest.raises(dxgraph.InputError, match="between 0 and 1"):
            call(min_confidence=least)
    assert not list(tmp_path.iterdir())


def test_it_cannot_apply_to_cypher(opened, folder, cli):
    with pytest.raises(dxgraph.QueryError, match="cannot apply"):
        opened.graph(min_confidence=0.5).cypher("RETURN 1")
    result = cli("query", "--kb", folder, "--cypher", "RETURN 1", "--min-confidence", "0.5", code=2)
    assert "--min-confidence cannot apply to --cypher" in result.stderr


def test_the_commands_take_it(opened, folder, least, cli, tmp_path):
    kept = list(opened.units(min_confidence=least))
    disease = min(opened.units(), key=lambda unit: unit.confidence).disease
    common = ("--kb", folder, "--json", "--min-confidence")
    rows = cli("query", "findings", f"disease={disease.id}", *common, str(least)).stdout.splitlines()
    assert {json.loads(row)["unit"] for row in rows} == {unit.id for unit in kept if unit.disease == disease}
    export = ("export", "--out", tmp_path / "units.jsonl", *common)
    assert json.loads(cli(*export, str(least)).stdout)["units"] == len(kept)
    assert "between 0 and 1" in cli(*export, "nan", code=2).stderr
