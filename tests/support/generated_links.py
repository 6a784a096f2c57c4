"""Adds seeded random tables and departments to a generated graph."""

import random
from dataclasses import replace

import pyarrow as pa

from dxgraph.kb.content import of_units
from dxgraph.schema.tables import NODES
from dxgraph.schema.triples import DEPARTMENTS, TABLE_LINKS, TREATED_IN

FILES = {"signs.csv": "Handbook", "症状.jsonl": "Site", 'o"dd\\.tsv': "Site"}
_DEPARTMENTS = 12


def origin(basis, **fields):
    blank = dict.fromkeys(("source", "file", "ref", "title", "quote", "via"), "")
    return {"basis": basis, "rows": []} | blank | fields


def with_tables(content, links, seed):
    """A third of the links are units' pairs, and the others mix units' concepts with new ones."""
    chance, units = random.Random(seed), content.units.to_pylist()
    concepts = content.concepts.to_pylist()
    ids = {label: _add_concepts(chance, concepts, label, links // 8 + 3) for label in ("Finding", "Disease")}
    pairs = {(unit["disease"], unit["finding"]) for unit in chance.sample(units, min(len(units), links // 3))}
    while len(pairs) < links:
        pairs.add(tuple(chance.choice(ids[label][:: chance.choice([1, 5])]) for label in reversed(ids)))
    table_links = [
        {"finding": finding, "disease": disease, "origins": _tables(chance)}
        for disease, finding in sorted(pairs)
    ]
    departments = [_department(chance, number) for number in range(_DEPARTMENTS + 2)]
    treated_in = [
        {"disease": disease, "department": one["id"], "origins": _reasons(chance, content)}
        for disease in sorted(ids["Disease"])
        for one in departments[:_DEPARTMENTS]
        if chance.random() < 0.13
    ]
    everything = replace(
        content,
        concepts=pa.Table.from_pylist(concepts, NODES),
        table_links=pa.Table.from_pylist(table_links, TABLE_LINKS),
        treated_in=pa.Table.from_pylist(treated_in, TREATED_IN),
        departments=pa.Table.from_pylist(departments, DEPARTMENTS),
    )
    return of_units(everything, content.units)


def _add_concepts(chance, concepts, label, count):
    own = [row for row in concepts if row["label"] == label]
    for number in range(count):
        parent = chance.choice(own) if own and chance.random() < 0.4 else None
        name = "".join(chr(0x4E00 + int(digit) + 10 * place) for place, digit in enumerate(f"{number:03}"))
        own.append(
            {
                "label": label,
                "id": f"{label[0]}T:{number:04}",
                "name": f"{name}{'症' if label == 'Finding' else '病'}",
                "synonyms": [],
                "aliases": [],
                "ancestors": sorted([parent["id"], *parent["ancestors"]]) if parent else [],
            }
        )
        concepts.append(own[-1])
    return [row["id"] for row in own]


def _department(chance, number):
    """The last two see no disease, as in a table's own tree."""
    parents = chance.sample(range(number), min(number, chance.choice([0, 1, 1, 2])))
    return {
        "id": f"P:{number:02}",
        "name": f"ward {number}",
        "synonyms": [f"第{number}科"] * (number % 2),
        "parents": [f"P:{parent:02}" for parent in sorted(parents)],
        "origins": _tables(chance) if number >= _DEPARTMENTS else [],
    }


def _tables(chance):
    return [
        origin("table", source=FILES[file], file=file, rows=sorted(chance.sample(range(1, 99), 2)))
        for file in sorted(chance.sample(list(FILES), chance.choice([1, 1, 2])))
    ]


def _reasons(chance, content):
    found = [*_tables(chance), origin("vocabulary", via="a class")]
    if len(content.passages):
        [passage] = content.passages.slice(chance.randrange(len(content.passages)), 1).to_pylist()
        cited = {"source": passage["source"], "ref": passage["id"], "title": passage["title"]}
        found.insert(-1, origin("corpus", **cited, quote=passage["text"][:40]))
    return [one for one in found if chance.random() < 0.4] or found[-1:]
