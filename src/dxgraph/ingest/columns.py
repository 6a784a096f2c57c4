"""Which column of a file holds what."""

import re
from collections.abc import Sequence
from functools import lru_cache

from dxgraph.ingest.rows import RowError

# Names in one group compete. An earlier group wins over a later one: MedRAG has both `content`
# and `contents`, and a `note` beside a `text` is a remark.
_NAMES = {
    "text": ["text", "content body note note_text passage", "contents page_content notes abstract"],
    "id": ["id", "_id record_id note_id passage_id chunk_id case_id"],
    "source": ["source", "publisher"],
    "article": ["article article_id", "doc_id document_id"],
    "title": ["title", "article_title"],
    "section": ["section", "section_title heading"],
    "synonyms": ["synonyms", "synonym aliases"],
    "url": ["url", "link"],
    "licence": ["licence license"],
    "patient": ["patient_id", "patient", "subject_id person_id mrn"],
    "encounter": ["encounter_id", "encounter", "visit_id hadm_id"],
    "diagnoses": ["diagnoses", "diagnosis dx"],
    "options": ["options", "choices"],
    "bare_id": ["id"],  # in a table of patients, unlike `note_id`, this is the patient's
}

NO_TEXT_COLUMN = "no column holds the text. Name it `text` (or `content`, `body` or `note`)"


class MissingColumnError(RowError):
    """A table lacks the column that its reader requires."""


def _plain(name: str) -> str:
    """`Patient ID`, `patientId` and `patient_id` are one name. Mongo's `_id` is not `id`."""
    name = name.strip().casefold()
    return name if name == "_id" else re.sub(r"[\s_\-#*:\ufeff]+", "", name)


class Columns:
    """The columns that one reader wants. It sees no others, and a table must have the first.

    A column that has no other names goes by its own.
    """

    def __init__(self, *wanted: str) -> None:
        self.required = wanted[0]
        self.missing = (
            NO_TEXT_COLUMN if wanted[0] == "text" else f"there is no `{wanted[0]}` column. Name it so"
        )
        self._known = {
            _plain(name): (column, rank, name)
            for column in wanted
            for rank, group in enumerate(_NAMES.get(column, [column]))
            for name in group.split()
        }
        # Every JSON row brings its own header, and nearly always the same one.
        self.locate = lru_cache(maxsize=64)(self._locate)

    def recognise(self, header: Sequence[str]) -> set[str]:
        return {self._known[name][0] for name in map(_plain, header) if name in self._known}

    def _locate(self, header: tuple[str, ...]) -> dict[str, int]:
        """The position of each wanted column that the header has."""
        matches = sorted(
            (*self._known[name], position)
            for position, name in enumerate(map(_plain, header))
            if name in self._known
        )
        best: dict[str, tuple[int, str, int]] = {}
        for column, rank, name, position in matches:
            best_rank, best_name, best_position = best.setdefault(column, (rank, name, position))
            if rank == best_rank and position != best_position:
                raise RowError(
                    f"the columns `{best_name}` and `{name}` compete for `{column}`. "
                    f"Keep one column named `{column}`, and rename or remove the other"
                )
        return {column: position for column, (_, _, position) in best.items()}
