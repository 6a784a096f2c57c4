"""Show the evidence for a finding and a disease, or why the pair was rejected.

example:
  dxgraph why "shortness of breath" pneumonia --kb kb
"""

import argparse
from dataclasses import asdict

import dxgraph
from dxgraph.cli import display, options
from dxgraph.schema.jsonl import json_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name in ("finding", "disease"):
        parser.add_argument(name, type=options.text, metavar=name.upper(), help="a name, synonym or id")
    options.add_kb(parser)
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    with dxgraph.KnowledgeBase(arguments.kb) as kb:
        verdict = kb.why(arguments.finding, arguments.disease)
    print(json_line(asdict(verdict)) if arguments.json else display.verdict(verdict))
