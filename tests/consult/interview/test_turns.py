"""How an interview begins, hears answers, is interrupted, ends and is resumed."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dxgraph
from dxgraph.consult.lay_words import in_lay_words

# As the first release of interviews stored it.
STORED = {
    "format": 1,
    "text": "I have a fever.",
    "present": [],
    "absent": [],
    "age": None,
    "sex": None,
    "max_turns": 10,
    "exchanges": [
        {
            "question": {
                "text": "Any cough?",
                "finding": {"id": "HP:0012735", "name": "cough"},
                "relation": "symptom",
            },
            "answer": "yes",
        }
    ],
    "asked": {"text": "Any rash?", "finding": {"id": "HP:0000988", "name": "rash"}, "relation": "symptom"},
    "warned": [],
}


@pytest.fixture(scope="module")
def interviewer(clinic):
    return dxgraph.Interviewer(clinic)


def asking(name):
    question = {"text": "?", "finding": {"id": "x", "name": name}, "relation": "symptom"}
    return STORED | {"exchanges": [], "asked": question}


@pytest.mark.parametrize(
    ("finding", "understood", "answers"),
    [
        (
            "cough",
            "present",
            ["Y", "yes and a headache", "Um, a little.", "I've been coughing", "a dry cough"],
        ),
        ("cough", "present", ["No, I do cough", "ＹＥＳ"]),
        ("cough", "absent", ["No.", "no I don’t", "Not really", "no cough", "No, but I have a headache"]),
        ("cough", "unsure", ["", "NOT SURE", "No idea", "I don't know", "maybe", "no appetite"]),
        ("cough", "unsure", ["my son has a cough", "No dry cough"]),
        ("咳嗽", "present", ["有", "嗯", "有点咳", "有的，还流鼻涕"]),
        ("咳嗽", "absent", ["沒有", "不咳", "好像没有吧", "没有，但是发烧"]),
        ("咳嗽", "unsure", ["不太清楚", "没注意", "有痰", "没力气"]),
    ],
)
def test_answers_are_understood(interviewer, finding, understood, answers):
    heard = {one: interviewer.reply(asking(finding), one).questions[0].understood for one in answers}
    assert heard == dict.fromkeys(answers, understood)


def test_a_stored_state_is_resumed(interviewer):
    turn = interviewer.conclude(interviewer.reply(STORED, "yes").state)
    first = turn.diagnoses[0]
    assert (first.name, turn.ended) == ("measles", "stopped")
    assert {reason.turn for reason in first.reasons} == {0, 1, 2}


def test_another_interviewer_goes_on_from_json(interviewer, clinic):
    turn = interviewer.reply(interviewer.start("I have a fever.").state, "no")
    resumed = dxgraph.Interviewer(clinic).reply(json.loads(json.dumps(turn.state)), "yes")
    assert resumed == interviewer.reply(turn.state, "yes")


def test_a_finding_in_free_text_counts(interviewer):
    turn = interviewer.reply(asking("cough"), "No, but my joints hurt. Joint pain.")
    assert turn.hypotheses[0].name == "gout"


@pytest.mark.parametrize("most", [0, 2])
def test_it_stops_at_max_turns(interviewer, most):
    turn = interviewer.start("I have a fever.", max_turns=most)
    while turn.question:
        turn = interviewer.reply(turn.state, "not sure")
    assert (turn.ended, len(turn.questions)) == ("max_turns", most)
    assert 1 <= len(turn.diagnoses) <= 4
    with pytest.raises(dxgraph.InputError, match="has ended"):
        interviewer.reply(turn.state, "yes")


def test_a_vague_opening_gets_open_questions_and_then_no_guess(interviewer):
    turn = interviewer.start("Hello.")
    assert turn.question.finding is None
    assert interviewer.reply(turn.state, "A headache and nausea.").hypotheses[0].name == "migraine"
    while turn.question:
        turn = interviewer.reply(turn.state, "Hello.")
    assert (turn.diagnoses, turn.ended, len(turn.questions)) == ([], "nothing_to_ask", 2)
    assert turn.note


def test_a_red_flag_interrupts_and_a_denied_one_does_not(interviewer):
    assert not interviewer.reply(asking("chest pain"), "no").urgent
    for turn in (
        interviewer.reply(asking("chest pain"), "yes"),
        interviewer.reply(asking("cough"), "No, but I have crushing chest pain."),
    ):
        assert (turn.question, turn.ended, turn.department) == (None, "red_flag", "Emergency Medicine")
    on = interviewer.go_on(turn.state)
    assert on.urgent
    assert on.question
    assert interviewer.reply(on.state, "I want to kill myself.").ended == "red_flag"


def test_weak_signs_count_in_a_complaint_but_not_in_small_talk(interviewer):
    assert interviewer.start("We are at home. He is clawing at his collar and lurching").ended == "red_flag"
    for answer in (
        "Well now, I couldn't say. What does that have to do with it?",
        "没有，我换了两趟公交才到。",
    ):
        assert not interviewer.reply(asking("cough"), answer).urgent


def test_it_ends_with_one_of_the_hospitals_departments(clinic):
    interviewer = dxgraph.Interviewer(clinic, departments=["Neurology clinic", "Skin clinic", "A&E"])
    assert interviewer.start("Headache and nausea.", max_turns=0).department == "Neurology clinic"
    assert interviewer.start("Crushing chest pain.").department == "A&E"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sampled_from(sorted(STORED)),
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
        lambda inner: (
            st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["question", "text"]), inner)
        ),
    ),
)
def test_a_damaged_state_is_refused_or_harmless(interviewer, key, value):
    with suppress(dxgraph.InputError):
        assert interviewer.reply(STORED | {key: value}, "yes").questions[-1].answer == "yes"


def test_limits_are_named(interviewer):
    with pytest.raises(dxgraph.InputError, match="over 2,000"):
        interviewer.reply(STORED, "a" * 2001)
    with pytest.raises(dxgraph.InputError, match="0 to 50"):
        interviewer.start("fever", max_turns=51)
    with pytest.raises(dxgraph.InputError, match="newer"):
        interviewer.conclude(STORED | {"format": 2})


def test_lay_words_come_from_the_list_and_from_hpo():
    names = ["Dyspnea", "micrognathia", "Fever", "Babinski sign", "流涕"]
    assert [*map(in_lay_words, names)] == [
        "shortness of breath",
        "small jaw",
        "fever",
        "Babinski sign",
        "流鼻涕",
    ]


def test_in_a_terminal(clinic, environment):
    result = subprocess.run(
        [Path(sys.executable).with_name("dxgraph"), "interview", "--kb", clinic, "--json"],
        input="I have a fever.\n\nnot sure, but I have a rash\nstop\n",
        env=environment,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    found = json.loads(result.stdout)
    [question] = found["questions"]
    assert question["text"] in result.stderr
    assert (found["id"], found["diagnoses"][0]["name"]) == (1, "measles")
