"""Connecting to Neo4j, and reading the synced graph with ad hoc Cypher, pasted modules and py2neo."""

import re
import socket
import threading
import time
from pathlib import Path

import pytest
from generated_graph import as_workspace, generate
from generated_links import with_tables
from neo4j_server import free_port
from query_latency import scans

import dxgraph
from dxgraph.queries.runners import MODULES

DOCS = Path(__file__).parents[3] / "docs"
SECRET = "s3cret-in-the-open"


@pytest.fixture
def synced(database, kb, sample, build):
    build(kb, vocab=sample.vocab)
    database.sync(kb)
    return database


def one_line_without_the_password(result):
    assert SECRET not in result.stdout + result.stderr
    [line] = result.stderr.splitlines()
    return line


def test_a_wrong_or_missing_password(database, sample, cli):
    def sync(**env):
        return cli("sync", "--kb", sample.kb, "--neo4j", database.uri, env=env, code=2)

    assert "refused the password of neo4j" in one_line_without_the_password(sync(NEO4J_PASSWORD=SECRET))
    assert "no database other" in sync(**database.env, NEO4J_DATABASE="other").stderr
    assert "needs a password" in one_line_without_the_password(sync(NEO4J_PASSWORD=""))


@pytest.mark.parametrize(
    ("uri", "message"),
    [
        ("bolt://127.0.0.1:{port}", "does not answer"),
        ("neo4j://127.0.0.1:{port}", "does not answer"),
        ("bolt://neo4j:{secret}@127.0.0.1:{port}", "NEO4J_PASSWORD"),
        ("bolt://127.0.0.1:{port}?password={secret}", "not a Neo4j address"),
        ("bolt://127.0.0.1:{secret}", "not a Neo4j address"),
        ("http://127.0.0.1:{port}", "bolt://"),
        ("", "bolt://"),
    ],
)
def test_a_wrong_address(uri, message, sample, cli):
    address = uri.format(port=free_port(), secret=SECRET)
    result = cli("sync", "--kb", sample.kb, "--neo4j", address, env={"NEO4J_PASSWORD": SECRET}, code=2)
    assert message in one_line_without_the_password(result)


@pytest.mark.parametrize("answer", [b"HTTP/1.1 400 Bad Request\r\n\r\n", b"SSH-2.0\r\n", b""])
def test_a_port_that_speaks_something_else(answer):
    with socket.create_server(("127.0.0.1", 0)) as server:

        def serve():
            with server.accept()[0] as connection:
                connection.recv(100)
                connection.sendall(answer)

        threading.Thread(target=serve, daemon=True).start()
        with pytest.raises(dxgraph.StoreError, match="Bolt port"):
            dxgraph.connect(f"bolt://127.0.0.1:{server.getsockname()[1]}", auth=("neo4j", SECRET))


def test_ad_hoc_cypher_only_reads(synced):
    before = synced.dump()
    with synced.connect() as graph:
        for query in [
            "MATCH (d:Disease) DETACH DELETE d",
            "CALL { CREATE (:Note) }",
            "WITH 1 AS one INSERT (:Note)",
            "WITH 1 AS one LOAD CSV FROM 'file:///none.csv' AS row RETURN row",
            "WITH 1 AS one \\u004cOAD CSV FROM 'file:///none.csv' AS row RETURN row",
            "CALL dbms.listConfig()",
            "SHOW USERS",
        ]:
            with pytest.raises(dxgraph.QueryError, match=r"not allowed|escape|does not start"):
                graph.cypher(query)
    assert synced.dump() == before


def test_ad_hoc_cypher_gives_the_same_values_on_both_stores(synced, kb):
    query = (
        "MATCH path = (f:Finding)-[e:CAUSED_BY]->(d:Disease {name: $name}) "
        "RETURN f, e, path, collect(d.id) AS ids, 0.0 / 0.0 AS nothing ORDER BY f.id"
    )
    with synced.connect() as graph, dxgraph.KnowledgeBase(kb) as opened:
        assert graph.cypher(query, {"name": "pneumonia"}) == opened.cypher(query, {"name": "pneumonia"}) != []
        search = "CALL db.index.fulltext.queryNodes('dx_concept_names', 'Pyrexia') YIELD node "
        assert graph.cypher(search + "RETURN node.name AS n") == [{"n": "fever"}]
        assert "NodeByLabelScan" in graph.cypher("EXPLAIN MATCH (d:Disease) RETURN d")[0]["explain result"]
        with pytest.raises(dxgraph.QueryError, match="64 bits"):
            graph.cypher("RETURN $n", {"n": 10**30})
        with pytest.raises(dxgraph.QueryError, match="Invalid input"):
            graph.cypher("MATCH (")


def test_ad_hoc_cypher_has_a_time_limit(synced):
    started = time.monotonic()
    with synced.connect(timeout=0.5) as graph, pytest.raises(dxgraph.QueryError, match=r"more than 0\.5 s"):
        graph.cypher("UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a % b)")
    assert time.monotonic() - started < 30


def test_each_module_runs_as_pasted_with_the_parameters_in_its_heading(database, tabled):
    database.sync(tabled)
    for path in MODULES.glob("*.cypher"):
        text = path.read_text()
        [(parameters,)] = database.run("RETURN " + re.search(r"// :param (.*)", text)[1])
        assert bool(database.run(text, **parameters)) == (path.stem != "contradicted"), path.name


def test_only_the_list_of_sources_needs_a_scan(database, tmp_path):
    database.sync(as_workspace(with_tables(generate(3000), 500, 0), tmp_path / "kb"))
    database.run("CALL db.prepareForReplanning()")
    assert {name: found for name, found in scans(database.server).items() if found} == {
        "source_names": ["NodeIndexScan"]
    }


def test_the_documented_py2neo_example_reads_the_graph(synced, monkeypatch, capsys):
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / "neo4j.md").read_text(), re.DOTALL)
    [example] = [block for block in blocks if "py2neo" in block]
    monkeypatch.setenv("NEO4J_PASSWORD", synced.server.password)
    names = {}
    exec(example.replace("bolt://localhost:7687", synced.uri), names)
    names["graph"].service.connector.close()
    assert sorted(capsys.readouterr().out.splitlines()) == ["True 4", "cough source", "fever source"]
