"""The tables behind symptom–disease–department triples."""

from dataclasses import dataclass
from typing import Literal

import pyarrow as pa

_TEXT = pa.string()
_TEXTS = pa.list_(pa.string())

# A disease has a symptom, a department or another name, or a department is part of another.
FactKind = Literal["symptom", "department", "alias", "part_of"]

# An input table: one row for each cleaned thing that a row of a user's table says.
FACTS = pa.schema(
    [
        ("source", _TEXT),
        ("file", _TEXT),  # its name, without the folder
        ("row", pa.int64()),  # the line that it starts on
        ("kind", _TEXT),
        ("subject", _TEXT),  # a disease, or for `part_of` a department
        ("subject_id", _TEXT),  # a CURIE, if the table gives one
        ("object", _TEXT),  # empty for a department at the top of a tree
        ("object_id", _TEXT),
    ]
)

# One row for each source of each table. `place` is its path, and `report` a `TableReport` as JSON.
TABLE_FILES = pa.schema([(name, _TEXT) for name in ("source", "file", "place", "checksum", "report")])

# Why a link is in the graph. Fields of another basis are empty, and never null.
ORIGIN = pa.struct(
    [
        ("basis", _TEXT),  # "table", "corpus", "vocabulary", or the disease's "name"
        ("source", _TEXT),  # of the table or passage
        ("file", _TEXT),
        ("rows", pa.list_(pa.int64())),
        ("ref", _TEXT),  # the passage's own id
        ("title", _TEXT),
        ("quote", _TEXT),
        ("via", _TEXT),  # the vocabulary's class, or the words of the name, that gave the department
    ]
)
_ORIGINS = ("origins", pa.list_(ORIGIN))

# Symptoms that tables give to diseases, by concept id.
TABLE_LINKS = pa.schema([("finding", _TEXT), ("disease", _TEXT), _ORIGINS])
TREATED_IN = pa.schema([("disease", _TEXT), ("department", _TEXT), _ORIGINS])
# A department's origins are the rows of tables that place it in a tree. Most have none.
DEPARTMENTS = pa.schema([("id", _TEXT), ("name", _TEXT), ("synonyms", _TEXTS), ("parents", _TEXTS), _ORIGINS])

# Every symptom of every disease, once. `unit` is empty, and `confidence` null, if only tables have it.
SYMPTOM_LINKS = pa.schema(
    [
        ("finding", _TEXT),
        ("disease", _TEXT),
        ("status", _TEXT),  # "validated", else "imported" if a table has it, else "unconfirmed"
        ("unit", _TEXT),
        ("confidence", pa.float64()),
        ("tables", _TEXTS),  # the files that have it
    ]
)


@dataclass(frozen=True)
class TripleTables:
    """All of a graph's triples, as the two kinds of link that meet in a disease.

    `concepts` are as `NODES`, `symptoms` as `SYMPTOM_LINKS`, and the others as the schema of their name.
    """

    concepts: pa.Table
    symptoms: pa.Table
    treated_in: pa.Table
    departments: pa.Table
