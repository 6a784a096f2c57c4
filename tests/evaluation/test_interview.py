"""`evaluate interview`, on model-written cases."""

import json
from xml.etree import ElementTree

import pytest

from dxgraph import InputError, Persona
from dxgraph.evaluation import score_interview

# The opening is the same for all, and only the hidden finding tells them apart.
SIGNS = {"influenza": "headache", "measles": "rash", "otitis": "earache"}
LISTS = [
    {"id": f"{name}{at}", "disease": name, "explicit_symptoms": ["fever"], "implicit_symptoms": [sign]}
    for name, sign in SIGNS.items()
    for at in range(20)
]
FACTS = [
    {"facts": ["He has fatigue and a fever.", "He has joint pain."], "diagnoses": ["Podagra"]},
    {"facts": ["She has fatigue and a fever.", "She has a productive cough."], "diagnoses": ["pneumonia"]},
    {"facts": ["He has a rash and is vomiting blood."], "diagnoses": ["scurvy"]},
]
TEXT = {"text": "A boy has a rash. He is six.", "diagnoses": ["measles"]}


def test_lists_are_cross_validated_beside_both_regressions(jsonl, values):
    result = score_interview(jsonl(LISTS), folds=2)
    first = result.measure("recall at 1")
    assert first.score.value == 1 and first.baseline.value <= 1 / 3 and first.difference.low > 0
    assert values(result, "recall at 1, beside all findings") == [1, 1]
    assert values(result, "gap closed") == [1, None]
    curve = [row["dxgraph"] for row in result.tables["accuracy by turns"] if row["recall at"] == 1]
    assert len(curve) == 11 and curve[0] <= 1 / 3 and curve[-1] == 1
    assert 1 <= result.measure("turns").score.value <= 3


def test_no_row_is_learnt_before_it_is_scored(jsonl):
    """Each patient has their own diagnosis, which only their own rows could teach."""
    own = [
        {
            "patient": at,
            "disease": f"kind {at}",
            "explicit_symptoms": ["fever"],
            "implicit_symptoms": [f"x{at}"],
        }
        for at in range(4)
        for _ in range(10)
    ]
    result = score_interview(jsonl(LISTS + own), folds=2, max_turns=3)
    measure = result.measure("recall at 4, beside all findings")
    assert 0 < measure.score.value <= 0.6 and 0 < measure.baseline.value <= 0.6


def test_findings_that_name_a_diagnosis_can_be_dropped(jsonl):
    named = {"小儿腹泻": "腹泻", "小儿支气管肺炎": "肺炎"}
    rows = [
        {"id": f"{name}{at}", "disease": name, "explicit_symptoms": ["发热"], "implicit_symptoms": [sign]}
        for name, sign in named.items()
        for at in range(20)
    ]
    kept, dropped = (
        score_interview(jsonl(rows), folds=2, drop_diagnosis_names=drop) for drop in (False, True)
    )
    assert kept.measure("recall at 1").score.value == 1 > 0.5 >= dropped.measure("recall at 1").score.value
    assert dropped.notes[0].endswith(": 肺炎, 腹泻")
    assert dropped.measure("gap closed").score is None


def test_facts_run_on_the_graph_and_rows_without_them_are_counted(clinic, jsonl, values):
    path = jsonl([*FACTS, TEXT])
    result = score_interview(path, clinic)
    assert values(result, "recall at 1") == [2 / 3, 1 / 3]
    assert values(result, "recall at 1, beside commonest findings") == [2 / 3, 2 / 3]
    assert values(result, "urgent") == [1 / 3, None]
    assert f"no `facts`: 1 of {path.name}" in result.notes[0] and "--past-red-flags" in result.notes[-1]
    assert score_interview(path, clinic, split_texts=True, max_turns=0).measure("recall at 1").n == 4


def test_a_persona_is_scored_beside_a_plain_patient(jsonl):
    result = score_interview(jsonl(LISTS), folds=2, persona=Persona(confusion="high"))
    measure = result.measure("recall at 1, beside plain patient")
    assert measure.score.value < measure.baseline.value == 1


def test_the_command_plots_each_file(clinic, jsonl, evaluate, tmp_path):
    gout = {"explicit_symptoms": ["fatigue"], "implicit_symptoms": ["joint pain"], "disease": "gout"}
    odd = tmp_path / "a&b.jsonl"
    odd.write_text(json.dumps(gout))
    options = [
        "--kb",
        clinic,
        "--nothing-learnt",
        "--vague",
        "--max-turns",
        3,
        "--plot",
        tmp_path / "turns.svg",
    ]
    result = json.loads(evaluate("interview", jsonl(FACTS), odd, *options, "--json"))
    assert {one["n"] for one in result["measures"] if one["name"] == "turns"} == {3, 1, 4}
    picture = ElementTree.parse(tmp_path / "turns.svg").getroot()
    words = set(picture.itertext())
    assert {"a&b.jsonl: recall at 4, in percent", "commonest findings", "plain patient"} <= words
    assert len(picture.findall("{*}g")) == 6
    assert "recall at 4, times the opening's" in evaluate("interview", odd, *options)


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (FACTS, {}, "No graph is named"),
        (FACTS + LISTS, {}, "Score them apart"),
        (LISTS[:3], {}, "too few cases for 5 folds"),
        (LISTS[:2], {"folds": 2}, "In a fold of"),
        (LISTS, {"folds": 1}, "cannot have 1 folds"),
        (LISTS, {"plot": "turns.png"}, "ends in .svg"),
        (FACTS, {"drop_diagnosis_names": True}, "is for lists"),
        ([*LISTS, {"facts": ["No answer."]}], {}, "bad row at line 61"),
    ],
)
def test_a_mistake_is_named(jsonl, rows, options, cause):
    with pytest.raises(InputError, match=cause):
        score_interview(jsonl(rows), **options)
