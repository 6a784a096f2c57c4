"""The real `neo4j-admin database import` makes of the export what a sync makes."""

import shutil
from contextlib import closing

from model_units import LISTS, build_with_models
from neo4j_database import Database
from table_workspace import write_tables

import dxgraph


def test_it_loads_the_same_graph_as_a_sync(database, new_server, odd, sample, build, tmp_path):
    kb = shutil.copytree(odd, tmp_path / "kb")
    tables = write_tables(tmp_path / "tables")
    build_with_models(build, kb, corpus=sample.corpus, records=sample.records, triples=tables)
    options = {"unconfirmed": True, "min_count": 2, "withhold": "atlas"}
    with dxgraph.KnowledgeBase(kb) as opened:
        opened.export(tmp_path / "csv", "neo4j", **options)
    server = new_server()
    server.admin("database", "import", "full", "neo4j", "@import.args", folder=tmp_path / "csv")
    server.start()
    database.sync(kb, **options)
    with closing(Database(server)) as loaded:
        for statement in (tmp_path / "csv" / "indexes.cypher").read_text().splitlines():
            loaded.run(statement)
        assert loaded.dump() == database.dump()
        models = (
            "MATCH (u:Unit) WHERE u.models IS NOT NULL RETURN DISTINCT u.model_roles, u.models, u.prompts"
        )
        assert loaded.run(models) == [tuple(LISTS.values())]
        indexes = "SHOW INDEXES YIELD name, type, properties ORDER BY name WHERE type <> 'LOOKUP'"
        assert loaded.run(indexes) == database.run(indexes)
        assert not loaded.sync(kb, unconfirmed=True).changed
        with loaded.connect() as graph:
            assert graph.search("痛风")[0].name == "gout"
            assert graph.seen_by("儿科")[0].tables == ["site.csv"]
    server.stop()
    with dxgraph.KnowledgeBase(kb) as opened:
        assert opened.export(tmp_path / "csv", "neo4j")
