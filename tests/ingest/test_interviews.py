"""Files of cases for interviews."""

import json

import pytest

from dxgraph.ingest.interviews import read_interviews
from dxgraph.ingest.paths import InputFile
from dxgraph.schema.errors import InputError
from dxgraph.schema.inputs import BadRow
from dxgraph.schema.interviews import InterviewCase
from dxgraph.schema.visits import Visit

LISTED = {
    "id": "a",
    "disease": "感冒",
    "self_report": "孩子咳了两天。",
    "explicit_symptoms": {"咳嗽": "present", "发热": "Ａbsent.", "咽痛": "unsure"},
    "implicit_symptoms": {"流涕": True, "呕吐": False},
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="cases.jsonl", **options):
        text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        (tmp_path / name).write_text(text, "utf-8")
        return list(read_interviews(InputFile(tmp_path / name, name), **options))

    return read


def test_lists_are_parted_into_what_is_told_and_what_is_hidden(read):
    [(id, case)] = read([LISTED])
    opening = case.opening
    assert (id, opening.text, opening.present, opening.absent) == (
        "a",
        "孩子咳了两天。",
        ("咳嗽",),
        ("发热",),
    )
    assert case.hidden == {"咽痛": "unsure", "流涕": "present", "呕吐": "absent"}
    assert case.diagnoses == ()


def test_empty_lists_are_a_patient_with_nothing_to_tell(read):
    assert read([{"explicit_symptoms": {}, "implicit_symptoms": []}]) == [(1, InterviewCase(Visit()))]


def test_answers_are_read_only_when_asked_for(read):
    [(_, case), (_, bad)] = read([LISTED, {**LISTED, "disease": ""}], with_answers=True, source="clinic")
    assert (case.diagnoses, case.case, case.source) == (("感冒",), "a", "clinic")
    assert isinstance(bad, BadRow) and "no diagnosis" in bad.cause


def test_a_row_without_an_id_is_known_by_its_content(read):
    rows = [{"explicit_symptoms": ["cough"], "implicit_symptoms": [one], "disease": "cold"} for one in "aba"]
    first, second, third = (case.case for _, case in read(rows, with_answers=True))
    assert first == third != second


def test_facts_stand_for_the_text_that_they_were_cut_from(read):
    rows = [{"text": "All of it.", "facts": ["1. A boy.", "2. He coughs."], "age": 4}, {"text": "All of it."}]
    assert read(rows) == [
        (1, InterviewCase(Visit(age=4), facts=("A boy.", "He coughs."))),
        (2, InterviewCase(Visit(), text="All of it.")),
    ]


def test_a_table_holds_lists_and_facts_in_cells(read):
    table = (
        "Explicit Symptoms,Implicit Symptoms,Facts\n"
        'cough|fever,"{""rash"": ""no""}",\n'
        ",,A boy.|He coughs; it is dry.\n"
    )
    [(_, listed), (_, told)] = read(table, "cases.csv")
    assert (listed.opening.present, listed.hidden) == (("cough", "fever"), {"rash": "absent"})
    assert told.facts == ("A boy.", "He coughs; it is dry.")


@pytest.mark.parametrize(
    "cell", ['{"rash":\u00a0"no", "cough": "yes"}', "rash: no | cough", "rash：无；cough"]
)
def test_a_typed_cell_keeps_its_states(read, cell):
    [(_, case)] = read([{"implicit_symptoms": cell}])
    assert case.hidden == {"rash": "absent", "cough": "present"}


def test_front_matter_is_no_part_of_a_case(read):
    [(_, case)] = read("---\ndiagnosis: gout\n---\nHis toe hurts.\n", "case.md", with_answers=True)
    assert (case.text, case.diagnoses) == ("His toe hurts.", ("gout",))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"explicit_symptoms": "", "implicit_symptoms": None}, "the case is empty"),
        ({"implicit_symptoms": {"cough": "often"}}, "a state that is not known"),
        ({"implicit_symptoms": '{"cough": "absent", “rash”: "no"}'}, "not valid JSON"),
        ({"facts": [["nested"]]}, "flat list"),
        ({"text": "x " * 20_000}, "over 20,000 characters"),
    ],
)
def test_a_bad_row_keeps_its_place(read, row, cause):
    [(_, bad), (_, good)] = read([row, LISTED])
    assert cause in bad.cause and isinstance(good, InterviewCase)


def test_a_table_of_something_else_names_the_columns_that_it_needs(read):
    with pytest.raises(InputError, match="explicit_symptoms"):
        read("name,price\nbread,2\n", "cases.csv")
