import pytest

import dxgraph
from dxgraph.evaluation import score_coverage

PAIRS = {
    "podagra": ["joint pain", "fatigue", "fever"],
    "pneumonia": ["cough", "pyrexia"],
    "measles": ["headache"],
    "moon sickness": ["fever"],
}


def test_pairs_are_covered_by_synonyms_and_narrower_findings(clinic, jsonl, values):
    result = score_coverage(
        jsonl([{"disease": one, "findings": some} for one, some in PAIRS.items()]), clinic
    )
    assert values(result, "diseases linked") == [3 / 4, None]
    assert values(result, "diseases with 5 units or more", "validated") == [0, None]
    # Co-mention knows no synonym, and takes the denied headache.
    assert values(result, "pairs", "validated") == [3 / 7, 2 / 7]
    assert values(result, "pairs", "unconfirmed") == [1 / 7, 2 / 7]
    assert values(result, "pairs", "either") == [4 / 7, 2 / 7]
    assert [row["validated units"] for row in result.tables["diseases with under 5 units"]] == [0, 0, 2, 1]


def test_a_row_for_each_pair_gives_the_same(clinic, jsonl, tmp_path):
    lines = [f"{disease},{finding}\n" for disease, findings in PAIRS.items() for finding in findings]
    (tmp_path / "pairs.csv").write_text("".join(["Disease,Symptom\n", *lines, "PNEUMONIA,Cough\n"]))
    nested = jsonl([{"disease": one, "findings": some} for one, some in PAIRS.items()])
    assert score_coverage(tmp_path / "pairs.csv", clinic) == score_coverage(nested, clinic)


def test_top_pairs_go_by_weight(clinic, jsonl, values):
    weights = {"joint pain": 0.1, "fatigue": 0.9, "fever": 0.5, "rash": 0.5, "nausea": 0.4, "cough": 0.3}
    symptoms = [{"name": name, "weight": weight} for name, weight in weights.items()]
    result = score_coverage(jsonl([{"disease": "gout", "symptoms": symptoms}]), clinic)
    assert values(result, "pairs", "either") == [2 / 6, 2 / 6]
    assert values(result, "top 5 pairs", "either") == [1 / 5, 1 / 5]
    partly = score_coverage(jsonl([{"disease": "gout", "symptoms": [*symptoms, {"name": "chills"}]}]), clinic)
    assert partly.notes == ["The top 5 pairs are not scored, as some pairs have no weight"]


def test_unlisted_pairs_are_those_of_other_diseases(clinic, jsonl, values):
    rows = [{"disease": "gout", "finding": "fever"}, {"disease": "pneumonia", "finding": "rash"}]
    assert values(score_coverage(jsonl(rows), clinic), "unlisted pairs", "validated") == [1 / 2, 1 / 2]


def test_an_imported_workspace_has_no_baseline(clinic, jsonl, tmp_path, values):
    with dxgraph.KnowledgeBase(clinic) as kb:
        kb.export(tmp_path / "snapshot", "snapshot")
    dxgraph.import_snapshot(tmp_path / "snapshot", tmp_path / "kb")
    result = score_coverage(jsonl([{"disease": "gout", "finding": "joint pain"}]), tmp_path / "kb")
    assert values(result, "pairs", "validated") == [1, None]
    assert "was not run" in result.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gout,fever\n", "there is no `disease` column"),
        ("disease,finding\ngout,fever\ngout,\n", "line 3: the row names no finding"),
        ("disease,finding,weight\ngout,fever,high\n", "line 2: `weight` is not a number"),
    ],
)
def test_bad_tables(clinic, evaluate, tmp_path, text, cause):
    (tmp_path / "pairs.csv").write_text(text)
    assert cause in evaluate("coverage", tmp_path / "pairs.csv", "--kb", clinic, code=2)
