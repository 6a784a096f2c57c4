"""Puts questions in lay words."""

import functools
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dxgraph.consult.lay_words import in_lay_words
from dxgraph.language.chinese import is_chinese
from dxgraph.schema.interviews import Question
from dxgraph.schema.results import Concept, Relation


def question_about(
    finding: Concept, relation: Relation = "symptom", *, synonyms: Sequence[str] = (), in_chinese: bool
) -> Question:
    """No question says "you", as the patient may be a child that someone else speaks for."""
    name = next((one for one in (finding.name, *synonyms) if is_chinese(one) == in_chinese), finding.name)
    lines, words = _lines(in_chinese), in_lay_words(name)
    is_test = re.search(lines["is_test"], name)
    template = lines["past" if relation != "symptom" else "test" if is_test else "symptom"]
    return Question(template.format(finding=words), finding, relation)


def open_questions(in_chinese: bool) -> list[Question]:
    return [Question(text) for text in _lines(in_chinese)["open"]]


def line(name: str, in_chinese: bool) -> str:
    return str(_lines(in_chinese)[name])


@functools.cache
def _lines(in_chinese: bool) -> dict[str, Any]:
    lines = tomllib.loads((Path(__file__).parent / "data" / "speech.toml").read_text("utf-8"))
    return dict(lines["chinese" if in_chinese else "english"])
