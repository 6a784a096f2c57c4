"""Learn a task from answered cases, into the workspace's private folder.

examples:
  dxgraph learn guidance visits.jsonl --kb kb
  dxgraph learn guidance visits.csv --kb kb --departments ours.txt --source "St Mary's"
  dxgraph learn guidance visits.jsonl --kb kb --llm http://localhost:8000/v1 --llm-model NAME
"""

import argparse
from dataclasses import asdict

import dxgraph
from dxgraph.cli import display, models, options
from dxgraph.cli.progress import showing_progress
from dxgraph.schema.jsonl import json_line

_ROWS_NAMED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    tasks = parser.add_subparsers(metavar="TASK", required=True)
    summary = "Which of its departments a hospital sends each patient to."
    task = tasks.add_parser("guidance", help=summary, description=summary, allow_abbrev=False)
    task.add_argument("files", nargs="+", metavar="FILE", help="visits with a `department` or an `answer`")
    options.add_kb(task)
    options.add_departments(task)
    task.add_argument("--source", type=options.text, metavar="NAME", help="of the rows that name none")
    options.add_json(task)
    models.add_guiding_model(task, "have a model answer each visit, and reflect on its mistakes")


def run(arguments: argparse.Namespace) -> None:
    with showing_progress() as progress:
        report = dxgraph.learn_guidance(
            arguments.kb,
            arguments.files,
            departments=arguments.departments,
            source=arguments.source,
            dense=arguments.dense,
            progress=progress,
            **models.chosen(arguments),
        )
    for row in report.set_aside[:_ROWS_NAMED]:
        display.note(f"Not learnt: {row.file}, line {row.line}: {row.cause}")
    if len(report.set_aside) > _ROWS_NAMED:
        display.note(f"{len(report.set_aside):,} rows in all were not learnt. --json lists them.")
    if unanswered := [row for one in report.hospitals if one.model for row in one.model.unanswered]:
        for lesson in unanswered[:_ROWS_NAMED]:
            display.note(f"Lesson {lesson.id}: {lesson.cause}")
        display.note(f"Lessons that the model did not answer: {len(unanswered):,}. The next run asks again.")
    print(json_line(asdict(report)) if arguments.json else _summary(report))


def _summary(report: dxgraph.LearningReport) -> str:
    counted = ("added", "replaced", "unchanged", "left_out", "experiences", "reflections")
    rows = [
        {"hospital": one.name or one.id, "departments": len(one.departments)}
        | {name.replace("_", " "): f"{getattr(one, name):,}" for name in counted}
        for one in report.hospitals
    ]
    notes = [
        display.wrapped(
            f"Answers of {one.name or one.id} that are off its list: {', '.join(one.off_list)}", ""
        )
        for one in report.hospitals
        if one.off_list
    ]
    notes += [
        display.one_line(f"The model, at {one.name or one.id}:")
        + f"\n{one.model.experiences:,} right, {one.model.reflections:,} right after a reflection, "
        f"{one.model.still_wrong:,} still wrong"
        for one in report.hospitals
        if one.model
    ]
    return "\n\n".join([display.table(rows), *notes])
