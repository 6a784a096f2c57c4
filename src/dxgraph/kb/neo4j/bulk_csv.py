"""Files from which `neo4j-admin database import` makes the graph that a sync would."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from dxgraph.kb.neo4j.indexes import STATEMENTS
from dxgraph.kb.neo4j.mirror import KINDS, Kind, Mirror
from dxgraph.kb.neo4j.state import state_of
from dxgraph.schema.errors import InputError

_TYPES = {
    pa.string(): "string",
    pa.bool_(): "boolean",
    pa.int64(): "long",
    pa.float64(): "double",
}
# Synonyms hold semicolons, and the importer has no escape for its separator.
_ITEM_SEPARATOR = "\x1f"
_OPTIONS = [
    "--multiline-fields=true",
    "--array-delimiter=U+001F",
    "--normalize-types=false",
    "--bad-tolerance=0",
    "--report-file=.import.report",  # hidden, so that a later export can replace the folder
]
_LEAST_BUFFER_BYTES = 4 << 20
_STATE = Kind("DxGraph")
_ARGUMENTS, _INDEXES = "import.args", "indexes.cypher"


def _file_name(kind: Kind) -> str:
    return (
        f"relationships_{kind.ends[0]}_{kind.name}_{kind.ends[1]}.csv"
        if kind.ends
        else f"nodes_{kind.name}.csv"
    )


FILES = (*map(_file_name, (*KINDS, _STATE)), _INDEXES, _ARGUMENTS)


def write_bulk_csv(mirror: Mirror, folder: Path) -> None:
    state = {key: [value] for key, value in state_of(mirror).items() if value is not None}
    tables = {_STATE: pa.table(state)}
    for kind, rows in mirror.tables.items():
        workspace = pa.repeat(mirror.version.workspace, len(rows))
        tables[kind] = rows.drop_columns("bytes").append_column("dx_workspace", workspace)
    # A row must fit in the importer's buffer, even with every quote doubled.
    longest = max(pc.max(rows["bytes"]).as_py() or 0 for rows in mirror.tables.values())
    arguments = [*_OPTIONS, f"--read-buffer-size={_LEAST_BUFFER_BYTES + 4 * longest}"]
    for kind, rows in tables.items():
        pyarrow.csv.write_csv(_as_cells(kind, rows), folder / _file_name(kind))
        arguments.append(f"--{'relationships' if kind.ends else 'nodes'}={kind.name}={_file_name(kind)}")
    (folder / _ARGUMENTS).write_bytes("".join(f"{line}\n" for line in arguments).encode())
    (folder / _INDEXES).write_bytes("".join(f"{line};\n" for line in STATEMENTS.values()).encode())


def _as_cells(kind: Kind, rows: pa.Table) -> pa.Table:
    headers = {"id": f"id:ID({kind.name})"}
    if kind.ends:
        headers = {"from": f":START_ID({kind.ends[0]})", "to": f":END_ID({kind.ends[1]})"}
    cells = {}
    for name, values in zip(rows.column_names, rows.columns, strict=True):
        if pa.types.is_list(values.type):
            cells[f"{name}:string[]"] = _joined(values)
        else:
            cells[headers.get(name, f"{name}:{_TYPES[values.type]}")] = values
    return pa.table(cells)


def _joined(lists: pa.ChunkedArray) -> pa.ChunkedArray:
    items = pc.list_flatten(lists)
    if len(clashing := items.filter(pc.match_substring(items, _ITEM_SEPARATOR))):
        raise InputError(
            f"The name {clashing[0].as_py()!r} holds U+001F, which separates names in these files",
            "Use `dxgraph sync`, or take it out of the vocabulary or the model's name",
        )
    return pc.binary_join(lists, _ITEM_SEPARATOR)
