"""Each hospital's lessons, in the private folder. They are the truth: every fit can be made from them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import portalocker
import pyarrow as pa

from dxgraph.ingest.identity import row_key
from dxgraph.kb import bank_files
from dxgraph.kb.bank_files import Arrays, Hospital, Note
from dxgraph.kb.files import remove
from dxgraph.kb.tombstones import Tombstones
from dxgraph.kb.workspace import Workspace
from dxgraph.schema.errors import InputError, WorkspaceError
from dxgraph.schema.ids import digest
from dxgraph.schema.visits import Lesson

__all__ = ["Banks", "Hospital", "Note", "content_of", "hospital_id", "lesson_key"]

_LESSONS, _NOTES, _VECTORS = "lessons.parquet", "notes.parquet", "vectors.npz"


class Intake(NamedTuple):
    added: int
    replaced: int
    unchanged: int
    left_out: int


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
    """Readers take no lock, as each file is replaced whole. Writers wait for each other."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._folder = workspace, workspace.guidance

    def hospitals(self) -> list[Hospital]:
        return [bank_files.read_heading(path)[0] for path in sorted(self._folder.glob(f"*/{_LESSONS}"))]

    def lessons(self, hospital: Hospital) -> list[Lesson]:
        return self.edition(hospital)[0]

    def edition(self, hospital: Hospital) -> tuple[list[Lesson], str]:
        """The lessons, and a hash of them that a fit is kept under."""
        return bank_files.read_lessons(self._folder / hospital.id / _LESSONS)

    def edition_name(self, hospital: Hospital) -> str:
        """That hash alone, or "" if there are no lessons."""
        lessons = self._folder / hospital.id / _LESSONS
        return bank_files.read_heading(lessons)[1] if lessons.exists() else ""

    def owners(self) -> list[pa.Table]:
        """The `source`, `id` and `patient` of each hospital's lessons."""
        return [bank_files.read_owners(path) for path in self._folder.glob(f"*/{_LESSONS}")]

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
        with self._writing():
            known = {one.id: one for one in self.hospitals()}.get(id := hospital_id(listed))
            hospital = Hospital(id, name or (known.name if known else ""), listed)
            held = {lesson_key(one): one for one in self.lessons(hospital)}
            tombstones = self._tombstones()
            taken = _uncovered(given, tombstones)
            # A lesson that turns out to be a forgotten patient's loses its older version too.
            kept = {key: one for key, one in _uncovered(held, tombstones).items() if key not in given} | taken
            check(list(kept.values()))
            replaced = {key for key in taken.keys() & held if _taught(taken[key]) != _taught(held[key])}
            if kept != held or hospital != known:
                self._replace(hospital, kept, outdated=replaced | (held.keys() - kept))
        added = len(taken.keys() - held)
        return hospital, Intake(
            added, len(replaced), len(taken) - added - len(replaced), len(given) - len(taken)
        )

    def purge(self, tombstones: Tombstones) -> int:
        """Deletes and counts the lessons that tombstones cover, with all that was made from them."""
        if not self._folder.exists():
            return 0
        removed = 0
        with self._writing():
            for hospital in self.hospitals():
                held = {lesson_key(one): one for one in self.lessons(hospital)}
                if gone := held.keys() - (kept := _uncovered(held, tombstones)):
                    self._replace(hospital, kept, outdated=gone)
                    removed += len(gone)
        return removed

    def notes(self, hospital: Hospital) -> list[Note]:
        return bank_files.read_notes(self._folder / hospital.id / _NOTES)

    def write_notes(self, hospital: Hospital, notes: Iterable[Note]) -> None:
        """Each replaces its model's note on its lesson. One that rests on a lesson now gone is not kept."""
        with self._writing():
            keys = set(map(lesson_key, self.lessons(hospital)))
            held = {(note.key, note.model): note for note in self.notes(hospital)}
            new = {(note.key, note.model): note for note in notes if keys.issuperset((note.key, *note.saw))}
            if held | new != held:
                bank_files.write_notes(self._folder / hospital.id / _NOTES, (held | new).values())

    def fit(self, hospital: Hospital, edition: str, method: int) -> Arrays | None:
        return bank_files.read_arrays(self._fit_path(hospital, edition, method))

    def keep_fit(self, hospital: Hospital, edition: str, method: int, arrays: Arrays) -> None:
        """Not if the lessons changed meanwhile, or the workspace is read-only: a fit only saves time."""
        with suppress(OSError), self._writing():
            if self.edition_name(hospital) == edition:
                self._remove_fits(hospital)
                bank_files.write_arrays(self._fit_path(hospital, edition, method), arrays)

    def vectors(self, hospital: Hospital) -> Arrays | None:
        return bank_files.read_arrays(self._folder / hospital.id / _VECTORS)

    def keep_vectors(self, hospital: Hospital, edition: str, arrays: Arrays) -> None:
        """Those of the lessons' texts, on the same terms as a fit."""
        with suppress(OSError), self._writing():
            if self.edition_name(hospital) == edition:
                bank_files.write_arrays(self._folder / hospital.id / _VECTORS, arrays)

    def _replace(self, hospital: Hospital, lessons: dict[str, Lesson], outdated: set[str]) -> None:
        """The lessons go last, so that a run that is killed leaves the next one something to find."""
        folder = self._folder / hospital.id
        self._remove_fits(hospital)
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
        bank_files.write_lessons(folder / _LESSONS, hospital, ordered, edition)

    def _fit_path(self, hospital: Hospital, edition: str, method: int) -> Path:
        return self._folder / hospital.id / f"fit-{method}-{edition}.npz"

    def _remove_fits(self, hospital: Hospital) -> None:
        for path in (self._folder / hospital.id).glob("fit-*"):
            remove(path)

    def _tombstones(self) -> Tombstones:
        """Read under the lock. `forget` publishes its tombstones before it takes that, so none is missed."""
        with closing(self._workspace.pin()) as generation:
            return Tombstones.of(generation)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        for folder in (self._folder.parent, self._folder):
            folder.mkdir(mode=0o700, exist_ok=True)
        with (self._folder / "banks.lock").open("a") as lock:
            try:
                portalocker.lock(lock, portalocker.LockFlags.EXCLUSIVE)
            except portalocker.LockException:
                raise WorkspaceError(
                    f"{lock.name} cannot be locked", "Keep the workspace on a file system that has locks"
                ) from None
            for draft in self._folder.glob("*/.*.tmp"):
                remove(draft)
            yield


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


def _uncovered(lessons: dict[str, Lesson], tombstones: Tombstones) -> dict[str, Lesson]:
    owners = {name: [getattr(one, name) for one in lessons.values()] for name in ("source", "id", "patient")}
    covered = tombstones.covered(pa.table(owners)).to_pylist()
    return {
        key: one for (key, one), is_covered in zip(lessons.items(), covered, strict=True) if not is_covered
    }
