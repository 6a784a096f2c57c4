"""Draws a sample of units and rejected candidates that does not say which is which."""

import random
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

import pyarrow.compute as pc

from dxgraph.evaluation import gold
from dxgraph.ingest.uris import is_uri
from dxgraph.kb.files import atomically
from dxgraph.kb.workspace import Workspace
from dxgraph.language.lexicon import CONCEPTS
from dxgraph.queries.knowledge_base import KnowledgeBase
from dxgraph.schema.errors import InputError
from dxgraph.schema.evaluation import AuditSample
from dxgraph.schema.jsonl import json_line
from dxgraph.schema.results import Unit
from dxgraph.schema.tables import REJECTIONS

_GUIDE = "audit_guide.md"
_UNITS_FOR_EACH_REJECTION = 4


@dataclass(frozen=True)
class Item:
    """A judge sees the `claim` and the `quotes`, and only the key has what is `hidden`."""

    claim: dict[str, str]
    quotes: list[dict[str, str]]
    hidden: dict[str, object]


def draw_audit(
    kb: gold.Path, sample: gold.Path, key: gold.Path, *, units: int = 200, unconfirmed: int = 0, seed: int = 0
) -> AuditSample:
    """Writes `units` validated and `unconfirmed` other units, or all that there are, among rejections.

    The guide for the judge is written beside the sample.
    """
    for path in (sample, key):
        if is_uri(path) or Path(path).suffix != ".jsonl":
            raise InputError(f"{path} is not a local JSON Lines file", "Give a path that ends in .jsonl")
    draw = random.Random(seed)
    with KnowledgeBase(kb) as base:
        held = list(base.units(unconfirmed=bool(unconfirmed)))
    items: list[Item] = []
    for status, count in (("validated", units), ("unconfirmed", unconfirmed)):
        pool = [unit for unit in held if unit.status == status]
        items += map(item_of, draw.sample(pool, min(count, len(pool))))
    if not items:
        raise InputError("There is no unit to audit", "Ask for one or more, from a workspace that has some")
    return write_sample(kb, items, draw, sample, key)


def item_of(unit: Unit) -> Item:
    quotes = [{"title": one.title, "quote": one.quote} for one in unit.evidence if one.role != "contradicts"]
    if not all(one["quote"] for one in quotes[:2]):
        raise InputError("The text of some quotes is withheld", "Audit a workspace that has the text")
    return Item(
        {"finding": unit.finding.name, "relation": unit.relation, "disease": unit.disease.name},
        quotes[:2],
        {"status": unit.status, "grade": unit.grade, "confidence": unit.confidence, "unit": unit.id},
    )


def write_sample(
    kb: gold.Path, units: Sequence[Item], draw: random.Random, sample: gold.Path, key: gold.Path
) -> AuditSample:
    items = [*units, *_rejected(kb, units, draw)]
    draw.shuffle(items)
    numbered = [({"item": number, **item.claim}, item) for number, item in enumerate(items, 1)]
    sample, key = Path(sample).expanduser(), Path(key).expanduser()
    guide = sample.with_name(_GUIDE)
    if len({path.resolve() for path in (sample, key, guide)}) < 3:
        raise InputError("The sample, the key and the guide need a file each", "Give different paths")
    texts = {
        sample: "".join(json_line(claim | {"quotes": item.quotes}) + "\n" for claim, item in numbered),
        key: "".join(json_line(claim | item.hidden) + "\n" for claim, item in numbered),
    }
    for path, text in texts.items():
        if path.exists() and path.read_bytes() != text.encode():  # labels are worthless without their key
            raise InputError(f"{path} exists and is not of this sample", "Give another path, or delete it")
    texts[guide] = resources.files(__package__).joinpath(_GUIDE).read_text("utf-8")
    for path, text in texts.items():
        with atomically(path) as draft:
            draft.write_bytes(text.encode())
    counts = Counter(item.hidden["status"] for item in items)
    return AuditSample(
        str(sample), str(key), str(guide), counts["validated"], counts["unconfirmed"], counts["rejected"]
    )


def _rejected(kb: gold.Path, units: Sequence[Item], draw: random.Random) -> list[Item]:
    """With as many quotes as the units have, or they could be told apart at a glance."""
    with closing(Workspace(kb).pin()) as generation:
        # Never `record_rejections`, whose findings can be a patient's words.
        rejections = generation.read("rejections", REJECTIONS)
        concepts = generation.read("concepts", CONCEPTS)
    names = dict(zip(concepts["id"].to_pylist(), concepts["name"].to_pylist(), strict=True))
    rows = []
    for quotes, count in sorted(Counter(len(unit.quotes) for unit in units).items()):
        alike = rejections.filter(pc.equal(pc.list_value_length(rejections["evidence"]), quotes))
        if drawn := draw.sample(range(len(alike)), min(count // _UNITS_FOR_EACH_REJECTION, len(alike))):
            rows += alike.take(drawn).to_pylist()
    return [
        Item(
            {"finding": row["finding_name"], "relation": row["relation"], "disease": names[row["disease"]]},
            [{"title": one["title"], "quote": one["quote"]} for one in row["evidence"]],
            {"status": "rejected", "reason": row["reason"]},
        )
        for row in rows
    ]
