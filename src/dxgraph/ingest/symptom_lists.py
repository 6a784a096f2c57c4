"""A case as a text, as lists of symptoms, or as both."""

from collections.abc import Sequence

from dxgraph.ingest import values, visits_cells
from dxgraph.ingest.columns import Columns
from dxgraph.ingest.rows import Row, RowError
from dxgraph.schema.visits import Visit

_LISTS = ("explicit_symptoms", "implicit_symptoms", "symptoms")


class CaseColumns(Columns):
    """A table must have a text or a list, either of which then also goes by `case`."""

    def __init__(self, *others: str) -> None:
        super().__init__("text", *_LISTS, "absent_symptoms", *others)
        self.required = "case"

    def recognise(self, header: Sequence[str]) -> set[str]:
        known = super().recognise(header)
        first = next((column for column in ("text", *_LISTS) if column in known), None)
        return known - {first} | {"case"} if first else known

    def _locate(self, header: tuple[str, ...]) -> dict[str, int]:
        places = super()._locate(header)
        telling = [places[column] for column in ("text", *_LISTS) if column in places]
        return places | {"case": telling[0]} if telling else places


def case_in(row: Row) -> Visit:
    """Beside a text, a plain `symptoms` column is taken for somebody's notes on it, and is not read."""
    has_text = isinstance(text := row.values.get("text"), str | bytes) and bool(text.strip())
    lists = [column for column in _LISTS[: 2 if has_text else 3] if row.values.get(column) is not None]
    if not lists:
        return Visit(values.text(row))
    cells = {column: row.values.get(column) for column in (*lists, "absent_symptoms")}
    present, absent = visits_cells.symptoms(Row(row.line, None, cells, typed=row.typed))
    if not (has_text or present or absent):
        raise RowError("the case has no text and lists no symptom. Fill it or remove the row")
    return Visit(values.text(row) if has_text else "", present=present, absent=absent)
