import json

import pytest

import dxgraph
from dxgraph.cli.main import main
from dxgraph.evaluation import score_diagnosis
from dxgraph.schema.diagnosis import Diagnosis, Differential

CASES = [
    {"id": "a", "text": "He has joint pain.", "diagnoses": ["podagra"], "options": ["podagra", "measles"]},
    {"id": "b", "text": "A cough, and fever.", "diagnoses": ["Pneumonia"], "options": ["Pneumonia", "gout"]},
    {
        "id": "c",
        "text": "A cough and a rash.",
        "diagnoses": ["measles"],
        "options": ["measles", "soap allergy"],
    },
    {"id": "d", "text": "He howls.", "diagnoses": ["moon sickness"], "options": ["moon sickness", "gout"]},
]
FILLERS = [f"other {number}" for number in range(10)]


def predicted(*rankings):
    return [{"diagnoses": [{"name": name} for name in names]} for names in rankings]


def test_ranks_are_scored_beside_bm25(clinic, jsonl, values):
    rankings = predicted(
        ["Gout"], [*FILLERS[:4], "pneumonia"], [*FILLERS[:5], "morbilli"], [*FILLERS, "moon sickness"]
    )
    result = score_diagnosis(jsonl(CASES), clinic, predictions=jsonl(rankings))
    assert values(result, "top 1") == [1 / 4, 3 / 4]  # "rash" is in one article, and "cough" in two
    assert values(result, "top 5") == [2 / 4, 3 / 4]
    assert values(result, "top 10") == [3 / 4, 3 / 4]
    assert values(result, "in the graph") == [3 / 4, 3 / 4]
    # Both fail on the same case, so every paired resample has no difference.
    paired = result.measure("top 10")
    assert (paired.difference.low, paired.difference.high) == (0, 0)
    assert paired.score.low < paired.score.high
    validated = score_diagnosis(jsonl(CASES), clinic, predictions=jsonl(rankings), validated_only=True)
    assert values(validated, "in the graph") == [2 / 4, 3 / 4]


@pytest.mark.parametrize(
    ("truth", "name", "same"),
    [
        ("Crohn's disease", "crohn disease", True),
        ("Graves’s Disease", "graves diseases", True),
        ("haemolytic anaemia", "Hemolytic-Anemia", True),
        ("oedema (of the legs)", "edema", True),
        ("gallstones", "gallstone", True),
        ("hepatitis (B)", "hepatitis", False),
        ("lupus", "lupu", False),
        ("psoriasis", "psoriasi", False),
        ("ALS", "AL", False),
        ("type 1 diabetes", "diabetes type 1", False),
        ("podagra", "GOUT", True),
        ("rich ail", "gout", False),  # not an exact synonym
        ("red spots", "rubella", True),
        ("morbilli", "rubella", False),  # no chain through "red spots"
        ("pyrexia", "fever", False),  # not of the Disease Ontology
    ],
)
def test_which_names_match(clinic, jsonl, values, truth, name, same):
    cases, vocab = jsonl([{"text": "x", "diagnoses": [truth]}]), clinic.parent / "terms.obo"
    result = score_diagnosis(cases, predictions=jsonl(predicted([name])), vocab=vocab)
    assert values(result, "top 1") == [same, None]


def test_a_diagnoser_chooses_among_options_whose_order_tells_nothing(clinic, jsonl, values):
    def first_option(text, *, top=10, options=()):
        return Differential([Diagnosis(None, name, 0) for name in options])

    result = score_diagnosis(jsonl(CASES), clinic, options=True, diagnose=first_option)
    assert values(result, "choice") == [2 / 4, 3 / 4]
    assert result.measure("cases per second").score.value > 0


def test_files_are_scored_apart_and_pooled(jsonl, tmp_path, values):
    (tmp_path / "more.csv").write_text("note,diagnosis\nA rash.,measles\n")
    rankings = jsonl(predicted(["podagra"], [], ["measles"]))
    result = score_diagnosis([jsonl(CASES[:2]), tmp_path / "more.csv"], predictions=rankings)
    assert [values(result, "top 1", group) for group in ("rows.jsonl", "more.csv", "all")] == [
        [1 / 2, None],
        [1, None],
        [2 / 3, None],
    ]
    assert ["Disease Ontology" in result.notes[0], "was not run" in result.notes[1]] == [True, True]


