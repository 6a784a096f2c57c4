"""List the units that were added, removed, regraded or revised between two snapshots or workspaces.

example:
  dxgraph diff v1 kb
"""

import argparse
from collections import Counter
from dataclasses import asdict
from typing import get_args

import dxgraph
from dxgraph.cli import display, options
from dxgraph.schema.sharing import ChangeKind


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("before", metavar="A", help="the earlier snapshot or workspace")
    parser.add_argument("after", metavar="B", help="the later one")
    options.add_unconfirmed(parser)
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    changes = dxgraph.diff(arguments.before, arguments.after, unconfirmed=arguments.unconfirmed)
    if changes:
        display.print_rows(
            [(asdict if arguments.json else _row)(one) for one in changes], as_json=arguments.json
        )
    counts = Counter(one.change for one in changes)
    summary = ", ".join(f"{counts[kind]:,} {kind}" for kind in get_args(ChangeKind))
    (display.note if arguments.json else print)(summary if changes else "The units are the same.")


def _row(change: dxgraph.Change) -> dict[str, object]:
    grades = dict.fromkeys(one.grade or one.status for one in (change.before, change.after) if one)
    return {
        "change": change.change,
        "finding": change.finding.name,
        "relation": change.relation,
        "disease": change.disease.name,
        "grade": " -> ".join(grades),
        "unit": change.id,
        "fields": change.fields,
    }
