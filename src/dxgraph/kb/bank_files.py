"""The files in a hospital's folder: its lessons, a model's notes on them, and what was fitted."""

import json
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from dxgraph.kb.files import atomically, write_table
from dxgraph.schema.errors import WorkspaceError
from dxgraph.schema.visits import Lesson, Visit

_FORMAT = 1
_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())
_LESSONS = pa.schema(
    [
        *((name, _TEXT) for name in ("id", "source", "patient", "text")),
        ("turns", pa.list_(pa.list_(pa.int64()))),
        *((name, _TEXTS) for name in ("present", "absent")),
        ("age", pa.float64()),
        ("sex", _TEXT),
        ("answer", _TEXTS),
        ("advice", pa.map_(_TEXT, pa.float64())),
    ]
)
_NOTES = pa.schema(
    {
        "key": _TEXT,
        "model": _TEXT,
        "mistaken": _TEXTS,
        "reflection": _TEXT,
        "corrected": pa.bool_(),
        "saw": _TEXTS,
    }
)

Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Hospital:
    id: str
    name: str
    departments: tuple[str, ...]


@dataclass(frozen=True)
class Note:
    """How a language model fared on the lesson `key`. `mistaken` is its first answer, if that was wrong.

    `corrected` says whether it was right after its `reflection`. `saw` are the other lessons in its prompts.
    """

    key: str
    model: str
    mistaken: tuple[str, ...] = ()
    reflection: str = ""
    corrected: bool = False
    saw: tuple[str, ...] = ()


def write_lessons(path: Path, hospital: Hospital, lessons: Iterable[Lesson], edition: str) -> None:
    rows = [vars(one) | vars(one.visit) | {"advice": sorted(one.advice.items())} for one in lessons]
    write_marked(path, rows, _LESSONS, name=hospital.name, departments=hospital.departments, edition=edition)


def read_heading(path: Path) -> tuple[Hospital, str]:
    """With the edition of its lessons."""
    _, heading = read_marked(path, [])
    return Hospital(path.parent.name, heading["name"], tuple(heading["departments"])), heading["edition"]


def read_lessons(path: Path) -> tuple[list[Lesson], str]:
    """With their edition."""
    table, heading = read_marked(path, _LESSONS.names)
    return [_lesson(**row) for row in table.to_pylist()], heading.get("edition", "")


def read_owners(path: Path) -> pa.Table:
    return read_marked(path, ["source", "id", "patient"])[0]


def write_notes(path: Path, notes: Iterable[Note]) -> None:
    write_marked(path, [asdict(note) for note in sorted(notes, key=lambda one: (one.key, one.model))], _NOTES)


def read_notes(path: Path) -> list[Note]:
    rows = read_marked(path, _NOTES.names)[0].to_pylist()
    return [Note(**row | {"mistaken": tuple(row["mistaken"]), "saw": tuple(row["saw"])}) for row in rows]


def write_arrays(path: Path, arrays: Arrays) -> None:
    with atomically(path) as draft, draft.open("wb") as file:
        np.savez(file, **arrays)  # type: ignore[arg-type]


def read_arrays(path: Path) -> Arrays | None:
    """None if the file is missing or damaged, as it can be made again."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            return dict(arrays)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        return None


def _lesson(
    id: str, source: str, patient: str, answer: list[str], advice: list[tuple[str, float]], **visit: Any
) -> Lesson:
    visit |= {name: tuple(visit[name]) for name in ("present", "absent")}
    visit["turns"] = tuple(map(tuple, visit["turns"]))
    return Lesson(id, source, patient, Visit(**visit), tuple(answer), dict(advice))


def write_marked(path: Path, rows: list[dict[str, Any]], schema: pa.Schema, **heading: object) -> None:
    """With the format's version, and the heading."""
    marked = schema.with_metadata({"dxgraph": json.dumps({"format": _FORMAT, **heading})})
    write_table(pa.Table.from_pylist(rows, marked), path)


def read_marked(path: Path, columns: list[str]) -> tuple[pa.Table, dict[str, Any]]:
    """No rows if there is no file."""
    try:
        with pq.ParquetFile(path, pre_buffer=False) as file:
            heading = json.loads(file.schema_arrow.metadata[b"dxgraph"])
            if heading["format"] > _FORMAT:
                raise WorkspaceError(f"{path} was written by a newer dxgraph", "Upgrade dxgraph")
            return file.read(columns, use_threads=False), heading
    except FileNotFoundError:
        return pa.table({name: pa.array([], _TEXT) for name in columns}), {}
    except PermissionError:
        raise
    except (OSError, ValueError, KeyError, TypeError):
        raise WorkspaceError(
            f"{path} is damaged", "Restore it from a backup, or delete its folder and learn the files again"
        ) from None
