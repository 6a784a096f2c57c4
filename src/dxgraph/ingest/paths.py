"""From the paths and URIs that a user gives to the files that are read."""

import glob
import hashlib
import os
import stat
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Literal

from dxgraph.ingest.decoding import read_document
from dxgraph.ingest.formats import EXTENSIONS, Format, format_of
from dxgraph.ingest.object_patterns import HIDDEN, WILDCARD, find_objects
from dxgraph.ingest.objects import StoredObject
from dxgraph.ingest.rows import RowError, access_error, file_error, file_error_from, printable
from dxgraph.ingest.text_rows import check_document
from dxgraph.ingest.uris import Location, locate
from dxgraph.schema.errors import InputError

Kind = Literal["corpus", "records", "vocab", "triples"]


@dataclass(frozen=True)
class InputFile:
    """`name` is the path below the folder given, or the file's name. It is a text file's row id."""

    path: Location
    name: str

    @property
    def place(self) -> str:
        """One printable name for the file, whatever path led to it."""
        return printable(self.path.resolve() if isinstance(self.path, Path) else self.path)

    def checksum(self) -> str:
        """Changes when the content does. A local file is read for it, as its time can be set at will."""
        if isinstance(self.path, StoredObject):
            return self.path.checksum()
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def is_inside(self, folder: Path) -> bool:
        return isinstance(self.path, Path) and self.path.resolve().is_relative_to(folder.resolve())


@dataclass(frozen=True)
class FoundFiles:
    """`skipped` holds what a folder or glob took in that is not of a type that is read."""

    files: list[InputFile]
    skipped: list[InputFile]


def find_files(
    patterns: Sequence[str | os.PathLike[str]], kind: Kind, also: Callable[[Location], bool] | None = None
) -> FoundFiles:
    """Expand files, folders and globs, local or on object storage. Each must give something to read.

    `also` takes in files of other types than those of the kind.
    """
    files: list[InputFile] = []
    skipped: list[InputFile] = []
    for pattern in map(locate, patterns):
        try:
            found = _find(pattern, kind, also)
        except OSError as error:
            raise access_error(error.filename or pattern, error) from None
        files += found.files
        skipped += found.skipped
    return FoundFiles(_distinct(files), _distinct(skipped))


def _distinct(files: list[InputFile]) -> list[InputFile]:
    # The longest name wins, so that the order of the patterns cannot change an id.
    by_name = sorted(files, key=lambda file: (len(file.name), file.name, _order(file)))
    return sorted({file.place: file for file in by_name}.values(), key=_order)


def _order(file: InputFile) -> list[str]:
    return str(file.path).split("/")


def _find(pattern: str | StoredObject, kind: Kind, also: Callable[[Location], bool] | None) -> FoundFiles:
    if not pattern:
        raise InputError(f"An empty path was given as {kind}", "Give a file, a folder or a glob")
    found = FoundFiles([], [])
    for path, name in _local_files(pattern) if isinstance(pattern, str) else find_objects(pattern):
        # A folder's text files are its notes, so a table in one has to be asked for.
        is_named_table = kind == "triples" and str(pattern).lower().endswith((".txt", ".txt.gz"))
        if format_of(path) in _formats(kind) or is_named_table or (also and also(path)):
            _check_file(path)
            found.files.append(InputFile(path, name))
        else:
            found.skipped.append(InputFile(path, name))
    if not found.files:
        given = Path(pattern) if isinstance(pattern, str) else pattern
        named = [file.path for file in found.skipped] == [given]
        cause = "is not of a type that is read" if named else "holds no file of a type that is read"
        extensions = ", ".join(name for name, format in EXTENSIONS.items() if format in _formats(kind))
        extensions += ", or a Babelon or SSSOM table" if also else ""
        raise file_error(pattern, f"{cause} as {kind}", f"Give one of: {extensions}")
    if kind != "triples":
        _check_some_text(pattern, found.files)
    return found


def _local_files(pattern: str) -> Iterator[tuple[Path, str]]:
    base, matches = _expand(pattern)
    for match in matches:
        for path in _walk(match, set()):
            yield path, printable(path.relative_to(base).as_posix())


def _formats(kind: Kind) -> set[Format]:
    if kind == "triples":
        return {Format.JSON, Format.CSV, Format.PARQUET}
    return {Format.OBO} if kind == "vocab" else set(Format) - {Format.OBO}


def _expand(pattern: str) -> tuple[Path, list[Path]]:
    """The folder that names are relative to, and what the pattern matches."""
    path = Path(pattern if os.path.lexists(pattern) else os.path.expanduser(pattern))  # noqa: PTH111
    if os.path.lexists(path) or not WILDCARD.search(pattern):
        return path if stat.S_ISDIR(path.stat().st_mode) else path.parent, [path]
    base = Path(*takewhile(lambda part: not WILDCARD.search(part), path.parts))
    while (deeper := base / path.parts[len(base.parts)]).is_dir():  # a real folder such as "notes [old]"
        base = deeper
    # Unlike Path.glob, this leaves hidden files out, as a shell does.
    names = glob.glob(str(path.relative_to(base)), root_dir=base, recursive=True)  # noqa: PTH207
    if not names:
        raise file_error(pattern, "matches no file", "Check the pattern")
    matches = {base / name for name in names}
    return base, sorted(match for match in matches if matches.isdisjoint(match.parents))


def _walk(path: Path, visited: set[Path]) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    elif (real := path.resolve()) not in visited:  # links can form a loop
        visited.add(real)
        for child in sorted(path.iterdir()):
            if not child.name.startswith(HIDDEN):
                yield from _walk(child, visited)


def _check_file(path: Location) -> None:
    if isinstance(path, StoredObject):
        size = path.size
    elif stat.S_ISREG((status := path.stat()).st_mode):
        path.open("rb").close()
        size = status.st_size
    else:
        raise file_error(path, "is not a regular file", "Save its content to a file, and give that")
    if not size and format_of(path) is not Format.TEXT:
        raise file_error(path, "is empty", "Fill it or leave it out")


def _check_some_text(pattern: str | StoredObject, files: list[InputFile]) -> None:
    """A bad text file is only a bad row, unless the pattern gives nothing else."""
    causes = []
    for file in files:
        if format_of(file.path) is not Format.TEXT:
            return
        try:
            check_document(read_document(file.path))
        except RowError as error:
            causes.append(str(error))
        else:
            return
    raise file_error_from(pattern, "has no text that can be read", causes[0])
