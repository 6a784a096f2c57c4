"""Write front-desk dialogues or diagnostic interviews from the graph, to learn from or to tune a model on.

examples:
  dxgraph dialogues --kb kb --out dialogues.jsonl --count 500 --seed 1
  dxgraph dialogues --kb kb --out ours.jsonl --language zh --departments ours.txt
  dxgraph dialogues --kb kb --out turns.jsonl --format tuning     # for `train --data`
"""

import argparse
from dataclasses import asdict

import dxgraph
from dxgraph.cli import options, stores
from dxgraph.cli.progress import showing_progress
from dxgraph.schema.errors import InputError
from dxgraph.schema.jsonl import json_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_kb(parser, required=False)
    options.add_neo4j(parser, "read this database and not the embedded graph")
    parser.add_argument("--out", required=True, metavar="FILE", help="the JSON Lines file to write")
    parser.add_argument(
        "--format",
        choices=("guidance", "interviews", "tuning"),
        default="guidance",
        help="rows for `learn guidance` (the default), for `learn interviews`, or for `train --data`",
    )
    parser.add_argument(
        "--max-turns",
        type=options.count,
        metavar="N",
        help="the most questions in an interview (default: 10)",
    )
    parser.add_argument("--count", type=options.count, default=100, metavar="N", help="default: 100")
    parser.add_argument("--seed", type=options.count, default=0, metavar="S", help="default: 0")
    parser.add_argument(
        "--language",
        choices=("en", "zh"),
        help="default: that of --departments, else the graph's",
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
    (_guidance if arguments.format == "guidance" else _interviews)(arguments)


def _interviews(arguments: argparse.Namespace) -> None:
    if arguments.departments or arguments.unconfirmed:
        raise InputError("--departments and --unconfirmed go with --format guidance", "Leave them out")
    given = {name: getattr(arguments, name) for name in ("format", "count", "seed", "language", "max_turns")}
    # As `interview` opens it, so that a model is tuned on the prompts that it will meet.
    with stores.opened_graph(arguments, unconfirmed=None) as graph, showing_progress() as progress:
        report = dxgraph.write_interviews(
            graph,
            arguments.out,
            **{name: one for name, one in given.items() if one is not None},
            progress=progress,
        )
    summary = f"Wrote {report.rows:,} rows to {report.out}, from the {report.dialogues:,} of {report.drawn:,}"
    print(json_line(asdict(report)) if arguments.json else f"{summary} interviews that ended well")


def _guidance(arguments: argparse.Namespace) -> None:
    if arguments.max_turns is not None:
        raise InputError("--max-turns is for interviews", "Add --format interviews or --format tuning")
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
