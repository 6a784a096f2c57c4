"""Whole interviews of simulated patients. The cases are model-written."""

import json

import pytest

import dxgraph
from dxgraph import Persona
from dxgraph.cli.main import main

OPENING = ["The patient is a 30-year-old woman.", "She has a fever."]
MEASLES = {
    "id": "spots",
    "facts": [*OPENING, "She has a rash.", "She denies joint pain.", "She keeps bees.", "She has hiccups."],
    "diagnoses": ["measles"],
}
GOUT = {
    "id": "toe",
    "explicit_symptoms": {"fever": "present"},
    "implicit_symptoms": {"joint pain": "present", "cough": "absent", "tremor": "present"},
    "disease": "gout",
}
CONFUSED = Persona(confusion="high", personality="verbose")


@pytest.fixture(scope="module")
def interviewer(clinic):
    return dxgraph.Interviewer(clinic)


@pytest.fixture
def simulate(interviewer, jsonl):
    return lambda *rows, **options: list(interviewer.simulate(jsonl(rows), **options))


def test_questions_find_what_the_opening_does_not_tell(simulate):
    assert [row.turn.diagnoses[0].name for row in simulate(MEASLES, GOUT)] == ["measles", "gout"]
    first, second = simulate(MEASLES, GOUT, max_turns=0)
    assert first.turn.diagnoses[0].name == second.turn.diagnoses[0].name


@pytest.mark.parametrize("persona", [Persona(), CONFUSED, Persona(vague=("character",))])
def test_nothing_that_was_not_asked_for_reaches_the_result(simulate, persona):
    told, listed = simulate(MEASLES, GOUT, persona=persona)
    asked = {one.finding.name for row in (told, listed) for one in row.turn.questions if one.finding}
    assert asked and not asked & {"hiccups", "tremor"}
    facts = MEASLES["facts"][:4]
    hidden = {name: state for name, state in GOUT["implicit_symptoms"].items() if name != "tremor"}
    removed = (
        {"id": "spots", "facts": facts},
        {"id": "toe", "explicit_symptoms": GOUT["explicit_symptoms"], "implicit_symptoms": hidden},
    )
    changed = (
        MEASLES | {"facts": [*facts, "She has seizures."], "diagnoses": ["gout"], "text": "It is gout."},
        GOUT | {"implicit_symptoms": {"jaundice": "present"} | hidden, "disease": [{"not": "a name"}]},
    )
    assert simulate(*removed, persona=persona) == simulate(*changed, persona=persona) == [told, listed]


def test_the_same_words_from_a_person_give_the_same_interview(interviewer, simulate):
    [row] = simulate(MEASLES, persona=Persona(confusion="high"))
    turn = interviewer.start("\n".join(OPENING))
    for one in row.turn.questions:
        turn = interviewer.reply(turn.state, one.answer)
    assert turn == row.turn


def test_a_row_depends_on_the_seed_and_not_on_its_place(simulate):
    rows = simulate(MEASLES, GOUT, persona=CONFUSED)
    assert simulate(GOUT, MEASLES, persona=CONFUSED) == rows[::-1]
    assert simulate(MEASLES, GOUT, persona=CONFUSED, seed=1) != rows


def test_a_red_flag_ends_it_unless_research_goes_on(simulate):
    row = {"facts": ["She has a fever and is vomiting blood.", "She has a rash."]}
    [stopped], [went_on] = simulate(row), simulate(row, past_red_flags=True)
    assert (stopped.turn.ended, stopped.turn.questions) == ("red_flag", [])
    assert went_on.turn.questions and went_on.turn.urgent and went_on.turn.ended != "red_flag"


def test_the_command_gives_a_line_for_each_row(clinic, jsonl, capsys):
    command = ["interview", "--kb", str(clinic), "--simulate", str(jsonl([GOUT, {"facts": []}, MEASLES]))]
    assert main([*command, "--json", "--max-turns", "2", "--vague"]) == 0
    rows = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [(row["id"], "error" in row) for row in rows] == [("toe", False), (2, True), ("spots", False)]
    assert 0 < len(rows[0]["questions"]) <= 2 and rows[0]["diagnoses"] and rows[1]["diagnoses"] == []
    assert main(command) == 0
    assert "> Yes. She has a rash." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--recall", "low"], "Add --simulate"),
        (["--simulate", "cases.jsonl", "--age", "3"], "do not go with --simulate"),
        (["--simulate", "cases.jsonl", "--vague", "colour"], "`colour` is no detail"),
        (["--simulate", "missing.jsonl"], "missing.jsonl"),
    ],
)
def test_a_mistake_is_named(clinic, capsys, options, cause):
    assert main(["interview", "--kb", str(clinic), *options]) == 2
    assert cause in capsys.readouterr().err
