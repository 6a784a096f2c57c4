import json


def rows_of(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_each_row_gets_a_line_in_order_and_gold_fields_are_not_read(cli, clinic, jsonl):
    cases = [
        {"id": "a", "text": "Fever, rash and cough.", "diagnoses": {"no": "list"}, "options": ["gout"]},
        {"text": ""},
        {"id": 7, "text": "Headache and nausea."},
        {"text": "fever " * 20_000},
    ]
    result = cli("diagnose", jsonl(cases), "--kb", clinic, "--top", "1", "--json")
    rows = rows_of(result)
    assert [(row["id"], [one["name"] for one in row["diagnoses"]], "error" in row) for row in rows] == [
        ("a", ["measles"], False),
        (2, [], True),
        (7, ["migraine"], False),
        (4, [], True),
    ]
    assert rows[0]["diagnoses"][0]["reasons"][0].keys() >= {"start", "end", "unit", "explanation"}
    assert "line 2" in result.stderr


def test_options_come_from_a_column_of_any_usual_shape(cli, clinic, jsonl):
    shapes = [["Gout", "Migraine"], "Gout|Migraine", {"A": "Gout", "B": "Migraine"}]
    cases = jsonl([{"text": "Headache and nausea.", "options": shape} for shape in shapes])
    rows = rows_of(cli("diagnose", cases, "--kb", clinic, "--options", "--json"))
    assert [[one["name"] for one in row["diagnoses"]] for row in rows] == [["Migraine", "Gout"]] * 3


def test_a_typed_text_is_shown_with_marks_and_no_control_characters(cli, clinic):
    shown = cli("diagnose", "--kb", clinic, "--text", "Nausea \x1b[31m and dizziness. No headache.").stdout
    assert shown.startswith("1. migraine")
    assert 'for: "dizziness"*' in shown
    assert 'against: "headache"' in shown
    assert "no second article" in shown
    assert "\x1b" not in shown


def test_mistakes_exit_2(cli, clinic, jsonl):
    assert "--kb" in cli("diagnose", "--text", "Fever.", code=2).stderr
    assert "--options" in cli("diagnose", jsonl([]), "--kb", clinic, "--option", "gout", code=2).stderr


def test_neo4j_without_unconfirmed_units_says_so(cli, clinic, database):
    database.sync(clinic)
    result = cli(
        "diagnose", "--text", "Headache and nausea.", "--neo4j", database.uri, "--json", env=database.env
    )
    assert rows_of(result)[0]["diagnoses"][0]["name"] == "migraine"
    assert "sync --unconfirmed" in result.stderr
