import pytest

import dxgraph


@pytest.fixture(scope="module")
def interviewer(clinic):
    return dxgraph.Interviewer(clinic)


def held(interviewer, text, has=(), otherwise="no", **options):
    """The last turn with a patient who admits to what is in `has`."""
    turn = interviewer.start(text, **options)
    while turn.question:
        turn = interviewer.reply(turn.state, "yes" if turn.question.finding.name in has else otherwise)
    return turn


@pytest.mark.parametrize(
    ("has", "disease"), [({"cough", "rash"}, "measles"), ({"cough", "headache", "fatigue"}, "influenza")]
)
def test_questions_find_the_disease_behind_a_vague_opening(interviewer, has, disease):
    first = held(interviewer, "I have a fever", has).diagnoses[0]
    assert first.name == disease
    assert {reason.finding.name for reason in first.reasons} == {"fever", *has}
    assert all(reason.unit and reason.sources for reason in first.reasons)
