"""The options that shape a simulated patient, and `interview --simulate`."""

import argparse
from collections.abc import Iterator

import dxgraph
from dxgraph.cli import conversation, display, options
from dxgraph.schema.errors import InputError
from dxgraph.schema.interviews import DETAILS, TRAITS, Persona, SimulatedRow

PERSONA_OPTIONS = (*TRAITS, "vague")
_ABOUT = {
    "language": "how well the patient speaks the language",
    "personality": "how the patient behaves",
    "recall": "how much the patient remembers of the past",
    "confusion": "how confused the patient is",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("simulated patients")
    group.add_argument("--simulate", metavar="FILE", help="play each row: symptom lists, facts or a text")
    group.add_argument("--seed", type=options.count, metavar="N", help="of a persona's draws (default: 0)")
    add_patient(group)


def add_patient(parser: argparse._ActionsContainer) -> None:
    for trait, choices in TRAITS.items():
        parser.add_argument(f"--{trait}", choices=choices, help=f"{_ABOUT[trait]} (default: {choices[0]})")
    parser.add_argument(
        "--vague",
        nargs="?",
        const=DETAILS,
        type=lambda given: tuple(map(str.strip, given.split(","))),
        metavar="DETAILS",
        help=f"the patient is vague about some of {','.join(DETAILS)}, or else about all",
    )
    parser.add_argument("--past-red-flags", action="store_true", help="for research: go on after a red flag")


def persona_of(arguments: argparse.Namespace) -> Persona:
    return Persona(**{name: value for name in PERSONA_OPTIONS if (value := getattr(arguments, name))})


def check(arguments: argparse.Namespace) -> None:
    """Before the graph is read, which takes seconds."""
    persona_of(arguments)
    if arguments.simulate is not None and (arguments.text or arguments.age or arguments.sex):
        raise InputError("--text, --age and --sex do not go with --simulate", "Put them in the file's rows")
    if arguments.simulate is None and arguments.llm_plays == "patient":
        raise InputError("--llm-plays patient is for simulated patients", "Add --simulate FILE")
    for name in (*PERSONA_OPTIONS, "seed", "past_red_flags") if arguments.simulate is None else ():
        if getattr(arguments, name):
            raise InputError(f"--{name.replace('_', '-')} is for simulated patients", "Add --simulate FILE")


def run(interviewer: "dxgraph.Interviewer", arguments: argparse.Namespace) -> None:
    rows = interviewer.simulate(
        arguments.simulate,
        persona=persona_of(arguments),
        seed=arguments.seed or 0,
        max_turns=arguments.max_turns,
        past_red_flags=arguments.past_red_flags,
    )
    for row in rows:
        if row.error:
            display.note(f"Not interviewed: {row.error}")
        if arguments.json:
            print(conversation.as_json(row.id, row.turn, row.error))
        elif not row.error:
            print(*_dialogue(row), conversation.conclusion(row.turn), "", sep="\n")


def _dialogue(row: SimulatedRow) -> Iterator[str]:
    state = row.turn.state
    listed = [*state["present"], *(f"not: {name}" for name in state["absent"])]
    yield display.one_line(f"Patient {row.id}")
    yield display.wrapped(f"> {'; '.join(filter(None, [state['text'], *listed]))}", "")
    for asked in row.turn.questions:
        yield display.wrapped(asked.text, "")
        yield display.wrapped(f"> {asked.answer}", "")
