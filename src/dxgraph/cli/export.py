"""Write the units to a file.

example:
  dxgraph export --kb kb --format jsonl --out units.jsonl
"""

import argparse

import dxgraph
from dxgraph.cli import options
from dxgraph.schema.jsonl import json_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_kb(parser)
    parser.add_argument("--format", choices=["jsonl"], default="jsonl", help="one unit a line")
    parser.add_argument("--out", required=True, metavar="PATH", help="the file to write")
    options.add_unconfirmed(parser)
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    with dxgraph.KnowledgeBase(arguments.kb) as kb:
        count = kb.export_jsonl(arguments.out, unconfirmed=arguments.unconfirmed)
    kind = "validated and unconfirmed" if arguments.unconfirmed else "validated"
    summary = {"out": arguments.out, "units": count}
    print(json_line(summary) if arguments.json else f"Wrote {count:,} {kind} units to {arguments.out}")
