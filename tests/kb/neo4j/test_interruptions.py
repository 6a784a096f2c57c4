"""A sync that is cut off leaves whole units and says that it is incomplete, and the next one finishes."""

import signal
import subprocess
import sys
import threading

import neo4j
import pytest
from generated_graph import as_workspace, changed, generate

import dxgraph

KILLED_SYNC = """
import os, signal, sys, dxgraph, dxgraph.kb.neo4j.batches, dxgraph.kb.neo4j.sync as sync
dxgraph.kb.neo4j.batches.BATCH_BYTES = 40_000
kb, uri, last = sys.argv[1:]
apply, statements = sync.apply, []
def apply_or_die(*arguments):
    statements.append(apply(*arguments))
    if len(statements) == int(last):
        os.kill(os.getpid(), signal.SIGKILL)
    return statements[-1]
sync.apply = apply_or_die
dxgraph.KnowledgeBase(kb).sync(uri)
"""
UNITS = """
MATCH (u:Unit) RETURN u.id, u.grade, COUNT { (u)-[:CITES]->(:Passage) },
    COLLECT { MATCH (f)<-[:ABOUT]-(u)-[:SUPPORTS]->(d)<-[e {dx_relation: u.relation}]-(f) RETURN e.grade }
"""


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("dxgraph.kb.neo4j.batches.BATCH_BYTES", 40_000)


@pytest.fixture(scope="module")
def versions():
    return changed(generate(300, seed=5), 0.6, seed=5)


@pytest.fixture
def graph(versions, tmp_path):
    return as_workspace(versions[0], tmp_path / "kb")


def is_complete(database):
    with database.connect() as opened:
        return opened.version().complete


@pytest.mark.parametrize(("is_first", "statements"), [(True, 14), (True, 31), (False, 22), (False, 47)])
def test_a_killed_sync(is_first, statements, database, versions, graph, environment, cli):
    if not is_first:
        database.sync(graph)
        as_workspace(versions[1], graph)
    command = [sys.executable, "-c", KILLED_SYNC, graph, database.uri, str(statements)]
    assert subprocess.run(command, env=environment | database.env).returncode == -signal.SIGKILL
    quotes = {unit["id"]: len(unit["evidence"]) for one in versions for unit in one.units.to_pylist()}
    units = database.run(UNITS)
    assert units
    assert all((count, edges) == (quotes[id], [grade]) for id, grade, count, edges in units)
    assert not database.holds(graph)
    assert not is_complete(database)
    assert "incomplete" in cli("query", "contradicted", "--neo4j", database.uri, env=database.env).stderr
    database.sync(graph)
    assert database.holds(graph)
    assert is_complete(database)


def test_a_server_that_crashes_and_stays_away(database, graph, monkeypatch):
    def crash(stage, done, total):
        if done == 3:
            database.server.stop(signal.SIGKILL)

    monkeypatch.setattr("dxgraph.kb.neo4j.connection.SECONDS_OF_RETRIES", 1)
    try:
        with pytest.raises(dxgraph.StoreUnavailableError, match="run again"):
            database.sync(graph, progress=crash)
    finally:
        database.server.start()
    assert not is_complete(database)
    held = database.dump().total()
    assert database.sync(graph).created == database.dump().total() - held
    assert database.holds(graph)


def test_a_server_that_restarts_is_waited_for(database, graph, monkeypatch):
    restart = threading.Thread(target=database.server.start)

    def crash(stage, done, total):
        if done == 3:
            database.server.stop(signal.SIGKILL)
            restart.start()

    monkeypatch.setattr("dxgraph.kb.neo4j.connection.SECONDS_OF_RETRIES", 180)
    try:
        database.sync(graph, progress=crash)
    finally:
        restart.join()
    assert database.holds(graph)
    assert is_complete(database)


def test_a_commit_whose_answer_is_lost_is_not_made_twice(database, graph, monkeypatch):
    execute, lost = neo4j.Session.execute_write, set()

    def lose_first_answer(session, work, *arguments, **options):
        result = execute(session, work, *arguments, **options)
        if work.__name__ == "step" and work not in lost:
            lost.add(work)
            raise neo4j.exceptions.IncompleteCommit
        return result

    with monkeypatch.context() as patch:
        patch.setattr(neo4j.Session, "execute_write", lose_first_answer)
        database.sync(graph)
    assert len(lost) > 5
    assert database.holds(graph)
    assert is_complete(database)


def test_a_sync_that_is_overtaken_stops(database, versions, graph):
    def overtake(stage, done, total):
        if done == 3:
            database.sync(as_workspace(versions[1], graph))

    with pytest.raises(dxgraph.StoreUnavailableError, match="Another sync"):
        database.sync(graph, progress=overtake)
    assert database.holds(graph)
    assert is_complete(database)
