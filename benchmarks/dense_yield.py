"""The validated units that dense retrieval adds on a part of a corpus, as a blind audit sample.

    python benchmarks/dense_yield.py --kb KB --model MODEL --out DIR [--vocab PATH] [--records PATH]
    dxgraph evaluate audit score --key DIR/key.jsonl --labels labels.jsonl

The part is taken from a built workspace. Diseases with several articles are drawn in an order that `--seed`
decides, each with the passages of its articles that state anything of it. A run that is stopped resumes.
"""

import argparse
import json
import random
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import pyarrow.compute as pc

import dxgraph
from dxgraph.evaluation.audit.drawing import item_of, write_sample
from dxgraph.kb.workspace import Workspace
from dxgraph.language.reference.frames import STATED
from dxgraph.schema.ids import digest
from dxgraph.schema.inputs import PASSAGES
from dxgraph.schema.tables import QUERIES, STATEMENTS


def write_part(kb: Path, size: int, seed: int, path: Path) -> None:
    with closing(Workspace(kb).pin()) as generation:
        said = generation.read("statements", STATEMENTS).filter(
            pc.field("on_topic") & (pc.field("strength") >= STATED)
        )
        passages = generation.read("passages", PASSAGES)
    articles, keys = defaultdict(set), defaultdict(set)
    for row in said.select(["disease", "article", "passage"]).to_pylist():
        articles[row["disease"]].add(row["article"])
        keys[row["disease"]].add(row["passage"])
    chosen: set[str] = set()
    for disease in sorted(articles, key=lambda disease: digest(seed, disease)):
        if len(articles[disease]) > 1:
            if len(chosen | keys[disease]) > size:
                break
            chosen |= keys[disease]
    rows = passages.filter(pc.field("key").isin(chosen)).drop_columns(["key", "located"]).sort_by("id")
    path.write_text("".join(json.dumps(row) + "\n" for row in rows.to_pylist()), "utf-8")


def validated(kb: Path) -> dict[str, dxgraph.Unit]:
    with dxgraph.KnowledgeBase(kb) as base:
        return {unit.id: unit for unit in base.units()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kb", type=Path, required=True)
    parser.add_argument("--model", required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--reranker")
    for inputs in ("--vocab", "--records"):
        parser.add_argument(inputs, action="append", default=[])
    parser.add_argument("--passages", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--gpu", action="store_true")
    given = parser.parse_args()
    part, plain, dense = (given.out / name for name in ("part.jsonl", "plain", "dense"))
    if not part.exists():
        given.out.mkdir(parents=True, exist_ok=True)
        write_part(given.kb, given.passages, given.seed, part)
    inputs = {"corpus": part, "vocab": given.vocab, "records": given.records, "workers": given.workers}
    status = dxgraph.build(plain, **inputs).status
    dxgraph.build(dense, **inputs, dense=given.model, reranker=given.reranker, gpu=given.gpu)
    before, after = validated(plain), validated(dense)
    with closing(Workspace(dense).pin()) as generation:
        searched = len(generation.read("queries", QUERIES))
    items = [item_of(after[id]) for id in sorted(after.keys() - before.keys())]
    print(
        f"{status.passages:,} passages, {len(before):,} validated units, {status.unconfirmed:,} unconfirmed"
    )
    print(f"{searched:,} pairs searched, {len(items):,} added, {len(before.keys() - after.keys())} lost")
    write_sample(dense, items, random.Random(given.seed), given.out / "sample.jsonl", given.out / "key.jsonl")


if __name__ == "__main__":
    main()
