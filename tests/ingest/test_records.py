import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.ingest.records import read_records, read_texts
from dxgraph.schema.errors import InputError
from dxgraph.schema.ids import digest
from dxgraph.schema.inputs import RECORDS, BadRow


def test_a_record_has_every_column(records):
    text = "Note ID,Patient ID,encounterId,Diagnosis,NOTE\nn1,12.0,NA,Flu,Fever.\n"
    assert records("r.csv", text, "Ward").rows == [
        {
            "key": digest("ward", "n1"),
            "id": "n1",
            "source": "Ward",
            "patient": "12",
            "encounter": "",
            "diagnoses": ["Flu"],
            "text": "Fever.",
        }
    ]


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(0, 2**50))
def test_a_number_is_one_id_however_it_is_written(records, number):
    keys = records("r.jsonl", [{"id": form, "text": "x"} for form in (number, float(number), str(number))])[
        "key"
    ]
    keys += records("r.csv", f"id,text\n{number},x\n{number}.0,x\n")["key"]
    assert keys == [digest("unknown", str(number))] * 5


def test_ids_that_only_look_like_numbers_are_kept(records):
    assert records("r.csv", "id,text\n007,x\n1.10,x\n")["id"] == ["007", "1.10"]


def test_a_row_without_an_id_goes_by_its_content(records):
    ids = records("r.jsonl", [{"text": "x", "patient": 1}, {"text": "x", "patient": 2}])["id"]
    assert ids[0] != ids[1]
    assert records("other.csv", "patient,text\n2,x\n")["id"] == ids[1:]


@pytest.mark.parametrize(
    "value",
    [
        ["Diabetes, type 2", None, " Crohn's  disease", "Diabetes, type 2"],
        '["Diabetes, type 2", "Crohn\'s disease"]',
        "['Diabetes, type 2', \"Crohn's disease\", ' ']",
        "['Diabetes, type 2'\n \"Crohn's disease\"]",
        "Diabetes, type 2|Crohn's disease",
        "Diabetes, type 2; Crohn's disease;",
        "Diabetes, type 2\r\nCrohn's disease",
    ],
)
def test_lists_of_names(records, value):
    result = records("r.jsonl", [{"text": "x", "diagnoses": value}])
    assert result["diagnoses"] == [["Diabetes, type 2", "Crohn's disease"]]


@pytest.mark.parametrize(
    ("value", "names"), [("[]", []), ("", []), (None, []), (float("nan"), []), ("[D] Fever", ["[D] Fever"])]
)
def test_short_lists_of_names(records, value, names):
    assert records("r.jsonl", [{"text": "x", "diagnoses": value}])["diagnoses"] == [names]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"SECRET": "SECRET"}, "no column holds the text"),
        ({"text": " ", "id": "SECRET"}, "`text` is empty"),
        ({"text": None, "id": "SECRET"}, "`text` is empty"),
        ({"text": ["SECRET"]}, "`text` is not a string"),
        ({"content": "SECRET", "body": "SECRET"}, "`body` and `content` compete"),
        ({"text": "x", "id": ["SECRET"]}, "`id` is not a string or a number"),
        ({"text": "SECRET", "patient": 1e20}, "too large"),
        ({"text": "x", "diagnoses": [{"name": "SECRET"}]}, "flat list"),
        ({"text": "x", "diagnoses": "['SECRET"}, "not a valid one"),
        ({"text": "x", "diagnoses": "[SECRET, Flu]"}, "not a valid one"),
        (["SECRET"], "not a JSON object"),
    ],
)
def test_a_bad_row_is_set_aside_and_only_its_content_quotes_it(records, row, cause):
    result = records("r.jsonl", [{"text": "a"}, row, {"text": "b"}])
    [bad] = result.bad
    assert (result["text"], result.lines, bad.line) == (["a", "b"], [1, 3], 2)
    assert bad.file.endswith("r.jsonl")
    assert cause in bad.cause
    assert "SECRET" in bad.content
    assert "SECRET" not in bad.cause
    with pytest.raises(InputError, match=cause) as raised:
        records("r.jsonl", [row])
    assert raised.value.cause.startswith(bad.file)
    assert "SECRET" not in str(raised.value)


def test_a_large_file_comes_in_batches(write):
    batches = list(read_records(write("r.jsonl", [{"text": "x"}] * 5_000), None))
    assert len(batches) > 1
    assert all(batch.rows.schema == RECORDS for batch in batches)
    assert [line for batch in batches for line in batch.lines] == list(range(1, 5_001))


def test_texts_keep_their_ids_and_read_no_other_column(write):
    lines = [
        '{"id": 7, "text": "a", "diagnoses": [{}], "Diagnoses": 1}',
        "",
        '{"id": "7", "text": "b"}',
        "{broken",
        '{"id": "x", "text": ""}',
        '{"id": null, "text": "c"}',
    ]
    texts = read_texts(write("r.jsonl", "\n".join(lines)))
    found = [(row_id, text.line if isinstance(text, BadRow) else text) for row_id, text in texts]
    assert found == [(7, "a"), ("7", "b"), (3, 4), ("x", 5), (5, "c")]
