"""The workspace folder: immutable shards, a manifest, one builder, and readers that pin what they read."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import portalocker
import pyarrow as pa

from dxgraph.kb.files import atomically, read_table, remove
from dxgraph.kb.manifest import Manifest, read_manifest
from dxgraph.schema.errors import WorkspaceBusyError, WorkspaceError

# All that derives from records, other than a unit's count of them.
_PRIVATE_TABLES = frozenset({"records", "proposals", "record_rejections", "set_aside", "spill"})
_AREAS = ("public", "private")
_LOCK = "build.lock"


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._manifest = root / "manifest.json"

    def path(self, table: str, name: str) -> Path:
        return self.root / ("private" if table in _PRIVATE_TABLES else "public") / table / name

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def current(self) -> Manifest:
        """The manifest, or an empty one if no build has finished."""
        return read_manifest(self._manifest) if self._manifest.exists() else Manifest(uuid.uuid4().hex, 0)

    @contextmanager
    def building(self) -> Iterator[None]:
        """Holds the builder's lock, which the system releases if the process dies."""
        self._prepare()
        with (self.root / _LOCK).open("a") as lock:
            if not _try_lock(lock, portalocker.LockFlags.EXCLUSIVE):
                raise WorkspaceBusyError(f"Another build is running in {self.root}", "Wait until it ends")
            (self.root / "private").mkdir(mode=0o700, exist_ok=True)
            yield

    def _prepare(self) -> None:
        if self.root.exists() and not self.root.is_dir():
            raise WorkspaceError(f"{self.root} is a file", "Give a folder as the workspace")
        self.root.mkdir(parents=True, exist_ok=True)
        ours = (self.root / _LOCK).exists() or (self.root / "generations").exists()
        if not ours and any(not entry.name.startswith(".") for entry in self.root.iterdir()):
            raise WorkspaceError(
                f"{self.root} holds other files and is no workspace", "Give a new or empty folder"
            )

    def publish(self, manifest: Manifest) -> None:
        for path in (self._generation(manifest.generation), self._manifest):
            with atomically(path) as draft:
                draft.write_text(manifest.to_json(), "utf-8")

    def collect(self, current: Manifest) -> None:
        """Deletes every file that neither the current generation nor a pinned one needs."""
        needed = current.files
        for path in (self.root / "generations").iterdir():
            if path == self._generation(current.generation):
                continue
            with path.open() as generation:
                if not _try_lock(generation, portalocker.LockFlags.EXCLUSIVE):
                    needed |= read_manifest(path).files
                    continue
            path.unlink()
        for area in _AREAS:
            for path in (self.root / area).glob("*/*"):
                if self.relative(path) not in needed:
                    remove(path)

    def pin(self) -> "Generation":
        """The current generation, whose files stay until it is closed."""
        if not self._manifest.is_file():
            raise WorkspaceError(
                f"{self.root} holds no finished build", "Check the path, or run `dxgraph build` first"
            )
        while True:
            manifest = read_manifest(self._manifest)
            path = self._generation(manifest.generation)
            if not path.exists() and read_manifest(self._manifest) == manifest:
                raise _missing(path)
            try:
                pin = path.open()
            except FileNotFoundError:
                continue
            # Only a generation that is no longer current can be collected before the lock is taken.
            if _try_lock(pin, portalocker.LockFlags.SHARED) and read_manifest(self._manifest) == manifest:
                return Generation(self, manifest, pin)
            pin.close()

    def _generation(self, number: int) -> Path:
        return self.root / "generations" / f"{number}.json"


class Generation:
    """One version of a workspace's tables."""

    def __init__(self, workspace: Workspace, manifest: Manifest, pin: IO[str] | None = None) -> None:
        self.manifest = manifest
        self._root, self._pin = workspace.root, pin

    def shards(self, table: str) -> dict[str, Path]:
        return {name: self._root / path for name, path in self.manifest.tables.get(table, {}).items()}

    def read(self, table: str, schema: pa.Schema, shard: str | None = None) -> pa.Table:
        """The columns of `schema`, from one shard or from all."""
        paths = [path for name, path in self.shards(table).items() if shard in (None, name)]
        return pa.concat_tables([read_shard(path, schema.names) for path in paths] or [schema.empty_table()])

    def close(self) -> None:
        if self._pin:
            self._pin.close()


def read_shard(path: Path, columns: list[str] | None = None, bucket: int | None = None) -> pa.Table:
    try:
        return read_table(path, columns, bucket)
    except (OSError, pa.ArrowInvalid) as error:
        if isinstance(error, PermissionError):
            raise
        raise _missing(path) from None


def _missing(path: Path) -> WorkspaceError:
    return WorkspaceError(
        f"{path} is missing or damaged", "Restore the workspace from a backup, or build into a new folder"
    )


def _try_lock(file: IO[str], mode: portalocker.LockFlags) -> bool:
    try:
        portalocker.lock(file, mode | portalocker.LockFlags.NON_BLOCKING)
    except portalocker.LockException:
        return False
    return True
