"""Run read-only Cypher on the embedded graph.

example:
  dxgraph query --kb kb --cypher "MATCH (f:Finding)-[:CAUSED_BY]->(d:Disease {name: 'gout'}) RETURN f.name"
"""

import argparse

import dxgraph
from dxgraph.cli import display, options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cypher", required=True, type=options.text, metavar="TEXT", help="the query")
    options.add_kb(parser)
    options.add_unconfirmed(parser)
    parser.add_argument(
        "--timeout", type=float, default=60, metavar="SECONDS", help="time limit (default: 60)"
    )
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    with dxgraph.KnowledgeBase(arguments.kb) as kb:
        rows = kb.cypher(arguments.cypher, unconfirmed=arguments.unconfirmed, timeout=arguments.timeout)
    display.print_rows(rows, as_json=arguments.json)
