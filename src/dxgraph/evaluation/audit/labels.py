"""Joins a judge's labels to a sample's key."""

from collections.abc import Container
from dataclasses import dataclass, replace
from typing import get_args

from dxgraph.evaluation import gold
from dxgraph.ingest import values
from dxgraph.ingest.columns import Columns
from dxgraph.ingest.rows import Row, RowError, file_error
from dxgraph.schema.results import Relation

_FAULTS = ("vague", "not_disease", "finding", "disease", "relation", "unsupported")
_KEY = Columns("item", "status", "relation", "grade", "confidence")
_LABELS = Columns("item", "verdict", "fault")
_LISTED = 10


@dataclass(frozen=True)
class Judged:
    """An item is right if it has no `fault`. A rejected one has no relation, grade or confidence."""

    status: str
    relation: str = ""
    grade: str = ""
    confidence: float | None = None
    fault: str = ""

    @property
    def right(self) -> bool:
        return not self.fault


def read_judged(key: gold.Path, labels: gold.Path) -> list[Judged]:
    items: dict[str, Judged] = {}
    faults: dict[str, str] = {}

    def add_item(row: Row) -> None:
        item = _new_item(row, items)
        items[item] = _keyed(row)

    def add_label(row: Row) -> None:
        item = _new_item(row, faults)
        if item not in items:
            raise RowError(f"the key has no item {item}. Give the key and the labels of one sample")
        faults[item] = _fault(row)

    gold.read_gold(key, _KEY, add_item)
    gold.read_gold(labels, _LABELS, add_label)
    if missing := [item for item in items if item not in faults]:
        listed = ", ".join(missing[:_LISTED]) + ", …" * (len(missing) > _LISTED)
        raise file_error(
            str(labels), f"has no label for {len(missing):,} items: {listed}", "Label every item"
        )
    return [replace(judged, fault=faults[item]) for item, judged in items.items()]


def _new_item(row: Row, seen: Container[str]) -> str:
    item = values.without_point(gold.required(row, "item"))
    if item in seen:
        raise RowError(f"item {item} is given twice. Keep one row for each item")
    return item


def _keyed(row: Row) -> Judged:
    status = gold.one_of(row, "status", ("validated", "unconfirmed", "rejected"))
    if status == "rejected":
        return Judged(status)
    confidence = gold.number(row.values.get("confidence"), "confidence")
    if confidence is not None and not 0 <= confidence <= 1:
        raise RowError("`confidence` is not from 0 to 1. Give the key as it was drawn")
    return Judged(
        status, gold.one_of(row, "relation", get_args(Relation)), values.label(row, "grade"), confidence
    )


def _fault(row: Row) -> str:
    if gold.one_of(row, "verdict", ("right", "wrong")) == "wrong":
        return gold.one_of(row, "fault", _FAULTS)
    if values.label(row, "fault"):
        raise RowError("the item is right and has a `fault`. Remove the fault, or call it wrong")
    return ""
