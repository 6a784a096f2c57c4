"""Make a workspace of a snapshot, to query, export and sync.

example:
  dxgraph import v1 --kb received
"""

import argparse
from dataclasses import asdict

import dxgraph
from dxgraph.cli import options
from dxgraph.schema.jsonl import json_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("snapshot", metavar="SNAPSHOT", help="the snapshot's folder, or its URI")
    options.add_kb(parser)
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    status = dxgraph.import_snapshot(arguments.snapshot, arguments.kb)
    summary = f"{arguments.kb} holds {status.units:,} validated and {status.unconfirmed:,} unconfirmed units"
    if status.imported_links or status.triples:
        summary += f", {status.imported_links:,} imported links and {status.triples:,} triples"
    print(json_line(asdict(status)) if arguments.json else summary)
