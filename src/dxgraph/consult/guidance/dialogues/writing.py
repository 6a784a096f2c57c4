"""Words each case as a dialogue, and writes them as JSON Lines."""

import itertools
import os
import random
import tomllib
from dataclasses import asdict
from importlib import resources
from pathlib import Path
from typing import Any, Literal

from dxgraph.consult.guidance.dialogues.cases import Case, Cases, Named
from dxgraph.consult.guidance.dialogues.patients import NEWBORN_DAYS
from dxgraph.ingest.visits_lists import Departments, read_departments
from dxgraph.kb.files import atomically
from dxgraph.language.chinese import is_chinese
from dxgraph.queries.graph import Graph, triple_tables
from dxgraph.schema.errors import InputError
from dxgraph.schema.ids import digest
from dxgraph.schema.jsonl import json_line

MOST_DIALOGUES = 1_000_000
SOURCE = "template dialogues"
_SPEAKS_FOR_SELF_FROM = 14


def write_dialogues(
    graph: Graph,
    out: str | os.PathLike[str],
    *,
    count: int = 100,
    seed: int = 0,
    language: Literal["en", "zh"] | None = None,
    departments: Departments = (),
) -> None:
    """Writes `count` front-desk dialogues made from the graph's triples, which `Guide` can read and learn.

    With `departments`, a hospital's own list, each answer is one of those. The language is by default that of
    the list, or else English if the graph has triples in it.
    """
    path = checked_output(out, count)
    templates = tomllib.loads((resources.files(__package__) / "data/templates.toml").read_text("utf-8"))
    if language is not None and language not in templates:
        raise InputError(f"There are no templates in {language!r}", "Give en or zh")
    hospital, triples = read_departments(departments), triple_tables(graph)
    languages = ["zh", "en"] if is_chinese("".join(hospital)) else ["en", "zh"]
    for tried in [language] if language else languages:
        chance = random.Random(seed)
        cases = Cases(triples, tried, hospital).drawn(chance)
        if first := next(cases, None):
            with atomically(path) as draft, draft.open("w", encoding="utf-8") as file:
                for number, case in enumerate(itertools.islice(itertools.chain([first], cases), count)):
                    row = _row(case, templates[tried], chance) | (
                        {"departments": hospital} if hospital else {}
                    )
                    file.write(json_line({"id": digest(number, row), **row}) + "\n")
            return
    raise InputError(
        "The graph has no triple"
        + {"en": " with English names", "zh": " with Chinese names", None: ""}[language]
        + (" for any of these departments" if hospital else ""),
        "Build it with --triples or a corpus, or change --language or --departments",
    )


def checked_output(out: str | os.PathLike[str], count: int) -> Path:
    if not 1 <= count <= MOST_DIALOGUES:
        raise InputError(f"{count:,} dialogues cannot be written", f"Ask for 1 to {MOST_DIALOGUES:,}")
    path = Path(out)
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} cannot be written", "Name a file in a folder that exists")
    return path


def _row(case: Case, templates: dict[str, Any], chance: random.Random) -> dict[str, object]:
    """The guidance is kept out of `text`, where it would give the answer away."""
    asked = [(one, "yes") for one in case.confirmed] + [(one, "no") for one in case.denied]
    chance.shuffle(asked)
    lines = [templates["patient"] + _complaint(case, templates, chance)]
    for symptom, answer in asked:
        for speaker, intent in (("staff", "inquiry"), ("patient", answer)):
            lines.append(
                templates[speaker] + chance.choice(templates[intent]).format(symptom=_spoken(symptom))
            )
    return {
        "source": SOURCE,
        "text": "\n".join(lines),
        "age": case.patient.age,
        "sex": case.patient.sex,
        "department": case.answer,
        "guidance": chance.choice(templates["guidance"]).format(department=case.answer),
        "triples": [
            {
                "finding": asdict(symptom),
                "disease": asdict(case.disease),
                "department": asdict(case.department),
                "status": case.statuses[symptom.id],
            }
            for symptom in (*case.told, *case.confirmed)
        ],
        "denied_findings": [asdict(symptom) for symptom in case.denied],
    }


def _complaint(case: Case, templates: dict[str, Any], chance: random.Random) -> str:
    *others, last = map(_spoken, case.told)
    symptoms = templates["and"].join(filter(None, (templates["comma"].join(others), last)))
    years = case.patient.years
    intent = "complaint" if years >= _SPEAKS_FOR_SELF_FROM else "complaint_for_child"
    return str(templates["who"]).format(
        text=chance.choice(templates[intent]).format(symptoms=symptoms),
        sex=templates[case.patient.sex],
        age=templates["years" if years else "days"].format(n=years or NEWBORN_DAYS),
    )


def _spoken(symptom: Named) -> str:
    """Inside a sentence, "Fever" loses its capital and "ST elevation" keeps it."""
    name = symptom.name
    return name[0].lower() + name[1:] if name[1:2].islower() else name
