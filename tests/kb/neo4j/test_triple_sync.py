"""Tables' links and departments in Neo4j: they come, change and go with a sync."""

from dataclasses import replace

import pytest
from generated_graph import as_workspace, generate
from generated_links import with_tables

import dxgraph
from dxgraph.kb.content import of_units
from dxgraph.queries.graph import triple_tables


def test_links_come_change_and_go(database, tmp_path):
    units = generate(150, 1, unconfirmed=0.3)
    first, second = (with_tables(units, 80, seed) for seed in (1, 2))
    for content in (units, first, second, of_units(second, second.units[:0]), units):
        kb = as_workspace(content, tmp_path / "kb")
        assert database.sync(kb, unconfirmed=True).graph.imported_links == len(content.table_links)
        assert database.holds(kb, unconfirmed=True)


def test_only_what_differs_is_written(database, tmp_path):
    content = with_tables(generate(150, 1), 80, 1)
    database.sync(as_workspace(content, tmp_path / "kb"))
    pairs = {(unit["finding"], unit["disease"], unit["relation"]) for unit in content.units.to_pylist()}
    agreeing = [
        (row["finding"], row["disease"], "symptom") in pairs for row in content.table_links.to_pylist()
    ]
    fewer = content.table_links.filter([number != agreeing.index(True) for number in range(len(agreeing))])
    report = database.sync(as_workspace(replace(content, table_links=fewer), tmp_path / "kb"))
    assert (report.created, report.updated, report.removed) == (0, 3, 0)  # the edge and its two ends


def test_both_stores_give_the_same_triples_and_names(database, tabled):
    database.sync(tabled, unconfirmed=True)
    with dxgraph.KnowledgeBase(tabled) as kb:
        for unconfirmed in (False, True):
            own = kb.graph(unconfirmed=unconfirmed)
            with database.connect(unconfirmed=unconfirmed) as graph:
                assert triple_tables(graph) == triple_tables(own)
                assert graph.search("夜哭") == own.search("夜哭") != []
                assert graph.departments_of("小儿夜哭") == own.departments_of("小儿夜哭") != []
                assert graph.seen_by("儿科") == own.seen_by("儿科") != []


def test_a_withheld_table_stays_out_until_asked_for(database, tabled):
    database.sync(tabled)
    for options in ({"withhold": ["site.csv", "Compass"]}, {}):
        database.sync(tabled, **options)
        assert not any(text in str(database.dump()) for text in ("夜啼", "referred to"))
    database.sync(tabled, withhold=[])
    assert database.holds(tabled)


def test_a_database_from_before_tables_answers_and_is_upgraded(database, tmp_path):
    content = generate(150, 1)
    kb = as_workspace(content, tmp_path / "kb")
    database.sync(kb)
    database.run("MATCH (n:Finding|Disease) REMOVE n.dx_imported SET n.dx_hash = n.dx_hash / 2")
    database.run("MATCH (:Finding)-[e]->(:Disease) REMOVE e.unit SET e.dx_hash = e.dx_hash / 2")
    database.run("MATCH (s:DxGraph) REMOVE s.imported_links")
    [unit] = content.units[:1].to_pylist()
    with dxgraph.KnowledgeBase(kb) as opened, database.connect() as graph:
        own = opened.graph()
        assert graph.version().imported_links == 0
        assert triple_tables(graph) == triple_tables(own)
        for name, end in (("search", "finding"), ("rank", "finding"), ("findings", "disease")):
            assert getattr(graph, name)(unit[end]) == getattr(own, name)(unit[end]) != []
        with pytest.raises(dxgraph.QueryError, match="no department"):
            graph.seen_by("ward 1")
    database.sync(as_workspace(with_tables(content, 80, 1), kb))
    assert database.holds(kb)
    assert not database.sync(kb).changed
