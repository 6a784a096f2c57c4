"""Joins quote-by-quote audit labels to a workspace's units, and to the statements behind their quotes."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.kb.workspace import Generation, read_shard
from dxgraph.schema.reasons import Reason
from dxgraph.schema.tables import STATEMENTS
from dxgraph.workers.hubs import capped
from dxgraph.workers.referee import Referee
from dxgraph.workers.resources import Resources
from dxgraph.workers.retrieve import PassageSearch
from dxgraph.workers.revisit import Statements
from dxgraph.workers.support import Support

_COLUMNS = ["id", "finding", "disease", "relation", "confidence", "records", "evidence"]

# Whether each of a unit's quotes, known by its title and text, supports it.
Verdicts = dict[tuple[str, str], bool]


@dataclass(frozen=True)
class Labelled:
    """`supports` are the explanation and the confirmations, and `verdicts` those on the first two."""

    finding: str
    disease: str
    supports: list[Support]
    contradictions: int
    stored_confidence: float
    verdicts: list[bool]


def read_verdicts(label_files: Sequence[Path]) -> dict[str, Verdicts]:
    """By unit id. Each `X_labels.jsonl` has an `X_sample.jsonl` and an `X_key.jsonl` beside it."""
    found: dict[str, Verdicts] = {}
    for path in label_files:
        if "labels" not in path.name:
            raise SystemExit(f"{path} is not named like 1_labels.jsonl")
        sample, key = (
            _by_item(path.with_name(path.name.replace("labels", one))) for one in ("sample", "key")
        )
        for item, label in _by_item(path).items():
            quotes = [(one["title"], one["quote"]) for one in sample[item]["quotes"]]
            if len(quotes) != len(label["quotes"]):
                raise SystemExit(f"Item {item} of {path} does not have one verdict for each quote")
            verdicts = zip(quotes, (verdict == "ok" for verdict in label["quotes"]), strict=True)
            found.setdefault(key[item]["unit"], {}).update(verdicts)
    return found


def _by_item(path: Path) -> dict[int, dict]:
    return {row["item"]: row for row in map(json.loads, filter(None, path.read_text("utf-8").split("\n")))}


def labelled_units(
    generation: Generation, resources: Resources, verdicts: dict[str, Verdicts]
) -> tuple[list[Labelled], Counter[str]]:
    """With how many were skipped, by cause. The rules decide each pair again, as units keep no statements."""
    units = _rows(generation, "units", _COLUMNS, "id", list(verdicts)).sort_by("id").to_pylist()
    statements = _rows(
        generation, "statements", STATEMENTS.names, "disease", [one["disease"] for one in units]
    )
    said = Statements(resources.lexicon, capped(statements))
    labelled, skipped = [], Counter({"no longer a unit": len(verdicts) - len(units)})
    for unit in units:
        evidence = [one for one in unit["evidence"] if one["role"] != "contradicts"]
        quotes = [(one["title"], one["quote"]) for one in evidence]
        supports = list(_supports(resources, said, unit))
        if not verdicts[unit["id"]].keys() >= set(quotes[:2]):
            skipped["quotes have changed"] += 1
        elif [(one.title, one.quote) for one in supports] != quotes:
            skipped["not as these rules make it"] += 1
        else:
            against = len(unit["evidence"]) - len(evidence)
            judged = [verdicts[unit["id"]][quote] for quote in quotes[:2]]
            labelled.append(
                Labelled(unit["finding"], unit["disease"], supports, against, unit["confidence"], judged)
            )
    return labelled, +skipped


def _rows(generation: Generation, table: str, columns: list[str], key: str, values: list[str]) -> pa.Table:
    shards = (read_shard(path, columns) for path in generation.shards(table).values())
    return pa.concat_tables(
        shard.filter(pc.is_in(shard[key], pa.array(values, pa.string()))) for shard in shards
    )


def _supports(resources: Resources, said: Statements, unit: dict) -> Iterator[Support]:
    lexicon, disease = resources.lexicon, unit["disease"]
    search = PassageSearch(lexicon, resources.retriever, disease, said.stretches(disease))
    candidate = said.candidate(disease, unit["finding"])
    candidate.shown = unit["records"] > 0
    outcome = Referee(lexicon, disease, search).outcome(candidate)
    if not isinstance(outcome, Reason) and (result := outcome.get(unit["relation"])):
        yield from (result.explains, *result.confirms)
