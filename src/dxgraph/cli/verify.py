"""Re-check every checksum and quote of a workspace or a snapshot. It exits with 1 on a fault.

examples:
  dxgraph verify --kb kb
  dxgraph verify v1
"""

import argparse
from dataclasses import asdict

import dxgraph
from dxgraph.cli import display, options
from dxgraph.schema.jsonl import json_line

_LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    checked = parser.add_mutually_exclusive_group(required=True)
    checked.add_argument("snapshot", nargs="?", metavar="SNAPSHOT", help="a snapshot's folder")
    options.add_kb(checked, required=False)
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    result = dxgraph.verify(arguments.snapshot if arguments.kb is None else arguments.kb)
    for note in result.notes:
        display.note(f"{note}.")
    print(json_line(asdict(result)) if arguments.json else _summary(result))
    return 0 if result.ok else 1


def _summary(result: dxgraph.Verification) -> str:
    if result.ok:
        withheld = f" {result.withheld:,} withheld quotes have a hash and no text." if result.withheld else ""
        return f"No faults in {result.checksums:,} checksums and {result.quotes:,} quotes.{withheld}"
    lines = [f"{display.one_line(fault)}." for fault in result.faults[:_LISTED]]
    more = " --json lists them all." if len(result.faults) > _LISTED else ""
    return "\n".join([*lines, f"Faults: {len(result.faults):,}.{more}"])
