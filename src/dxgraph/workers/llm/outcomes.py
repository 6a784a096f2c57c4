"""Rows for what a model's answers made of a candidate."""

from collections.abc import Sequence
from typing import Any

from dxgraph.language.lexicon import Lexicon
from dxgraph.schema.reasons import Reason
from dxgraph.workers.score import confidence
from dxgraph.workers.support import Support
from dxgraph.workers.validate import Triangulation

Row = dict[str, Any]


def with_quotes(lexicon: Lexicon, unit: Row, explains: Support, confirms: Sequence[Support]) -> Row:
    """With no confirmation left, it is one that the model doubts."""
    against = [one for one in unit["evidence"] if one["role"] == "contradicts"]
    revised = unit | {
        "grade": Triangulation(explains, list(confirms)).grade,
        "confidence": confidence(lexicon, unit["finding"], [explains, *confirms], len(against)),
        "evidence": [
            explains.as_evidence("explains"),
            *(one.as_evidence("confirms") for one in confirms),
            *against,
        ],
    }
    verdict = {"status": "validated", "reason": None}
    return revised | (verdict if confirms else {"status": "unconfirmed", "reason": Reason.MODEL_DOUBTS})


def unconfirmed(lexicon: Lexicon, unit: Row, explains: Support, reason: Reason) -> Row:
    return with_quotes(lexicon, unit, explains, []) | {"reason": reason}


def rejected(unit: Row, reason: Reason) -> Row:
    kept = ("finding", "finding_name", "disease", "relation", "records")
    quotes = [one | {"role": "mentions"} for one in unit["evidence"] if one["role"] != "contradicts"]
    return {name: unit[name] for name in kept} | {"reason": reason, "evidence": quotes[:2]}


def is_unit(row: Row) -> bool:
    return "status" in row


def is_validated(row: Row) -> bool:
    return row.get("status") == "validated"
