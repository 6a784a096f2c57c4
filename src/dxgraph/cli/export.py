"""Write the graph as units or triples in JSON Lines, a snapshot, files for Neo4j's bulk importer, or KGX.

examples:
  dxgraph export --kb kb --format jsonl --out units.jsonl
  dxgraph export --kb kb --format triples --out triples.jsonl
  dxgraph export --kb kb --format snapshot --out v1 --min-count 5 --withhold StatPearls
  dxgraph export --kb kb --format kgx --out s3://bucket/graphs/v1
"""

import argparse
from typing import get_args

import dxgraph
from dxgraph.cli import display, options
from dxgraph.schema.jsonl import json_line
from dxgraph.schema.sharing import ExportFormat

_NEXT_STEPS = {
    "snapshot": "Read its README.md, above all the licences, before you pass it on.",
    "neo4j": "In that folder, with Neo4j stopped, run `neo4j-admin database import full neo4j @import.args`. "
    "Then run indexes.cypher, or `dxgraph sync` (with --unconfirmed if this had it).",
}


def _licence(argument: str) -> tuple[str, str]:
    source, _, licence = options.text(argument).partition("=")
    if not source.strip() or not licence.strip():
        raise argparse.ArgumentTypeError("not SOURCE=LICENCE")
    return source, licence.strip()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_kb(parser)
    parser.add_argument("--format", choices=get_args(ExportFormat), default="jsonl", help="default: jsonl")
    parser.add_argument(
        "--out",
        required=True,
        metavar="PATH",
        help="a file for jsonl or triples, else a folder; a path or a URI",
    )
    options.add_unconfirmed(parser)
    options.add_min_confidence(parser)
    options.add_min_count(parser, "none is hidden")
    options.add_withhold(parser)
    parser.add_argument(
        "--licence",
        "--license",
        action="append",
        default=[],
        type=_licence,
        metavar="SOURCE=LICENCE",
        help="for a snapshot, the licence of a source's passages that state none; repeatable",
    )
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    with dxgraph.KnowledgeBase(arguments.kb) as kb:
        count = kb.export(
            arguments.out,
            arguments.format,
            unconfirmed=arguments.unconfirmed,
            min_confidence=arguments.min_confidence or 0,
            min_count=arguments.min_count or 0,
            withhold=arguments.withhold or (),
            licences=dict(arguments.licence),
        )
        has_tables = kb.status().imported_links > 0
    counted = "triples" if arguments.format == "triples" else "units"
    kind = "validated and unconfirmed units" if arguments.unconfirmed else "validated units"
    kind = "triples" if counted == "triples" else kind
    least = f" with a confidence of {arguments.min_confidence} or more" if arguments.min_confidence else ""
    summary = {"out": arguments.out, counted: count}
    print(json_line(summary) if arguments.json else f"Wrote {count:,} {kind}{least} to {arguments.out}")
    if has_tables and arguments.min_confidence:
        display.note("Links that only tables have were left out, as they have no confidence.")
    elif has_tables and arguments.format == "jsonl":
        display.note("Tables' links are no units. `--format triples` writes them.")
    elif has_tables and arguments.format != "triples":
        display.note("It also has the links of each table that is not withheld, marked as imported.")
    if arguments.format in _NEXT_STEPS:
        display.note(_NEXT_STEPS[arguments.format])
    if arguments.format == "neo4j" and arguments.min_confidence:
        display.note("`dxgraph sync` from this workspace would add the units that were left out.")
