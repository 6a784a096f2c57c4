"""Show what a workspace holds.

example:
  dxgraph status --kb kb --json
"""

import argparse
from dataclasses import asdict

import dxgraph
from dxgraph.cli import display, options
from dxgraph.schema.jsonl import json_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_kb(parser)
    parser.add_argument("--set-aside", action="store_true", help="list the input rows that could not be read")
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    with dxgraph.KnowledgeBase(arguments.kb) as kb:
        if arguments.set_aside:
            display.print_rows([asdict(row) for row in kb.set_aside()], as_json=arguments.json)
        else:
            print(json_line(asdict(kb.status())) if arguments.json else display.funnel(kb.status()))
