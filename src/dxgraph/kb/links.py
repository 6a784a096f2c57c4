"""The links that are no units: tables' symptoms and diseases' departments, each with its origins."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.schema.triples import ORIGIN

BASES = ("table", "corpus", "vocabulary", "name")

_BLANK_ORIGIN = {field.name: [] if pa.types.is_list(field.type) else "" for field in ORIGIN}
_as_json = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False).encode


def among(rows: pa.Table, column: str, *values: pa.ChunkedArray) -> pa.Table:
    """The rows whose `column` is in any of the `values`."""
    wanted = pa.chunked_array([chunk for one in values for chunk in one.chunks], pa.string())
    return rows.filter(pc.is_in(rows[column], wanted.combine_chunks()))


def pair_keys(rows: pa.Table) -> pa.Array:
    """Arrow joins no table that has lists, so pairs are matched by these."""
    return pc.binary_join_element_wise(rows["finding"], rows["disease"], "\x1e").combine_chunks()


def origins_of(links: pa.Table) -> pa.Table:
    """One row for each origin. `link` is the number of its row."""
    lists = links["origins"].combine_chunks()
    return pa.Table.from_struct_array(lists.flatten()).append_column("link", pc.list_parent_indices(lists))


def with_origins(links: pa.Table, origins: pa.Table) -> pa.Table:
    """`origins` are from `origins_of`, filtered or changed."""
    offsets = np.searchsorted(origins["link"].to_numpy(), np.arange(len(links) + 1))
    columns = [origins[name].combine_chunks() for name in ORIGIN.names]
    lists = pa.ListArray.from_arrays(
        offsets.astype(np.int32), pa.StructArray.from_arrays(columns, fields=ORIGIN)
    )
    return links.set_column(links.schema.get_field_index("origins"), "origins", lists)


def from_tables(links: pa.Table) -> pa.Table:
    origins = origins_of(links)
    return links.take(pc.unique(origins["link"].filter(pc.equal(origins["basis"], "table"))))


def files_in(origins: Iterable[dict[str, Any]]) -> list[str]:
    return sorted({one["file"] for one in origins if one["basis"] == "table"})


def bases_in(origins: Iterable[dict[str, Any]]) -> list[str]:
    found = {one["basis"] for one in origins}
    return [basis for basis in BASES if basis in found]


def origins_as_text(origins: Iterable[dict[str, Any]]) -> str:
    """JSON without the empty fields, as Neo4j has no lists of maps."""
    return _as_json([{key: value for key, value in one.items() if value} for one in origins])


def origins_in_text(text: str) -> list[dict[str, Any]]:
    return [_BLANK_ORIGIN | one for one in json.loads(text)]


def needed_departments(departments: pa.Table, treated_in: pa.Table) -> pa.Table:
    """Those that see a disease or are in a table's tree, and all that these are part of."""
    parents = dict(zip(departments["id"].to_pylist(), departments["parents"].to_pylist(), strict=True))
    needed: set[str] = set()
    new = {*from_tables(departments)["id"].to_pylist(), *pc.unique(treated_in["department"]).to_pylist()}
    while new:
        needed |= new
        new = {parent for id in new for parent in parents.get(id) or ()} - needed
    return departments.filter(pc.is_in(departments["id"], pa.array(list(needed), pa.string())))


def count_triples(symptoms: pa.Table, treated_in: pa.Table) -> int:
    """`symptoms` are distinct pairs."""
    diseases, departments = pc.value_counts(treated_in["disease"]).flatten()
    return pc.sum(departments.take(pc.index_in(symptoms["disease"], diseases))).as_py() or 0


def symptom_links(units: pa.Table, table_links: pa.Table) -> pa.Table:
    """Each pair that a symptom unit or a table has, once. What only the other would give it is null."""
    own = units.select(["finding", "disease", "status", "grade", "confidence", "id"])
    own = own.filter(pc.equal(units["relation"], "symptom")).rename_columns({"id": "unit"})
    own_keys, table_keys = pair_keys(own), pair_keys(table_links)
    own = own.append_column("origins", table_links["origins"].take(pc.index_in(own_keys, table_keys)))
    others = table_links.filter(pc.invert(pc.is_in(table_keys, own_keys)))
    links = pa.concat_tables([own, others], promote_options="default")
    is_validated = pc.equal(links["status"], "validated").fill_null(False)
    status = pc.if_else(pc.or_(is_validated, pc.is_null(links["origins"])), links["status"], "imported")
    return links.set_column(2, "status", status).sort_by([("disease", "ascending"), ("finding", "ascending")])
