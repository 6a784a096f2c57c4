"""Builds a tiny corpus and checks which pairs are validated and which are not.

    python benchmarks/traps.py PREFIX...

Each PREFIX names PREFIX_corpus.jsonl, PREFIX_records.jsonl and PREFIX_expected.jsonl. An expectation is
{"finding": [substrings], "disease": [substrings], "relation": a relation, or null for "not validated"}.
"""

import argparse
import json
import tempfile
from pathlib import Path

import dxgraph


def matches(names: list[str], name: str) -> bool:
    return any(part.lower() in name.lower() for part in names)


def check(prefix: str, vocab: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        dxgraph.build(folder, corpus=f"{prefix}_corpus.jsonl", records=f"{prefix}_records.jsonl", vocab=vocab)
        with dxgraph.KnowledgeBase(folder) as kb:
            units = list(kb.units())
    results: dict[str, list[bool]] = {"validated as expected": [], "left out as expected": []}
    for line in Path(f"{prefix}_expected.jsonl").read_text("utf-8").splitlines():
        expected = json.loads(line)
        relations = {
            unit.relation
            for unit in units
            if matches(expected["finding"], unit.finding.name)
            and matches(expected["disease"], unit.disease.name)
        }
        holds = expected["relation"] in relations if expected["relation"] else not relations
        results["validated as expected" if expected["relation"] else "left out as expected"].append(holds)
        if not holds:
            print(f"  failed: {line} got {sorted(relations)}")
    print(f"{prefix}:", ", ".join(f"{sum(held)}/{len(held)} {name}" for name, held in results.items()))
    return all(map(all, results.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("prefixes", nargs="+", metavar="PREFIX")
    parser.add_argument("--vocab", action="append", default=[])
    arguments = parser.parse_args()
    outcomes = [check(prefix, arguments.vocab) for prefix in arguments.prefixes]
    raise SystemExit(not all(outcomes))
