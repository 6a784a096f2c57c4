"""Draws units to be labelled quote by quote, for fit_confidence.py.

    python benchmarks/quote_sample.py --kb kb --out labels/ --validated 1440 --unconfirmed 360 --parts 5

Each part is an N_sample.jsonl for a judge, and an N_key.jsonl that the judge must not see.
"""

import argparse
import random
from pathlib import Path

from dxgraph import KnowledgeBase
from dxgraph.evaluation.audit.drawing import item_of
from dxgraph.schema.jsonl import json_line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kb", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--validated", type=int, required=True)
    parser.add_argument("--unconfirmed", type=int, required=True)
    parser.add_argument("--parts", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    draw = random.Random(arguments.seed)
    with KnowledgeBase(arguments.kb) as kb:
        units = list(kb.units(unconfirmed=True))
    items = [
        item_of(unit)
        for status in ("validated", "unconfirmed")
        for unit in draw.sample([one for one in units if one.status == status], getattr(arguments, status))
    ]
    draw.shuffle(items)
    arguments.out.mkdir(parents=True)
    for part in range(arguments.parts):
        numbered = list(enumerate(items[part :: arguments.parts], 1))
        files = {
            "sample": [{"item": number, **item.claim, "quotes": item.quotes} for number, item in numbered],
            "key": [{"item": number, **item.hidden} for number, item in numbered],
        }
        for name, rows in files.items():
            text = "".join(f"{json_line(row)}\n" for row in rows)
            (arguments.out / f"{part + 1}_{name}.jsonl").write_text(text, "utf-8")


if __name__ == "__main__":
    main()
