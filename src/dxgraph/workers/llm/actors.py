"""Runs an in-process model on Ray's workers. As for any stage, they get paths and never rows."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import pyarrow as pa

from dxgraph.kb.files import read_table, write_table
from dxgraph.models.llm.budget import Budget
from dxgraph.models.llm.exchange import Fault, Reply, Request
from dxgraph.models.llm.local import load_model
from dxgraph.workers.execution.executor import Executor
from dxgraph.workers.execution.tasks import Source, Task
from dxgraph.workers.llm.asking import request_as_text, request_in

_REQUESTS = pa.schema([("request", pa.string())])
_REPLIES = pa.schema([("reply", pa.string()), ("prompt", pa.int64()), ("completion", pa.int64())])
_PER_TASK = 32
# The most that a killed build has to ask again.
_PER_WAVE = 4096
_FILES = itertools.count()


class ActorBackend:
    def __init__(self, name: str, gpu: bool, budget: Budget, executor: Executor) -> None:
        self._stage = partial(_replies, name, gpu)
        self._gpu, self._budget, self._executor = gpu, budget, executor

    def check(self) -> None:
        self._executor.run([self._task([])])

    def close(self) -> None:
        """The executor owns the workers."""

    def answer(self, requests: Iterable[Request]) -> Iterator[tuple[Request, Reply]]:
        wave: list[Request] = []
        for request in requests:
            if len(wave) == _PER_WAVE or not self._budget.has_room(request):
                yield from self._answered(wave)
                wave = []
            self._budget.reserve(request)
            wave.append(request)
        yield from self._answered(wave)

    def _answered(self, wave: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        tasks = [self._task(wave[first : first + _PER_TASK]) for first in range(0, len(wave), _PER_TASK)]
        self._executor.run(tasks)
        rows = (row for task in tasks for row in read_table(task.outputs[0]).to_pylist())
        for request, row in zip(wave, rows, strict=True):
            self._budget.settle(request, row["prompt"], row["completion"])
            reply = json.loads(row["reply"])
            yield request, Fault(reply) if isinstance(reply, str) else reply
        for task in tasks:
            for path in (*task.sources[0].paths, *task.outputs):
                path.unlink()

    def _task(self, requests: Sequence[Request]) -> Task:
        asked, answered = (
            self._executor.scratch / f"{name}-{next(_FILES)}" for name in ("requests", "replies")
        )
        write_table(pa.table([list(map(request_as_text, requests))], schema=_REQUESTS), asked)
        return Task("", self._stage, [Source(_REQUESTS, [asked])], [answered], gpu=self._gpu)


def _replies(name: str, gpu: bool, requests: pa.Table) -> tuple[pa.Table]:
    found = load_model(name, gpu).replies(list(map(request_in, requests["request"].to_pylist())))
    rows = [{"reply": json.dumps(reply), "prompt": asked, "completion": said} for reply, asked, said in found]
    return (pa.Table.from_pylist(rows, _REPLIES),)
