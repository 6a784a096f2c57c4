"""Replies on disk, so that none is paid for twice. It keeps a hash of each prompt, and not its text."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dxgraph.models.llm.exchange import SAMPLING_TEMPERATURE, Fault, Request
from dxgraph.schema.errors import WorkspaceError
from dxgraph.schema.ids import digest

_TABLES = """
CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, asked TEXT, reply TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS held (row TEXT, key TEXT, PRIMARY KEY (row, key)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS postponed (key TEXT PRIMARY KEY, fault TEXT) WITHOUT ROWID;
"""


def key_of(model: str, request: Request) -> str:
    sampling = (request.sample, SAMPLING_TEMPERATURE) if request.sample else None
    return digest(model, request.messages, request.schema, request.max_tokens, sampling)


class ReplyCache:
    """With no `path` it is in memory. Readers take no lock, so nothing may write while one is open."""

    def __init__(self, path: Path | None, *, read_only: bool = False) -> None:
        self._path = path
        with self._reporting():
            if path and read_only:
                self._database = sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)
            else:
                self._database = sqlite3.connect(path or ":memory:", check_same_thread=False)
                self._database.executescript(f"PRAGMA secure_delete = ON; {_TABLES}")

    def get(self, key: str) -> Any:
        """None if there is no reply."""
        with self._reporting():
            found = self._database.execute("SELECT reply FROM replies WHERE key = ?", [key]).fetchone()
            return json.loads(found[0]) if found else None

    def put(self, key: str, asked: str, reply: object, rows: Sequence[str]) -> None:
        """`asked` names the model and its role, and `rows` the inputs whose text the prompt held."""
        with self._reporting(), self._database as database:
            database.execute("REPLACE INTO replies VALUES (?, ?, ?)", [key, asked, json.dumps(reply)])
            database.executemany("REPLACE INTO held VALUES (?, ?)", [(row, key) for row in rows])

    def has_any(self, asked: str) -> bool:
        with self._reporting():
            return bool(self._database.execute("SELECT 1 FROM replies WHERE asked = ?", [asked]).fetchone())

    def postponed(self) -> dict[str, Fault]:
        with self._reporting():
            return {key: Fault(fault) for key, fault in self._database.execute("SELECT * FROM postponed")}

    def postpone(self, faults: Mapping[str, Fault]) -> None:
        """These take the place of any others."""
        with self._reporting(), self._database as database:
            database.execute("DELETE FROM postponed")
            database.executemany(
                "INSERT INTO postponed VALUES (?, ?)", [(key, str(one)) for key, one in faults.items()]
            )

    def rows(self) -> set[str]:
        with self._reporting():
            return {row for (row,) in self._database.execute("SELECT DISTINCT row FROM held")}

    def purge(self, rows: Iterable[str]) -> None:
        """Overwrites the replies to every prompt that held one of these rows."""
        gone = [(row,) for row in rows]
        with self._reporting(), self._database as database:
            database.executemany(
                "DELETE FROM replies WHERE key IN (SELECT key FROM held WHERE row = ?)", gone
            )
            database.execute("DELETE FROM held WHERE key NOT IN (SELECT key FROM replies)")

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, ValueError) as error:
            raise WorkspaceError(
                f"The cache of replies {self._path} cannot be used ({error})",
                "Check its permissions and free space. If it is damaged, restore or delete it",
            ) from None
