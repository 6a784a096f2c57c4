"""Concepts are found by what people type, alike on both stores."""

from contextlib import ExitStack
from dataclasses import replace

import pyarrow as pa
import pytest
from generated_graph import as_workspace, generate

import dxgraph

NAMES = [
    ("Sjögren's syndrome", ["sicca"]),
    ("diabetes, type 2", ["T2DM", "adult diabetes"]),
    ("diabetes, type 1", []),
    ("2型糖尿病", []),
    ("multiple sclerosis", ["MS"]),
    ("mitral stenosis", ["MS", "sicca syndrome"]),
    ("a disease with a very long name indeed", ["lump"]),
    ("C++ (AND) OR NOT: ~disease*", []),
]


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    """The first diseases have the names above, and more findings than a shortlist holds are lumps."""
    content = generate(2000, seed=4)
    rows = content.concepts.to_pylist()
    for row, (name, synonyms) in zip(rows, NAMES, strict=False):
        row |= {"name": name, "synonyms": synonyms}
    for number, row in enumerate(rows[-250:]):
        row["name"] = f"lump {number}"
    content = replace(content, concepts=pa.Table.from_pylist(rows, content.concepts.schema))
    return as_workspace(content, tmp_path_factory.mktemp("named") / "kb")


@pytest.fixture(scope="module", params=["embedded", "neo4j"])
def graph(request, named):
    with ExitStack() as stack:
        if request.param == "embedded":
            yield stack.enter_context(dxgraph.KnowledgeBase(named)).graph()
        else:
            database = request.getfixturevalue("running")
            database.empty()
            database.sync(named)
            yield stack.enter_context(database.connect())


@pytest.mark.parametrize(
    ("text", "number", "edits"),
    [
        ("SJOGREN SYNDROME", 0, 0),
        ("sjögren’s", 0, 0),
        ("sjogrens sindrome", 0, 2),
        ("type 2 diabetes", 1, 0),
        ("diabetis type 1", 2, 1),
        ("t2dm", 1, 0),
        ("糖尿病", 3, 0),
        ("multipel sclerosis", 4, 1),
        ("lump", 6, 0),
        ("C++ (AND) OR NOT: ~disease*", 7, 0),
        ("d:0000002", 2, 0),
        ("OLDD:7", 7, 0),
    ],
)
def test_the_first_hit(text, number, edits, graph):
    [hit] = graph.search(text, limit=1)
    assert (hit.name, hit.edits) == (NAMES[number][0], edits)


@pytest.mark.parametrize("text", ["", " * ", "diabetes type 3", "t1dm", "\\", "x" * 999, "') RETURN 1 //"])
def test_no_hit(text, graph):
    assert graph.search(text) == []


@pytest.mark.parametrize(
    ("text", "number"), [(" sicca ", 0), ("Diabetes, Type 2", 1), ("OLDD:7", 7), ("lump", 6)]
)
def test_a_name_stands_for_its_id(text, number, graph):
    assert graph.findings(text) == graph.findings(f"D:{number:07}") != []


def test_a_comma_separates_unless_it_is_in_a_name(graph):
    def anchors(text):
        return {row.disease for row in graph.neighbourhood(text) if row.hop == 1}

    assert anchors("diabetes, type 1") == {"diabetes, type 1"}
    assert anchors("T2DM, mitral stenosis") == {"diabetes, type 2", "mitral stenosis"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("MS", "several diseases.*multiple sclerosis.*mitral stenosis"),
        ("multipel sclerosis", "closest are: multiple sclerosis"),
        ("lump 3", "no disease known"),
        ("word " * 51, "50 words"),
    ],
)
def test_a_name_is_never_guessed(text, message, graph):
    with pytest.raises(dxgraph.QueryError, match=message):
        graph.findings(text)
