"""A private folder of what is learnt: a shelf for each learner, with its lessons and what was fitted."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import portalocker
import pyarrow as pa

from dxgraph.kb import bank_files
from dxgraph.kb.bank_files import Arrays
from dxgraph.kb.files import remove
from dxgraph.kb.tombstones import Tombstones
from dxgraph.kb.workspace import Workspace
from dxgraph.schema.errors import WorkspaceError

_LESSONS = "lessons.parquet"

# It has a `source`, an `id` and a `patient`.
Owned = TypeVar("Owned")


class Intake(NamedTuple):
    added: int
    replaced: int
    unchanged: int
    left_out: int


class Shelves:
    """Readers take no lock, as each file is replaced whole. Writers wait for each other."""

    def __init__(self, workspace: Workspace, folder: Path) -> None:
        self._workspace, self.folder = workspace, folder

    def names(self) -> list[str]:
        return sorted(path.parent.name for path in self.folder.glob(f"*/{_LESSONS}"))

    def lessons(self, shelf: str) -> Path:
        return self.folder / shelf / _LESSONS

    def owners(self) -> list[pa.Table]:
        """The `source`, `id` and `patient` of each shelf's lessons."""
        return [bank_files.read_owners(self.lessons(shelf)) for shelf in self.names()]

    def edition(self, shelf: str) -> str:
        """A hash of its lessons, which a fit is kept under, or "" if it has none."""
        return str(bank_files.read_marked(self.lessons(shelf), [])[1].get("edition", ""))

    def fit(self, shelf: str, edition: str, method: int) -> Arrays | None:
        return bank_files.read_arrays(self._fit_path(shelf, edition, method))

    def keep_fit(self, shelf: str, edition: str, method: int, arrays: Arrays) -> None:
        """Not if the lessons changed meanwhile, or the workspace is read-only: a fit only saves time."""
        with suppress(OSError), self.writing():
            if self.edition(shelf) == edition:
                self.remove_fits(shelf)
                bank_files.write_arrays(self._fit_path(shelf, edition, method), arrays)

    def remove_fits(self, shelf: str) -> None:
        for path in (self.folder / shelf).glob("fit-*"):
            remove(path)

    def tombstones(self) -> Tombstones:
        """Read under the lock. `forget` publishes its tombstones before it takes that, so none is missed."""
        with closing(self._workspace.pin()) as generation:
            return Tombstones.of(generation)

    @contextmanager
    def writing(self) -> Iterator[None]:
        for folder in (self.folder.parent, self.folder):
            folder.mkdir(mode=0o700, exist_ok=True)
        with (self.folder / "banks.lock").open("a") as lock:
            try:
                portalocker.lock(lock, portalocker.LockFlags.EXCLUSIVE)
            except portalocker.LockException:
                raise WorkspaceError(
                    f"{lock.name} cannot be locked", "Keep the workspace on a file system that has locks"
                ) from None
            for draft in self.folder.glob("*/.*.tmp"):
                remove(draft)
            yield

    def _fit_path(self, shelf: str, edition: str, method: int) -> Path:
        return self.folder / shelf / f"fit-{method}-{edition}.npz"


def merged(
    held: Mapping[str, Owned],
    given: Mapping[str, Owned],
    tombstones: Tombstones,
    taught: Callable[[Owned], object],
) -> tuple[dict[str, Owned], set[str], Intake]:
    """The lessons to keep, and the keys of those held that are gone or now teach something else."""
    taken = uncovered(given, tombstones)
    # A lesson that turns out to be a forgotten patient's loses its older version too.
    kept = {key: one for key, one in uncovered(held, tombstones).items() if key not in given} | taken
    replaced = {key for key in taken.keys() & held if taught(taken[key]) != taught(held[key])}
    added = len(taken.keys() - held)
    intake = Intake(added, len(replaced), len(taken) - added - len(replaced), len(given) - len(taken))
    return kept, replaced | (held.keys() - kept), intake


def uncovered(lessons: Mapping[str, Owned], tombstones: Tombstones) -> dict[str, Owned]:
    owners = {name: [getattr(one, name) for one in lessons.values()] for name in ("source", "id", "patient")}
    covered = tombstones.covered(pa.table(owners)).to_pylist()
    return {
        key: one for (key, one), is_covered in zip(lessons.items(), covered, strict=True) if not is_covered
    }
