"""Runs a stage's tasks on this machine's cores."""

import functools
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

import loky
import pyarrow as pa

from dxgraph.kb.files import write_table
from dxgraph.kb.workspace import read_shard
from dxgraph.language.lexicon import Lexicon, LexiconTables
from dxgraph.retrieval.lexical import LexicalRetriever, Retriever
from dxgraph.schema.errors import WorkerError
from dxgraph.schema.ids import BUCKETS

# Called with a stage's name, and how many of its steps are done out of how many.
Progress = Callable[[str, int, int], None]

# Below this, starting workers costs more than it saves.
_PARALLEL_FROM_BYTES = 400_000


@dataclass(frozen=True)
class Resources:
    """What a stage needs besides its rows. Each process loads it once."""

    lexicon_paths: tuple[Path, ...]
    index_path: Path | None = None

    @property
    def lexicon(self) -> Lexicon:
        return load_lexicon(self.lexicon_paths)

    @property
    def retriever(self) -> Retriever:
        assert self.index_path
        return LexicalRetriever(self.index_path)


@functools.lru_cache(maxsize=1)
def load_lexicon(paths: tuple[Path, ...]) -> Lexicon:
    return Lexicon(LexiconTables(*map(read_shard, paths)))


@dataclass(frozen=True)
class Source:
    """Shards read as one table; with `bucket`, only that bucket's rows."""

    schema: pa.Schema
    paths: Sequence[Path]
    bucket: int | None = None

    def read(self) -> pa.Table:
        shards = [read_shard(path, bucket=self.bucket) for path in self.paths]
        return pa.concat_tables(shards or [self.schema.empty_table()])


@dataclass(frozen=True)
class Task:
    """`stage` takes the resources and one table per source, and returns one table per output."""

    stage: Callable[..., Sequence[pa.Table]]
    resources: Resources
    sources: Sequence[Source]
    outputs: Sequence[Path]

    @property
    def is_done(self) -> bool:
        return all(path.exists() for path in self.outputs)

    def run(self) -> None:
        tables = self.stage(self.resources, *(source.read() for source in self.sources))
        for table, path in zip(tables, self.outputs, strict=True):
            write_table(table, path)


class LocalExecutor:
    def __init__(self, workers: int | None, progress: Progress) -> None:
        self._workers = min(workers or loky.cpu_count(), BUCKETS)
        self._asked_for = workers is not None
        self._progress = progress
        self._pool: loky.ProcessPoolExecutor | None = None

    def run(self, name: str, tasks: Sequence[Task]) -> None:
        """Runs the tasks whose outputs are not there yet."""
        pending = [task for task in tasks if not task.is_done]
        if not pending:
            return
        done = len(tasks) - len(pending)
        self._progress(name, done, len(tasks))
        finished = self._in_workers(pending) if self._is_worth_workers(pending) else map(Task.run, pending)
        for count, _ in enumerate(finished, done + 1):
            self._progress(name, count, len(tasks))

    def _in_workers(self, tasks: Sequence[Task]) -> Iterator[None]:
        self._pool = self._pool or loky.ProcessPoolExecutor(
            self._workers, initializer=_end_with_parent, initargs=(os.getpid(),)
        )
        try:
            for future in as_completed([self._pool.submit(task.run) for task in tasks]):
                yield future.result()
        except BrokenExecutor:
            raise WorkerError(
                "A worker process died, most likely for lack of memory",
                "Build again with fewer workers, which resumes",
            ) from None

    def _is_worth_workers(self, tasks: Sequence[Task]) -> bool:
        if self._workers == 1 or len(tasks) == 1:
            return False
        paths = {path for task in tasks for source in task.sources for path in source.paths}
        is_large = sum(path.stat().st_size for path in paths) >= _PARALLEL_FROM_BYTES
        return is_large or self._asked_for or self._pool is not None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)


def _end_with_parent(parent: int) -> None:
    """A worker whose builder was killed must not go on writing into the workspace."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the builder answers it
    threading.Thread(target=watch, daemon=True).start()
