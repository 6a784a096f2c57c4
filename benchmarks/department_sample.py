"""Measures the departments that a build gives its validated diseases without any table.

    python benchmarks/department_sample.py coverage --kb kb
    python benchmarks/department_sample.py draw --kb kb --out labels/ --links 200 --seed 0
    python benchmarks/department_sample.py score labels/key.jsonl labels/labels.jsonl
    python benchmarks/department_sample.py agree --kb kb diseases_and_departments.csv

`draw` writes sample.jsonl for a judge, and key.jsonl, which the judge must not see. One item in five is a
decoy: a disease with another disease's department. The judge writes {"item": 1, "label": "yes"} for each:
"yes" if that department commonly sees patients for that disease, "no" if not, else "unsure".
`agree` takes a headerless table of a disease and a department or specialist.
"""

import argparse
import csv
import json
import random
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import pyarrow.compute as pc
from scipy.stats import binomtest

from dxgraph.kb.workspace import Generation, Workspace, read_shard
from dxgraph.language.departments import standard, with_ancestors
from dxgraph.schema.jsonl import json_line
from dxgraph.workers.resources import LEXICON_TABLES, load_lexicon

LINKS_PER_DECOY = 4
LABELS = ("yes", "no", "unsure")

Row = dict[str, Any]


def built_links(kb: Path) -> tuple[list[Row], int]:
    """The links of validated diseases, and how many such diseases there are."""
    generation = Generation(Workspace(kb), Workspace(kb).current())
    validated = set()
    for path in generation.shards("units").values():
        units = read_shard(path, ["disease", "status"])
        validated.update(units.filter(pc.equal(units["status"], "validated"))["disease"].to_pylist())
    names = {row["id"]: row["name"] for row in read_shard(generation.shards("nodes")["all"]).to_pylist()}
    rows = read_shard(generation.shards("built_departments")["all"]).to_pylist()
    departments = {one.id: one.name for one in with_ancestors(row["department"] for row in rows)}
    links, ranks = [], Counter[str]()
    for row in (row for row in rows if row["disease"] in validated):
        ranks[row["disease"]] += 1
        links.append(
            {
                "id": row["disease"],
                "disease": names[row["disease"]],
                "department": departments[row["department"]],
                "rank": ranks[row["disease"]],
                "bases": sorted({origin["basis"] for origin in row["origins"]}),
            }
        )
    return links, len(validated)


def coverage(kb: Path) -> None:
    links, diseases = built_links(kb)
    print(f"{len({link['id'] for link in links})} of {diseases} validated diseases, {len(links)} links")
    for basis in sorted({basis for link in links for basis in link["bases"]}):
        own = [link for link in links if basis in link["bases"]]
        alone = sum(link["bases"] == [basis] for link in own)
        print(f"{basis}: {len({link['id'] for link in own})} diseases, {len(own)} links, {alone} on it alone")


def draw(kb: Path, out: Path, size: int, seed: int) -> None:
    links, _ = built_links(kb)
    chance = random.Random(seed)
    items = chance.sample(links, min(size, len(links)))
    real = {(link["id"], link["department"]) for link in links}
    for link in chance.sample(links, len(items) // LINKS_PER_DECOY):
        if others := [one["department"] for one in links if (link["id"], one["department"]) not in real]:
            items.append(link | {"department": chance.choice(others), "rank": 0, "bases": []})
    chance.shuffle(items)
    out.mkdir(parents=True)
    for name, fields in {"sample": ("disease", "department"), "key": ("id", "rank", "bases")}.items():
        rows = ({"item": at, **{field: item[field] for field in fields}} for at, item in enumerate(items, 1))
        (out / f"{name}.jsonl").write_text("".join(f"{json_line(row)}\n" for row in rows), "utf-8")


def score(key: Path, labelled: Path) -> None:
    labels = {row["item"]: row["label"] for row in _read(labelled)}
    groups: dict[str, list[str]] = defaultdict(list)
    for item in _read(key):
        if labels.get(item["item"]) not in LABELS:
            raise SystemExit(f"Item {item['item']} needs one of the labels {', '.join(LABELS)}")
        bases = item["bases"]
        names = ["all", "first department" if item["rank"] == 1 else "later department"]
        names += [f"basis {basis}" for basis in bases]
        if len(bases) == 1:
            names.append(f"basis {bases[0]} alone")
        for name in names if bases else ["decoys"]:
            groups[name].append(labels[item["item"]])
    for name, given in sorted(groups.items()):
        yes = given.count("yes")
        low, high = binomtest(yes, len(given)).proportion_ci(method="wilson")
        print(f"{name}: {yes}/{len(given)} yes ({low:.0%} to {high:.0%}), {given.count('unsure')} unsure")


def agree(kb: Path, table: Path) -> None:
    generation = Generation(Workspace(kb), Workspace(kb).current())
    lexicon = load_lexicon(tuple(generation.shards(name)["all"] for name in LEXICON_TABLES))
    ours = defaultdict(list)
    for link in built_links(kb)[0]:
        ours[link["id"]].append(link["department"])
    outcomes = Counter[str]()
    for disease, name, *_ in csv.reader(table.read_text("utf-8-sig", "replace").splitlines()):
        concept, theirs = lexicon.link(disease), standard(name)
        found = ours.get(concept.id, []) if concept else []
        above = {one.name for own in map(standard, found) if own for one in with_ancestors([own.id])}
        if not found or not theirs:
            outcome = "not compared"
        else:
            outcome = (
                "same" if theirs.name in found else "a part of it" if theirs.name in above else "different"
            )
        outcomes[outcome] += 1
        if outcome != "same":
            print(f"{outcome}: {disease.strip()}: {theirs.name if theirs else name} against {found}")
    print(dict(outcomes))


def _read(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    parsers = {action: commands.add_parser(action.__name__) for action in (coverage, draw, score, agree)}
    for action, command in parsers.items():
        command.set_defaults(action=action)
        if action is not score:
            command.add_argument("--kb", type=Path, required=True)
    parsers[draw].add_argument("--out", type=Path, required=True)
    parsers[draw].add_argument("--links", dest="size", type=int, default=200)
    parsers[draw].add_argument("--seed", type=int, default=0)
    parsers[score].add_argument("key", type=Path)
    parsers[score].add_argument("labelled", type=Path)
    parsers[agree].add_argument("table", type=Path)
    arguments = vars(parser.parse_args())
    arguments.pop("action")(**arguments)


if __name__ == "__main__":
    main()