def test_reasons_are_checked(clinic, jsonl, values):
    with dxgraph.KnowledgeBase(clinic) as kb:
        units = {unit.status: unit.id for unit in kb.units(unconfirmed=True)}
    reasons = [
        {"start": 7, "end": 17, "unit": units["validated"], "text": "joint pain"},
        {"start": 7, "end": 17, "unit": units["unconfirmed"], "text": "back pain"},
        {"start": 7, "end": 99, "unit": "unit:made-up"},
    ]
    rows = jsonl([{"id": "a", "diagnoses": [{"name": "gout", "reasons": reasons}]}])
    for validated_only, unknown in ((False, 1), (True, 2)):
        result = score_diagnosis(jsonl(CASES[:1]), clinic, predictions=rows, validated_only=validated_only)
        assert values(result, "reasons outside the case") == [2, None]
        assert values(result, "reasons outside the graph") == [unknown, None]


def test_intervals_are_seeded_and_as_wide_as_theory_says(jsonl):
    cases, rows = jsonl([{"text": "x", "diagnoses": ["gout"]}] * 400), jsonl(predicted(["gout"], []) * 200)
    first, again = (score_diagnosis(cases, predictions=rows, seed=3).measure("top 1").score for _ in "12")
    assert first == again
    assert (first.low, first.high) == pytest.approx((0.5 - 1.96 / 40, 0.5 + 1.96 / 40), abs=0.006)


def test_the_command_prints_a_table_or_json(clinic, jsonl, cli, evaluate):
    arguments = ("diagnosis", jsonl(CASES[:1]), "--kb", clinic, "--predictions", jsonl(predicted([])))
    row = next(line for line in evaluate(*arguments).splitlines() if line.startswith("top 1 "))
    assert (
        " ".join(row.split()) == "top 1 1 0.0 (0.0 to 0.0) 100.0 (100.0 to 100.0) -100.0 (-100.0 to -100.0)"
    )
    result = json.loads(cli("evaluate", *arguments, "--json").stdout)
    assert list(result) == ["task", "baseline", "measures", "tables", "notes"]
    assert result["measures"][0]["baseline"] == {"value": 1, "low": 1, "high": 1}


@pytest.mark.parametrize(
    ("cases", "rows", "flags", "cause"),
    [
        (CASES, predicted([]), [], "has 1 rows for 4 cases"),
        (CASES[:1], [{"id": "b", "diagnoses": []}], [], "line 1: its `id` is not that of the case"),
        (CASES[:1], CASES[:1], [], "not a list of objects"),
        ([{"text": "A rash."}], predicted([]), [], "line 1: `diagnoses` is missing"),
        ([CASES[0] | {"options": []}], predicted([]), ["--options"], "fewer than two `options`"),
        ([CASES[0] | {"options": ["flu", "mumps"]}], predicted([]), ["--options"], "no option of case a"),
    ],
)
def test_mistakes(jsonl, evaluate, cases, rows, flags, cause):
    assert cause in evaluate("diagnosis", jsonl(cases), "--predictions", jsonl(rows), *flags, code=2)


def test_it_needs_a_graph_or_predictions(jsonl, evaluate):
    assert "No graph is named" in evaluate("diagnosis", jsonl(CASES), code=2)


def without_speed(result):
    return [measure for measure in result.measures if measure.name != "cases per second"]


def test_the_graphs_diagnoser_scores_as_its_own_rows_do(clinic, jsonl, values, capsys):
    cases = jsonl([*CASES[:2], CASES[3]])
    result = score_diagnosis(cases, clinic)
    assert values(result, "top 1") == [2 / 3, 2 / 3]
    assert result.measure("reasons outside the graph").n > 0
    assert values(result, "reasons outside the graph") == [0, None]
    assert values(result, "reasons outside the case") == [0, None]
    assert main(["diagnose", str(cases), "--kb", str(clinic), "--json"]) == 0
    rows = jsonl(capsys.readouterr().out.splitlines())
    assert score_diagnosis(cases, clinic, predictions=rows).measures == without_speed(result)


def test_options_by_letter(clinic, jsonl, values):
    cases = jsonl([CASES[0] | {"options": {"A": "measles", "B": "podagra"}}])
    assert values(score_diagnosis(cases, clinic, options=True), "choice") == [1, 1]


def test_a_case_that_is_refused_is_named(clinic, jsonl, evaluate):
    cases = jsonl([CASES[0] | {"text": "A rash. " * 20_000}])
    assert "rows.jsonl, case a: The case has over" in evaluate("diagnosis", cases, "--kb", clinic, code=2)


def test_neo4j_gives_the_same(clinic, jsonl, database, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", database.server.password)
    database.sync(clinic, unconfirmed=True)
    for only in (False, True):
        here, there = (
            score_diagnosis(jsonl(CASES), clinic, neo4j=uri, validated_only=only)
            for uri in (None, database.uri)
        )
        assert (without_speed(there), there.notes) == (without_speed(here), [])
