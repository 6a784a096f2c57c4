"""Every quote is an exact slice of its source."""

import json

import pytest

from dxgraph import KnowledgeBase

ODD = [
    "Sjögren’s café, 痛风",
    "🦶🏽 𝔤 toe",
    "one\r\ntwo",
    'it\'s "so"',
    "C:\\new\\",
    "a\0b",
    "e\u0301\u2028\x85x",
]


@pytest.fixture(scope="module", params=ODD, ids=ascii)
def built(request, tmp_path_factory, jsonl, build):
    odd = request.param
    texts = {
        "a": f"Seen {odd} here.\r\n\r\nGout causes joint pain ({odd}). Gout causes fever.",
        "b": f"{odd} {odd}.\n\nSymptoms of gout include fever, fatigue and joint pain.\n\n{odd}",
    }
    rows = [{"id": id, "source": id, "title": "Gout", "text": text} for id, text in texts.items()]
    folder = tmp_path_factory.mktemp("quotes")
    build(folder, corpus=jsonl(rows))
    return folder, texts


def test_exported_quotes_are_slices(built, export):
    folder, texts = built
    units = [json.loads(line) for line in export(folder).decode().splitlines()]
    evidence = [one for unit in units for one in unit["evidence"]]
    assert {one["ref"] for one in evidence} == texts.keys()
    for one in evidence:
        assert one["quote"] == texts[one["ref"]][one["start"] : one["end"]] != ""


def test_quotes_in_the_graph_are_slices(built):
    folder, texts = built
    with KnowledgeBase(folder) as kb:
        rows = kb.cypher("MATCH (:Unit)-[c:CITES]->(p:Passage) RETURN c, p", unconfirmed=True)
    assert {row["p"]["ref"]: row["p"]["text"] for row in rows} == texts
    for cites, passage in (row.values() for row in rows):
        assert cites["quote"] == passage["text"][cites["start"] : cites["end"]]
