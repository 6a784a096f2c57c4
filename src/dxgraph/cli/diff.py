"""List the units that were added, removed, regraded or revised between two snapshots or workspaces.

examples:
  dxgraph diff v1 kb
  dxgraph diff v1 kb --links
"""

import argparse
from collections import Counter
from dataclasses import asdict
from typing import get_args

import dxgraph
from dxgraph.cli import display, options
from dxgraph.schema.sharing import ChangeKind, LinkChange


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("before", metavar="A", help="the earlier snapshot or workspace")
    parser.add_argument("after", metavar="B", help="the later one")
    parser.add_argument(
        "--links", action="store_true", help="list tables' symptoms and departments, in place of units"
    )
    options.add_unconfirmed(parser)
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    # What `dxgraph.diff` and `dxgraph.diff_links` do, with one reading of each side.
    from dxgraph.queries.diff import content_at, unit_changes
    from dxgraph.queries.link_changes import link_changes

    old, new = (content_at(path, arguments.unconfirmed) for path in (arguments.before, arguments.after))
    changes, links = unit_changes(old, new), link_changes(old, new)
    if arguments.links and links:
        display.print_rows(
            [(asdict if arguments.json else _link_row)(one) for one in links], as_json=arguments.json
        )
    elif changes and not arguments.links:
        display.print_rows(
            [(asdict if arguments.json else _row)(one) for one in changes], as_json=arguments.json
        )
    counts = Counter(one.change for one in changes)
    summary = ", ".join(f"{counts[kind]:,} {kind}" for kind in get_args(ChangeKind))
    say = display.note if arguments.json else print
    say(summary if changes else "The units are the same.")
    if links:
        counted = Counter(one.change for one in links)
        summary = ", ".join(f"{counted[kind]:,} {kind}" for kind in ("added", "removed", "revised"))
        say(f"Imported links and departments: {summary}.{'' if arguments.links else ' --links lists them.'}")
    elif arguments.links:
        say("The imported links and departments are the same.")


def _link_row(change: LinkChange) -> dict[str, object]:
    return asdict(change) | {"subject": change.subject.name, "object": change.object.name}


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
