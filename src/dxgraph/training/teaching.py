"""Has a teacher work through records, trains a student on what passed validation, and compares the two."""

import os
import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from dxgraph.kb.files import atomically
from dxgraph.kb.trainings import list_rows, rows_learnt_from, trainings_in
from dxgraph.kb.workspace import Generation, Workspace
from dxgraph.models.extras import library
from dxgraph.models.llm.cache import ReplyCache
from dxgraph.schema.calls import CallLimits
from dxgraph.schema.errors import InputError, WorkspaceError
from dxgraph.schema.jsonl import json_line
from dxgraph.schema.settings import LOCAL, Settings
from dxgraph.schema.training import Score, TrainingReport
from dxgraph.training.comparison import score
from dxgraph.training.lessons import Lessons, lessons_from
from dxgraph.training.split import split
from dxgraph.training.tuning import tune
from dxgraph.workers.build import ignore_progress
from dxgraph.workers.dense.pipeline import indexes_of
from dxgraph.workers.execution.tasks import Progress
from dxgraph.workers.llm.caller import Caller
from dxgraph.workers.llm.extractor import Record
from dxgraph.workers.llm.library import Library
from dxgraph.workers.llm.options import CallOptions, ModelChoice, ModelName, check_calls, with_language_models
from dxgraph.workers.resources import LEXICON_TABLES, Resources

_NAME = re.compile(r"\w[\w.-]{0,63}")


def train(
    kb: str | os.PathLike[str],
    *,
    llm: str | None = None,
    llm_model: ModelName = None,
    validator: str | None = None,
    validator_model: ModelName = None,
    student: ModelName = None,
    name: str = "student",
    records: int = 200,
    held_out: int = 50,
    samples: int = 4,
    epochs: int = 3,
    limits: CallLimits | None = None,
    send_records: bool = False,
    gpu: bool = False,
    progress: Progress | None = None,
) -> TrainingReport:
    """Writes training data to `private/training/<name>` in the workspace, and with a `student`, its adapter.

    The teacher and the validator are named as for `build`, and default to the workspace's. The teacher gives
    `samples` replies to each prompt on this many `records`, and the models are compared on `held_out` others.
    The graph and the workspace's settings do not change.
    """
    _check(name, records=records, held_out=held_out, samples=samples, epochs=epochs)
    workspace, progress = Workspace(kb), progress or ignore_progress
    workspace.pin().close()  # before the lock, which would make a workspace of any folder
    with workspace.building():
        generation = Generation(workspace, workspace.current())
        if not (llm or generation.manifest.settings.llm):
            raise InputError("Training needs a teacher", "Add --llm URL --llm-model NAME")
        choice = ModelChoice(llm, llm_model, validator, validator_model, "sekad")
        teacher = with_language_models(replace(generation.manifest.settings, ner=""), choice)
        folder = workspace.training / name
        settings = generation.manifest.settings
        inside = [Path(one) for one in (teacher.llm_model, teacher.validator_model) if one]
        if any(one.is_relative_to(folder.resolve()) for one in (*inside, Path(settings.llm_model))):
            raise InputError(f"The training {name} holds a model that is in use", "Give another --name")
        learnt, unseen = split(generation, records, held_out)
        options = CallOptions(limits or CallLimits(), send_records, gpu=gpu)
        check_calls(teacher, options, has_records=True)
        with closing(Caller(ReplyCache(workspace.replies), options, progress)) as caller:
            school = _School(generation, teacher, caller, gpu)
            if student:
                library("trl")
                caller.check(school.with_model(student))
            lessons = school.lessons(learnt, samples)
            for other in trainings_in(workspace.training):  # an adapter passes on what it learnt
                if any(
                    Path(one).resolve().is_relative_to(other.resolve()) for one in (*inside, student or ".")
                ):
                    lessons.keys |= rows_learnt_from(other) or set()
            files = _write(lessons, folder)
            rows = {path.name: len(lessons.rows[path.stem]) for path in files}
            if not student:
                return TrainingReport(str(folder), len(learnt), rows, None, None, {}, caller.usage())
            adapter = folder / "adapter"
            supervised, preferences = (
                [one for one in files if one.stem.endswith(kind)] for kind in ("sft", "dpo")
            )
            tuning = tune(
                os.fspath(student),
                supervised,
                preferences,
                adapter,
                epochs=epochs,
                gpu=gpu,
                progress=progress,
            )
            models = {
                "teacher": teacher,
                "base": school.with_model(student),
                "student": school.with_model(adapter),
            }
            scores = {part: school.score(model, unseen) for part, model in models.items()}
            return TrainingReport(
                str(folder), len(learnt), rows, str(adapter), tuning, scores, caller.usage()
            )


class _School:
    def __init__(self, generation: Generation, teacher: Settings, caller: Caller, gpu: bool) -> None:
        indexes = indexes_of(generation)
        if not all(map(generation.is_whole, (indexes.lexical, *indexes.parts))):
            raise WorkspaceError(
                "The workspace's search index is missing or damaged", "Run `dxgraph build` first"
            )
        lexicon = tuple(generation.shards(table)["all"] for table in LEXICON_TABLES)
        self._resources = Resources(lexicon, teacher, indexes.lexical)
        self._library, self._caller = Library(self._resources, indexes, gpu), caller
        caller.check(teacher)

    def with_model(self, name: str | os.PathLike[str]) -> Settings:
        """All models face the teacher's validator."""
        teacher = self._resources.settings
        return with_language_models(teacher, ModelChoice(LOCAL, name, *teacher.model_of("validator")))

    def lessons(self, records: Sequence[Record], samples: int) -> Lessons:
        work = partial(lessons_from, self._resources, self._library, records, samples)
        lessons = self._caller.until_answered(self._resources.settings, work)
        if not lessons.keys:
            raise InputError(
                f"Nothing that the teacher made of {len(records):,} records passed validation",
                "Give more --records, a better teacher, or a corpus with two articles on their diagnoses",
            )
        return lessons

    def score(self, settings: Settings, records: Sequence[Record]) -> Score:
        work = partial(score, replace(self._resources, settings=settings), self._library, records)
        return self._caller.until_answered(settings, work)


def _check(name: str, **counts: int) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a training", "Use letters, digits, dots and dashes")
    for option, count in counts.items():
        if count < 1:
            raise InputError(f"--{option.replace('_', '-')} is {count}", "Give 1 or more")


def _write(lessons: Lessons, folder: Path) -> list[Path]:
    # First, and with those of any adapter that is still there, so that `forget` finds whatever holds a row.
    list_rows(folder, lessons.keys | (rows_learnt_from(folder) or set()))
    for name, rows in lessons.rows.items():
        with atomically(folder / f"{name}.jsonl") as draft:
            draft.write_text("".join(f"{json_line(row)}\n" for row in rows), "utf-8")
    return [folder / f"{name}.jsonl" for name in lessons.rows]
