"""Times a first sync, a repeat and a 1% change, beside merging row by row through py2neo, on one server.

usage: PYTHONPATH=dev python benchmarks/sync_speed.py [--kb DIR | --units 100000]

With --kb it takes that workspace's validated units, and otherwise a generated graph. It starts its own Neo4j,
and warms it with both writers first. py2neo gets the same indexes and properties, but only a sample of the
units with all that they need. Its time is scaled by the number of nodes and relationships, which flatters it,
as its database stays small.
"""

import argparse
import secrets
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import py2neo
from generated_graph import as_workspace, changed, generate
from neo4j_server import Server, free_port

import dxgraph
from dxgraph.kb.content import Content, of_units, read_content
from dxgraph.kb.projection import project
from dxgraph.kb.workspace import Workspace

_SAMPLE_UNITS = 400
_ROUNDS = 3


def timed(work: Callable[..., object], *arguments: object) -> tuple[float, object]:
    started = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - started, result


def sync(server: Server, kb: Path) -> dxgraph.SyncReport:
    with dxgraph.KnowledgeBase(kb) as opened:
        return opened.sync(server.uri, auth=("neo4j", server.password))


def merge_rows(server: Server, content: Content) -> int:
    """Returns how many nodes and relationships it merged."""
    graph, tables = py2neo.Graph(server.uri, auth=("neo4j", server.password)), project(content)
    nodes = {}
    for label, rows in tables.nodes.items():
        for row in rows.to_pylist():
            nodes[label, row["id"]] = py2neo.Node(label, **row)
            graph.merge(nodes[label, row["id"]], label, "id")
    for (name, source, target), rows in tables.edges.items():
        for row in rows.to_pylist():
            ends = nodes[source, row.pop("from")], nodes[target, row.pop("to")]
            graph.merge(py2neo.Relationship(ends[0], name, ends[1], **row))
    return sum(map(len, (*tables.nodes.values(), *tables.edges.values())))


def empty(server: Server) -> None:
    with server.driver() as driver, driver.session() as session:
        for pattern in ("()-[x]->()", "(x)"):
            session.run(f"MATCH {pattern} CALL (x) {{ DELETE x }} IN TRANSACTIONS OF 20000 ROWS").consume()


def one_round(server: Server, content: Content, kb: Path, seed: int) -> dict[str, float]:
    before, after = changed(content, 0.01, seed)
    first, report = timed(sync, server, as_workspace(before, kb))
    logged = server.bytes_logged()
    repeat, _ = timed(sync, server, kb)
    logged = server.bytes_logged() - logged
    change, _ = timed(sync, server, as_workspace(after, kb))
    empty(server)
    start = seed * len(content.units) // (_ROUNDS + 1)
    merging, merged = timed(merge_rows, server, of_units(content, content.units.slice(start, _SAMPLE_UNITS)))
    empty(server)
    baseline = merging * report.created / merged
    return {
        "nodes and relationships": report.created,
        "first sync, s": first,
        "py2neo, scaled, s": baseline,
        "times faster than py2neo": baseline / first,
        "repeat, s": repeat,
        "bytes that the repeat logged": logged,
        "1% change, s": change,
        "1% change, % of the first sync": 100 * change / first,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", type=Path)
    parser.add_argument("--units", type=int, default=100_000)
    arguments = parser.parse_args()
    if arguments.kb:
        with closing(Workspace(arguments.kb).pin()) as generation:
            content = read_content(generation, unconfirmed=False)
    else:
        content = generate(arguments.units)
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder) / "neo4j", free_port(), secrets.token_hex(), memory="2g")
        server.start()
        try:
            _, *rounds = [
                one_round(server, content, Path(folder) / "kb", seed) for seed in range(_ROUNDS + 1)
            ]
        finally:
            server.stop()
    print(
        f"{len(content.units):,} units: the median of {_ROUNDS} rounds, after one to warm up, and each round"
    )
    for name in rounds[0]:
        values = [one[name] for one in rounds]
        print(
            f"{name:32}{statistics.median(values):12,.2f}   {', '.join(f'{value:,.2f}' for value in values)}"
        )


if __name__ == "__main__":
    main()
