"""Cypher only reads the graph, for a limited time, and gives plain values."""

import time

import pytest

from dxgraph import KnowledgeBase, QueryError


@pytest.fixture(scope="module")
def opened(sample):
    with KnowledgeBase(sample.kb) as kb:
        yield kb


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Disease {id: 'x'})",
        "MATCH (d:Disease) set d.name = 'x'",
        "MATCH (d:Disease) DETACH DELETE d",
        "MERGE (:Disease {id: 'x'})",
        "DROP TABLE CITES",
        "RETURN 1; RETURN 2",
        "COPY (RETURN 1) TO 'FOLDER/out.csv'",
        "EXPORT DATABASE 'FOLDER/out'",
        "ATTACH 'FOLDER/other' AS other (dbtype lbug)",
        "LOAD FROM 'FOLDER/in.csv' RETURN *",
        "WITH 1 AS one LOAD/**/FROM 'FOLDER/in.csv' RETURN *",
        "WITH 1 AS `as` WITH * WHERE 1 = as LOAD FROM 'FOLDER/in.csv' RETURN *",
        "WITH 1 AS one /* **/ ' */ LOAD FROM \"FOLDER/in.csv\" RETURN * // '",
        "WITH 1 AS one CALL read_csv_serial('FOLDER/in.csv') RETURN *",
        "CALL timeout=0",
    ],
)
def test_a_query_neither_writes_nor_reaches_files(query, opened, tmp_path):
    (tmp_path / "in.csv").write_text("1,secret\n")
    with pytest.raises(QueryError) as error:
        opened.cypher(query.replace("FOLDER", str(tmp_path)))
    assert "secret" not in str(error.value)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("'DELETE; // it\\'s $5'", "DELETE; // it's $5"),
        ("/* SET; */ 1 // LOAD\n", 1),
        ("{`set`: 1}", {"set": 1}),
        ("sum(2)", 2),
        ("0.0 / 0.0", None),
        ("map([date('2020-01-02')], [1])", {"2020-01-02": 1}),
    ],
)
def test_values_are_plain(expression, value, opened):
    [row] = opened.cypher(f"RETURN {expression} AS value;")
    assert repr(row["value"]) == repr(value)


def test_parameters_are_values(opened):
    given = {"text": "it's \\ 🦶", "list": "[1, 2]", "ids": ["a", "b"], "n": 3}
    assert opened.cypher("RETURN $text AS text, $list AS list, $ids AS ids, $n AS n", given) == [given]


@pytest.mark.parametrize("value", [[1, "a"], 10**400])
def test_a_parameter_that_has_no_type_is_named(value, opened):
    with pytest.raises(QueryError):
        opened.cypher("RETURN $x AS x", {"x": value})


def test_a_node_is_its_properties(opened):
    [row] = opened.cypher("MATCH (n {id: $id}) RETURN n", {"id": "HP:0001945"})
    assert row["n"].keys() == {"id", "name", "synonyms", "aliases"}


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("", "does not start"),
        ("MATCH (f:Findin) RETURN f", "Findin"),
        ("MATCH (f:Finding {name: $name}) RETURN f", r"\$name has no value"),
        ("RETURN 1 AS a, 2 AS a", "Two columns are named a"),
        ("RETURN Interrupted", "Interrupted is not in scope"),
    ],
)
def test_mistakes_are_named(query, message, opened):
    with pytest.raises(QueryError, match=message):
        opened.cypher(query)


def test_a_query_has_a_time_limit(opened):
    started = time.monotonic()
    with pytest.raises(QueryError, match=r"more than 0\.2 s"):
        opened.cypher(
            "UNWIND range(1, 50000) AS a UNWIND range(1, 50000) AS b RETURN sum(a % b)", timeout=0.2
        )
    assert time.monotonic() - started < 10
    assert opened.cypher("RETURN 1 AS one", timeout=float("inf")) == [{"one": 1}]


@pytest.mark.parametrize("seconds", [0, -1, float("nan")])
def test_a_time_limit_is_above_zero(seconds, opened):
    with pytest.raises(QueryError, match="above 0"):
        opened.cypher("RETURN 1", timeout=seconds)
