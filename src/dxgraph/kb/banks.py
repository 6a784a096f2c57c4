"""Each hospital's lessons, in the private folder. They are the truth: every fit can be made from them."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

import pyarrow as pa

from dxgraph.ingest.identity import row_key
from dxgraph.kb import bank_files
from dxgraph.kb.bank_files import Arrays, Hospital, Note
from dxgraph.kb.files import remove
from dxgraph.kb.shelves import Intake, Shelves, merged, uncovered
from dxgraph.kb.tombstones import Tombstones
from dxgraph.kb.workspace import Workspace
from dxgraph.schema.errors import InputError
from dxgraph.schema.ids import digest
from dxgraph.schema.visits import Lesson

__all__ = ["Banks", "Hospital", "Note", "content_of", "hospital_id", "lesson_key"]

_NOTES, _VECTORS = "notes.parquet", "vectors.npz"


def hospital_id(departments: Iterable[str]) -> str:
    return digest("hospital", sorted(set(departments)))[:16]


def lesson_key(lesson: Lesson) -> str:
    return row_key(lesson.source, lesson.id)


def content_of(lesson: Lesson) -> str:
    """A hash of the visit and its answer, whoever they belong to."""
    age = lesson.visit.age
    return digest(
        vars(lesson.visit) | {"age": age if age is None else float(age)}, sorted(set(lesson.answer))
    )


class Banks:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._folder = workspace, workspace.guidance
        self._shelves = Shelves(workspace, self._folder)

    def hospitals(self) -> list[Hospital]:
        return [bank_files.read_heading(self._shelves.lessons(id))[0] for id in self._shelves.names()]

    def lessons(self, hospital: Hospital) -> list[Lesson]:
        return self.edition(hospital)[0]

    def edition(self, hospital: Hospital) -> tuple[list[Lesson], str]:
        """The lessons, and a hash of them that a fit is kept under."""
        return bank_files.read_lessons(self._shelves.lessons(hospital.id))

    def edition_name(self, hospital: Hospital) -> str:
        """That hash alone, or "" if there are no lessons."""
        return self._shelves.edition(hospital.id)

    def owners(self) -> list[pa.Table]:
        """The `source`, `id` and `patient` of each hospital's lessons."""
        return self._shelves.owners()

    def keys(self) -> set[str]:
        return {row_key(row["source"], row["id"]) for table in self.owners() for row in table.to_pylist()}

    def add(
        self,
        departments: Iterable[str],
        lessons: Iterable[Lesson],
        name: str,
        check: Callable[[list[Lesson]], object],
    ) -> tuple[Hospital, Intake]:
        """A lesson replaces one with its source and id. `check` can refuse the result before it is kept."""
        listed, given = tuple(sorted(set(departments))), _by_key(lessons)
        self._workspace.pin().close()  # before anything is written in a folder that is no workspace
        with self._shelves.writing():
            known = {one.id: one for one in self.hospitals()}.get(id := hospital_id(listed))
            hospital = Hospital(id, name or (known.name if known else ""), listed)
            held = {lesson_key(one): one for one in self.lessons(hospital)}
            kept, outdated, intake = merged(held, given, self._shelves.tombstones(), _taught)
            check(list(kept.values()))
            if kept != held or hospital != known:
                self._replace(hospital, kept, outdated)
        return hospital, intake

    def purge(self, tombstones: Tombstones) -> int:
        """Deletes and counts the lessons that tombstones cover, with all that was made from them."""
        if not self._folder.exists():
            return 0
        removed = 0
        with self._shelves.writing():
            for hospital in self.hospitals():
                held = {lesson_key(one): one for one in self.lessons(hospital)}
                if gone := held.keys() - (kept := uncovered(held, tombstones)):
                    self._replace(hospital, kept, outdated=gone)
                    removed += len(gone)
        return removed

    def notes(self, hospital: Hospital) -> list[Note]:
        return bank_files.read_notes(self._folder / hospital.id / _NOTES)

    def write_notes(self, hospital: Hospital, notes: Iterable[Note]) -> None:
        """Each replaces its model's note on its lesson. One that rests on a lesson now gone is not kept."""
        with self._shelves.writing():
            keys = set(map(lesson_key, self.lessons(hospital)))
            held = {(note.key, note.model): note for note in self.notes(hospital)}
            new = {(note.key, note.model): note for note in notes if keys.issuperset((note.key, *note.saw))}
            if held | new != held:
                bank_files.write_notes(self._folder / hospital.id / _NOTES, (held | new).values())

    def fit(self, hospital: Hospital, edition: str, method: int) -> Arrays | None:
        return self._shelves.fit(hospital.id, edition, method)

    def keep_fit(self, hospital: Hospital, edition: str, method: int, arrays: Arrays) -> None:
        self._shelves.keep_fit(hospital.id, edition, method, arrays)

    def vectors(self, hospital: Hospital) -> Arrays | None:
        return bank_files.read_arrays(self._folder / hospital.id / _VECTORS)

    def keep_vectors(self, hospital: Hospital, edition: str, arrays: Arrays) -> None:
        """Those of the lessons' texts, on the same terms as a fit."""
        with suppress(OSError), self._shelves.writing():
            if self.edition_name(hospital) == edition:
                bank_files.write_arrays(self._folder / hospital.id / _VECTORS, arrays)

    def _replace(self, hospital: Hospital, lessons: dict[str, Lesson], outdated: set[str]) -> None:
        """The lessons go last, so that a run that is killed leaves the next one something to find."""
        folder = self._folder / hospital.id
        self._shelves.remove_fits(hospital.id)
        if outdated:
            remove(folder / _VECTORS)
        notes = self.notes(hospital)
        if len(kept := [one for one in notes if outdated.isdisjoint((one.key, *one.saw))]) < len(notes):
            bank_files.write_notes(folder / _NOTES, kept)
        if not lessons:
            remove(folder)
            return
        ordered = [lessons[key] for key in sorted(lessons)]
        edition = digest([(lesson_key(one), _taught(one), _advice(one)) for one in ordered])
        bank_files.write_lessons(self._shelves.lessons(hospital.id), hospital, ordered, edition)


def _by_key(lessons: Iterable[Lesson]) -> dict[str, Lesson]:
    found: dict[str, tuple[int, Lesson]] = {}
    for number, given in enumerate(lessons, 1):
        lesson = replace(given, answer=tuple(sorted(set(given.answer))))
        first, other = found.setdefault(lesson_key(lesson), (number, lesson))
        if other is not lesson and _taught(other) != _taught(lesson):
            raise InputError(
                f"The hospital's rows {first:,} and {number:,} have the same source and id, but differ",
                "Give each row its own id, or none",
            )
    return {key: lesson for key, (_, lesson) in found.items()}


def _taught(lesson: Lesson) -> tuple[object, ...]:
    """All but the advice, which follows the graph."""
    return lesson.patient, content_of(lesson)


def _advice(lesson: Lesson) -> dict[str, float]:
    return {name: float(score) for name, score in lesson.advice.items()}
