"""The KGX export, and the options that all exports share."""

import csv
import json

import pytest
from generated_graph import as_workspace, generate

import dxgraph


def kgx(kb, out, **options):
    with dxgraph.KnowledgeBase(kb) as opened:
        opened.export(out, "kgx", **options)
    tables = ((out / name).read_text().splitlines() for name in ("nodes.tsv", "edges.tsv"))
    return [list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)) for lines in tables]


def test_each_relation_points_as_biolink_has_it(tmp_path):
    content = generate(300, seed=6)
    nodes, edges = kgx(as_workspace(content, tmp_path / "kb"), tmp_path / "out")
    expected = {
        "symptom": ("disease", "biolink:has_phenotype", "finding"),
        "cause": ("finding", "biolink:causes", "disease"),
        "risk_factor": ("finding", "biolink:affects_likelihood_of", "disease"),
    }
    by_id = {edge["id"]: edge for edge in edges}
    assert len(by_id) == len(edges)
    for unit in content.units.to_pylist():
        edge, (subject, predicate, target) = by_id.pop(unit["id"]), expected[unit["relation"]]
        assert (edge["subject"], edge["predicate"], edge["object"]) == (
            unit[subject],
            predicate,
            unit[target],
        )
    ancestors = {row["id"]: row["ancestors"] for row in content.concepts.to_pylist()}
    assert {edge["predicate"] for edge in by_id.values()} == {"biolink:subclass_of"}
    assert all(edge["object"] in ancestors[edge["subject"]] for edge in by_id.values())
    assert all(edge["knowledge_level"] and edge["agent_type"] for edge in edges)
    assert [node["id"] for node in nodes] == sorted(ancestors)


def test_text_breaks_no_row_cell_or_list(odd, tmp_path):
    nodes, edges = kgx(odd, tmp_path / "out")
    assert all(None not in (*row, *row.values()) for row in nodes + edges)
    assert {
        len(edge[column].split("|"))
        for edge in edges
        if edge["status"]
        for column in ("supporting_text", "publishers")
    } == {2}
    assert [(node["category"], node["synonym"]) for node in nodes if node["name"] == "gout"] == [
        ("biolink:Disease", "Gout|king's; ail, 痛风")
    ]


@pytest.mark.parametrize("format", ["jsonl", "kgx", "neo4j"])
def test_counts_are_hidden_and_text_is_withheld_in_every_format(format, sample, tmp_path, cli):
    def exported(name, *options):
        out = tmp_path / name
        cli("export", "--kb", sample.kb, "--format", format, "--out", out, *options)
        if format == "jsonl":
            return out.read_text(), {json.loads(line)["records"] for line in out.read_text().splitlines()}
        name, column = ("edges.tsv", "records") if format == "kgx" else ("nodes_Unit.csv", "records:long")
        rows = csv.DictReader(
            (out / name).read_text().splitlines(), delimiter="\t" if format == "kgx" else ","
        )
        return "".join(path.read_text() for path in out.iterdir()), {
            json.loads(row[column] or "null") for row in rows if row.get("status", True)
        }

    text, counts = exported("whole")
    assert ("Symptoms of" in text, counts) == (True, {0, 1, 2})
    text, counts = exported("safe", "--min-count", "2", "--withhold", "Beacon")
    assert ("Symptoms of" in text, "Gout causes" in text, counts) == (False, True, {None, 2})
