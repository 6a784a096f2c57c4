"""Reads a table of diseases and their findings, with a row for each disease or for each pair."""

from dxgraph.evaluation import gold
from dxgraph.ingest import values
from dxgraph.ingest.columns import Columns
from dxgraph.ingest.rows import Row, RowError

_COLUMNS = Columns("disease", "finding", "findings", "symptom", "symptoms", "weight")


def read_reference(path: gold.Path) -> dict[str, dict[str, float | None]]:
    """By disease, each finding's weight. Names that differ in case are one, and the first weight stays."""
    table: dict[str, dict[str, float | None]] = {}
    spelling: dict[str, str] = {}
    for disease, findings in gold.read_gold(path, _COLUMNS, _row):
        known = table.setdefault(spelling.setdefault(disease.casefold(), disease), {})
        for name, weight in findings:
            known.setdefault(spelling.setdefault(name.casefold(), name), weight)
    return dict(sorted(table.items()))


def _row(row: Row) -> tuple[str, list[tuple[str, float | None]]]:
    disease = gold.required(row, "disease")
    findings: list[tuple[str, float | None]] = []
    for column in ("finding", "findings", "symptom", "symptoms"):
        cell = row.values.get(column)
        has_objects = isinstance(cell, list) and any(isinstance(item, tuple | dict) for item in cell)
        if has_objects or (isinstance(cell, str) and cell.replace(" ", "").startswith("[{")):
            for item in gold.objects(gold.nested(row, column), column, "`name` and `weight`"):
                name = gold.required(Row(row.line, None, item), "name")
                findings.append((name, gold.number(item.get("weight"), "weight")))
        else:
            weight = gold.number(row.values.get("weight"), "weight")
            findings += [(name, weight) for name in values.names(row, column)]
    if not findings:
        raise RowError("the row names no finding. Give one as `finding`, or a list as `findings`")
    return disease, findings
