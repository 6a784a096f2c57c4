"""Run a named query, or read-only Cypher. With neither, list the named queries.

examples:
  dxgraph query search text=pnemonia --kb kb
  dxgraph query rank present=fever,cough absent=rash --kb kb
  dxgraph query findings disease=gout --neo4j bolt://localhost:7687
  dxgraph query --kb kb --cypher "MATCH (f:Finding)-[:CAUSED_BY]->(d:Disease {name: 'gout'}) RETURN f.name"
"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

import dxgraph
from dxgraph.cli import display, options
from dxgraph.schema.jsonl import json_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words", nargs="*", metavar="NAME KEY=VALUE", help="a query's name, and its parameters"
    )
    parser.add_argument("--cypher", type=options.text, metavar="TEXT", help="a query of your own")
    options.add_kb(parser, required=False)
    options.add_neo4j(parser, "ask this database and not the embedded graph")
    options.add_unconfirmed(parser)
    options.add_min_confidence(parser)
    parser.add_argument(
        "--timeout", type=float, default=60, metavar="SECONDS", help="time limit (default: 60)"
    )
    parser.add_argument(
        "--show", action="store_true", help="print the named query's Cypher for Neo4j Browser"
    )
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    from dxgraph.cli import query_words

    if arguments.cypher is not None:
        if arguments.min_confidence is not None:
            raise dxgraph.QueryError(
                "--min-confidence cannot apply to --cypher",
                "Leave it out, and test `confidence` in the query",
            )
        parameters = query_words.cypher_parameters(arguments.words)
        with _graph(arguments) as graph:
            display.print_rows(graph.cypher(arguments.cypher, parameters), as_json=arguments.json)
    elif not arguments.words:
        for query in query_words.catalogue():
            print(json_line(query) if arguments.json else f"{query['usage']}\n    {query['summary']}")
    elif arguments.show:
        text = query_words.cypher_of(arguments.words[0])
        print(json_line({"cypher": text}) if arguments.json else text.rstrip())
    else:
        name, *pairs = arguments.words
        keywords = query_words.keywords_for(name, pairs)
        with _graph(arguments) as graph:
            rows = getattr(graph, name)(**keywords)
        display.print_rows([asdict(row) for row in rows], as_json=arguments.json)


@contextmanager
def _graph(arguments: argparse.Namespace) -> Iterator["dxgraph.Graph"]:
    options.require_store(arguments)
    settings = {
        "unconfirmed": arguments.unconfirmed,
        "min_confidence": arguments.min_confidence or 0,
        "timeout": arguments.timeout,
    }
    if arguments.neo4j is None:
        with dxgraph.KnowledgeBase(arguments.kb) as kb:
            yield kb.graph(**settings)
        return
    with dxgraph.connect(arguments.neo4j, **settings) as graph:
        version = graph.version()
        assert version
        _say_what_it_holds(version, arguments)
        yield graph


def _say_what_it_holds(version: dxgraph.GraphVersion, arguments: argparse.Namespace) -> None:
    if arguments.kb is not None:
        with dxgraph.KnowledgeBase(arguments.kb) as kb:
            if kb.id != version.workspace:
                raise dxgraph.StoreError(
                    f"Neo4j at {arguments.neo4j} holds the graph of another workspace than {arguments.kb}",
                    "Leave out --kb to ask it anyway, or run `dxgraph sync --replace`",
                )
            if not kb.is_synced_as(version):
                display.note("Neo4j holds another generation than the workspace. Run `dxgraph sync`.")
    if not version.complete:
        display.note("Neo4j is incomplete: a sync is running, or was cut off and must be run again.")
    if version.unconfirmed and arguments.cypher and not arguments.unconfirmed:
        display.note("Neo4j holds unconfirmed units too. Test `status` to leave them out.")
