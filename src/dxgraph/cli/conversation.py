"""An interview in a terminal. Questions go to standard error, so that only the result is output."""

import sys
from collections.abc import Iterator
from dataclasses import asdict

import dxgraph
from dxgraph.cli.display import note, one_line, wrapped
from dxgraph.schema.errors import InputError
from dxgraph.schema.interviews import InterviewReason, Turn
from dxgraph.schema.jsonl import json_line
from dxgraph.schema.visits import Sex

_HOW = "A research tool, not a doctor. Answer yes, no, not sure, or in your own words. `stop` ends it."
_STOP = {"stop", "quit", "exit", "done", "结束", "退出"}
_ENDINGS = {
    "sure": "One diagnosis stands out",
    "concluded": "The model chose to conclude",
    "max_turns": "No more questions were allowed",
    "nothing_to_ask": "No further question would tell anything",
    "red_flag": "A red flag ended it",
    "stopped": "It was stopped",
}
_REASONS_SHOWN = 3


def held(
    interviewer: "dxgraph.Interviewer", text: str, age: str | None, sex: Sex | None, max_turns: int
) -> Turn:
    note(_HOW)
    text = text or _answer("What is the trouble?") or ""
    turn = interviewer.start(text, age=age, sex=sex, max_turns=max_turns)
    while turn.question:
        answer = _answer(turn.question.text)
        try:
            turn = (
                interviewer.conclude(turn.state) if answer is None else interviewer.reply(turn.state, answer)
            )
        except InputError as error:
            note(str(error))
    return turn


def _answer(question: str) -> str | None:
    """None if the patient stops. An empty line asks again."""
    print(f"\n{one_line(question)}", file=sys.stderr)
    while True:
        print("> ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.buffer.readline().decode(sys.stdin.encoding, "replace").lstrip("\ufeff")
        if not line or line.strip().casefold().rstrip(".。") in _STOP:
            return None
        if line.strip():
            return line.strip()


def as_json(id: str | int, turn: Turn, error: str | None = None) -> str:
    result = {
        key: value for key, value in asdict(turn).items() if key not in ("state", "question", "hypotheses")
    }
    return json_line({"id": id, **result} | ({"error": error} if error else {}))


def conclusion(turn: Turn) -> str:
    return "\n".join(_lines(turn))


def _lines(turn: Turn) -> Iterator[str]:
    yield ""
    if turn.note:
        yield wrapped(("URGENT: " if turn.urgent else "") + turn.note, "")
    yield from (wrapped(f'red flag: {flag.name} ("{flag.text}")', "   ") for flag in turn.red_flags)
    count = len(turn.questions)
    yield f"{_ENDINGS[turn.ended or 'stopped']}, after {count} question{'s' * (count != 1)}."
    for place, diagnosis in enumerate(turn.diagnoses, 1):
        yield wrapped(f"{place}. {diagnosis.name} ({diagnosis.score:.2f})", "")
        yield from (_reason("for", one) for one in diagnosis.reasons[:_REASONS_SHOWN])
        yield from (_reason("against", one) for one in diagnosis.against[:_REASONS_SHOWN])
    if turn.department:
        yield wrapped(f"Department: {turn.department}", "")


def _reason(side: str, reason: InterviewReason) -> str:
    said = f'{reason.finding.name} ("{reason.text}")'
    return wrapped(f"{side}: {said} [{reason.status}] {reason.explanation}", "   ")
