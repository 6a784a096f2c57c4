"""Puts questions in lay words."""

import functools
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dxgraph.language.chinese import is_chinese
from dxgraph.schema.interviews import Question
from dxgraph.schema.results import Concept, Relation


def question_about(
    finding: Concept, relation: Relation = "symptom", *, synonyms: Sequence[str] = (), in_chinese: bool
) -> Question:
    name = next((one for one in (finding.name, *synonyms) if is_chinese(one) == in_chinese), finding.name)
    template = _lines(in_chinese)["symptom" if relation == "symptom" else "past"]
    return Question(template.format(finding=name), finding, relation)


def open_questions(in_chinese: bool) -> list[Question]:
    return [Question(text) for text in _lines(in_chinese)["open"]]


def line(name: str, in_chinese: bool) -> str:
    return str(_lines(in_chinese)[name])


@functools.cache
def _lines(in_chinese: bool) -> dict[str, Any]:
    lines = tomllib.loads((Path(__file__).parent / "data" / "speech.toml").read_text("utf-8"))
    return dict(lines["chinese" if in_chinese else "english"])
