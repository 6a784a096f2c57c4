"""Run a named query, or read-only Cypher. With neither, list the named queries.

examples:
  dxgraph query search text=pnemonia --kb kb
  dxgraph query rank present=fever,cough absent=rash --kb kb
  dxgraph query departments_for findings=fever,cough --kb kb
  dxgraph query findings disease=gout --neo4j bolt://localhost:7687
  dxgraph query --kb kb --cypher "MATCH (f:Finding)-[:CAUSED_BY]->(d:Disease {name: 'gout'}) RETURN f.name"
"""

import argparse
from contextlib import AbstractContextManager
from dataclasses import asdict

import dxgraph
from dxgraph.cli import display, options, stores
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
            version = graph.version()
            if version and version.unconfirmed and not arguments.unconfirmed:
                display.note("Neo4j holds unconfirmed units too. Test `status` to leave them out.")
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


def _graph(arguments: argparse.Namespace) -> AbstractContextManager["dxgraph.Graph"]:
    return stores.opened_graph(arguments, unconfirmed=arguments.unconfirmed, timeout=arguments.timeout)
