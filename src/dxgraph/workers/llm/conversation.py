"""Runs a stage that asks a model: in rounds, between which the builder gets its questions answered."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.kb.files import move, read_table, remove
from dxgraph.models.llm.cache import ReplyCache
from dxgraph.schema.calls import Usage
from dxgraph.schema.ids import digest
from dxgraph.schema.settings import ROLES, Role, Settings
from dxgraph.workers.execution.tasks import Output, Source, Task
from dxgraph.workers.llm.asking import Asker, Wanted
from dxgraph.workers.llm.caller import Caller
from dxgraph.workers.plan import Plan


@dataclass(frozen=True)
class Part:
    """What one shard is made from."""

    sources: Sequence[Source]
    depends_on: object


class Conversation:
    """Unless it `may_call`, it goes by the cached replies alone and leaves the rest unanswered."""

    def __init__(self, caller: Caller, cache: Path, *, may_call: bool) -> None:
        self._caller, self._cache, self._may_call = caller, cache, may_call
        self.is_dry_run = caller.options.dry_run
        self._drafts = itertools.count()

    def run(
        self,
        plan: Plan,
        name: str,
        stage: Callable[..., Sequence[Output]],
        parts: Mapping[str, Part],
        tables: Sequence[str],
        *,
        gpu: bool = False,
    ) -> None:
        """`stage` takes an `Asker` and then its sources, and returns these tables."""
        pending = []
        for shard, part in parts.items():
            if not all(path.exists() for path in _outputs(plan, name, tables, shard, part.depends_on)):
                pending.append(shard)
        asking = partial(_asking, stage, self._cache, plan.settings.model_keys, self.is_dry_run)
        while pending:
            tasks = {
                shard: Task(
                    name, asking, parts[shard].sources, self._new_drafts(plan, len(tables) + 1), gpu=gpu
                )
                for shard in pending
            }
            plan.run(list(tasks.values()))
            pending = []
            for shard, task in tasks.items():
                lacking = read_table(task.outputs[-1], ["key"])["key"].to_pylist()
                if self._may_call and any(key not in self._caller.unusable for key in lacking):
                    pending.append(shard)
                    continue
                if self.is_dry_run:
                    self._caller.foresee(_questions(read_table(task.outputs[-1])))
                # Under another name if it is not whole, so that the next build makes it again.
                gaps = [self.is_dry_run, digest(sorted(lacking))] if lacking else []
                outputs = _outputs(plan, name, tables, shard, parts[shard].depends_on, *gaps)
                for draft, output in zip(task.outputs, outputs, strict=True):
                    if not output.exists():
                        move(draft, output)
            self._answer(plan.settings, [tasks[shard].outputs[-1] for shard in pending])
            for draft in (draft for shard in pending for draft in tasks[shard].outputs):
                remove(draft)

    def usage(self) -> Usage:
        return self._caller.usage()

    def _new_drafts(self, plan: Plan, count: int) -> list[Path]:
        return [plan.place("spill", "round", next(self._drafts)) for _ in range(count)]

    def _answer(self, settings: Settings, paths: Sequence[Path]) -> None:
        for role in ROLES:
            keys = {
                key
                for path in paths
                for key in _of(role, read_table(path, ["role", "key"]))["key"].to_pylist()
            }
            if total := len(keys - self._caller.unusable.keys()):
                questions = (one for path in paths for one in _questions(_of(role, read_table(path))))
                self._caller.answer(settings, role, questions, total)


def _outputs(plan: Plan, name: str, tables: Sequence[str], shard: str, *depends_on: object) -> list[Path]:
    lacking = plan.outputs(["unanswered"], f"{name} {shard}", *depends_on)
    return [*plan.outputs(tables, shard, *depends_on), *lacking]


def _of(role: Role, wanted: pa.Table) -> pa.Table:
    return wanted.filter(pc.equal(wanted["role"], role))


def _questions(wanted: pa.Table) -> Iterator[Wanted]:
    return (Wanted(**row) for batch in wanted.to_batches(256) for row in batch.to_pylist())


def _asking(
    stage: Callable[..., Sequence[Output]],
    cache: Path,
    models: Mapping[Role, str],
    guessing: bool,
    *rows: pa.Table,
) -> list[Output]:
    with closing(ReplyCache(cache, read_only=True)) as replies:
        asker = Asker(replies, models, guessing=guessing)
        return [*stage(asker, *rows), asker.wanted_table()]
