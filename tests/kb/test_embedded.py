"""The embedded graph holds exactly the rows it was given. LadybugDB's faults here are silent."""

import random
from contextlib import closing

import pyarrow as pa
import pytest

from dxgraph.kb.embedded import EmbeddedGraph, write_graph
from dxgraph.kb.projection import GraphTables
from dxgraph.schema.graph import EDGE_PROPERTIES, NODE_PROPERTIES

SIZE = 5000  # the engine works in vectors of 2,048
CITES = ("CITES", "Unit", "Passage")
STRINGS = [None, "", "NULL", "a\0b", "it's\\", "[a, b]", "🦶" * 20, "one\r\ntwo"]
SHAPES = {
    "whole": lambda table: table,
    "sliced": lambda table: pa.concat_tables([table, table]).combine_chunks().slice(SIZE),
    "chunked": lambda table: pa.concat_tables([table[:7], table[7:2100], table[2100:]]),
    "with empty chunks": lambda table: pa.concat_tables([table[:0], table[:7], table[7:7], table[7:]]),
    "filtered": lambda table: pa.concat_tables([table, table]).filter([False] * SIZE + [True] * SIZE),
}


def rows_of(schema, chance, keys):
    values = {
        pa.string(): STRINGS,
        pa.bool_(): [None, True],
        pa.int64(): [None, 0, 2**40],
        pa.float64(): [None, 0.0, 0.649],
        pa.list_(pa.string()): [None, [], [""], ["a,b", "['c']"]],
    }
    return [
        {field.name: chance.choice(values[field.type]) for field in schema} | keys(f"{number:04}")
        for number in range(SIZE)
    ]


@pytest.fixture(scope="module", params=SHAPES)
def loaded(request, tmp_path_factory):
    chance, shape = random.Random(0), SHAPES[request.param]
    nodes = {label: rows_of(NODE_PROPERTIES[label], chance, lambda id: {"id": id}) for label in CITES[1:]}
    edges = rows_of(EDGE_PROPERTIES[CITES], chance, lambda id: {"from": id, "to": id[::-1][:3].zfill(4)})
    tables = GraphTables(
        {label: shape(pa.Table.from_pylist(rows, NODE_PROPERTIES[label])) for label, rows in nodes.items()},
        {CITES: shape(pa.Table.from_pylist(edges, EDGE_PROPERTIES[CITES]))},
    )
    path = tmp_path_factory.mktemp("graph") / "graph.lbug"
    write_graph(tables, path)
    with closing(EmbeddedGraph(path)) as graph:
        yield lambda query: graph.query(query, {}, 60), nodes, edges


def columns(variable, names):
    return ", ".join(f"{variable}.`{name}` AS `{name}`" for name in names)


def test_nodes_come_back_as_given(loaded):
    query, nodes, _ = loaded
    for label, rows in nodes.items():
        assert query(f"MATCH (n:{label}) RETURN {columns('n', rows[0])} ORDER BY n.id") == rows


def test_edges_come_back_as_given(loaded):
    query, _, edges = loaded
    returned = f"u.id AS `from`, p.id AS `to`, {columns('c', list(edges[0])[2:])}"
    assert query(f"MATCH (u:Unit)-[c:CITES]->(p:Passage) RETURN {returned} ORDER BY u.id") == edges


def test_a_match_after_a_limit_finds_the_right_rows(loaded):
    query, _, edges = loaded
    rows = query(
        "MATCH (u:Unit) WITH u ORDER BY u.id DESC LIMIT 40 MATCH (u)-[c:CITES]->(p:Passage) "
        "WHERE c.start = 0 RETURN u.id AS `from`, p.id AS `to` ORDER BY `from`"
    )
    assert rows == [{"from": edge["from"], "to": edge["to"]} for edge in edges[-40:] if edge["start"] == 0]
