"""Write front-desk dialogues from the graph's triples, for `guide` and `learn guidance` to read.

examples:
  dxgraph dialogues --kb kb --out dialogues.jsonl --count 500 --seed 1
  dxgraph dialogues --kb kb --out ours.jsonl --language zh --departments ours.txt
"""

import argparse

import dxgraph
from dxgraph.cli import options, stores
from dxgraph.schema.jsonl import json_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_kb(parser, required=False)
    options.add_neo4j(parser, "read this database and not the embedded graph")
    parser.add_argument("--out", required=True, metavar="FILE", help="the JSON Lines file to write")
    parser.add_argument("--count", type=options.count, default=100, metavar="N", help="default: 100")
    parser.add_argument("--seed", type=options.count, default=0, metavar="S", help="default: 0")
    parser.add_argument(
        "--language",
        choices=("en", "zh"),
        help="default: that of --departments, else English if the graph has it",
    )
    parser.add_argument(
        "--departments",
        action="append",
        default=[],
        type=options.text,
        metavar="LIST",
        help="answer with this hospital's departments: a file, or names joined by |; repeatable",
    )
    options.add_unconfirmed(parser)
    options.add_min_confidence(parser)
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    with stores.opened_graph(arguments, unconfirmed=arguments.unconfirmed) as graph:
        dxgraph.write_dialogues(
            graph,
            arguments.out,
            count=arguments.count,
            seed=arguments.seed,
            language=arguments.language,
            departments=arguments.departments,
        )
    summary = {"out": arguments.out, "dialogues": arguments.count}
    print(json_line(summary) if arguments.json else f"Wrote {arguments.count:,} dialogues to {arguments.out}")
