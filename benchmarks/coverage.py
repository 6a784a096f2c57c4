"""Counts the diseases of a reference list that have five validated units or more.

    python benchmarks/coverage.py --kb kb health_knowledge_graph.jsonl

Each row's `disease` is looked up as `dxgraph why` does, by name or synonym. Subtypes are not added in.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from dxgraph import KnowledgeBase

ENOUGH = 5

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reference", type=Path)
    parser.add_argument("--kb", required=True)
    arguments = parser.parse_args()
    names = [json.loads(line)["disease"] for line in arguments.reference.read_text("utf-8").splitlines()]
    with KnowledgeBase(arguments.kb) as kb:
        units = Counter(unit.disease.id for unit in kb.units())
        diseases = {name: kb.why("fever", name).disease for name in names}
    short = {name: disease for name, disease in diseases.items() if not disease or units[disease.id] < ENOUGH}
    for name, disease in short.items():
        print(f"  {name}: " + (f"{units[disease.id]} as {disease.name}" if disease else "not linked"))
    covered = len(names) - len(short)
    print(f"{covered}/{len(names)} = {covered / len(names):.1%} have {ENOUGH} units or more")
