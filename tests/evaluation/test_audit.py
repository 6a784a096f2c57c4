import json
import shutil

import pytest

from dxgraph.evaluation import draw_audit, score_audit


def rows_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def keyed(item, status, confidence=None, relation="symptom", grade=None):
    return {"item": item, "status": status, "confidence": confidence, "relation": relation, "grade": grade}


KEY = [
    keyed(1, "validated", 1.0, grade="source"),
    keyed(2, "validated", 0.9, grade="source"),
    keyed(3, "validated", 0.7, "cause", "article"),
    keyed(4, "unconfirmed", 0.3),
    keyed(5, "rejected"),
]
LABELS = [
    {"item": 5, "verdict": "wrong", "fault": "unsupported"},
    {"item": 4, "verdict": "wrong", "fault": "vague"},
    {"item": 3, "verdict": "right"},
    {"item": 2, "verdict": "wrong", "fault": "disease"},
    {"item": 1, "verdict": "Right"},
]


@pytest.fixture(scope="module")
def wide(tmp_path_factory, jsonl, build):
    """Four unconfirmed units, a rejection from the corpus, and others from a record."""
    kb = tmp_path_factory.mktemp("wide") / "kb"
    text = "Symptoms of gout include joint pain, fever, fatigue and nausea. Gout does not cause headache."
    records = jsonl([{"diagnoses": "gout", "text": "He has a rash and a quillish swelling of the toe."}])
    build(kb, corpus=jsonl([{"title": "Gout", "text": text}]), records=records)
    return kb


def test_a_sample_is_blind_and_repeatable(clinic, tmp_path):
    drawn = draw_audit(clinic, tmp_path / "judge" / "sample.jsonl", tmp_path / "key.jsonl", unconfirmed=1)
    assert (drawn.validated, drawn.unconfirmed) == (3, 1)
    assert "unsupported" in (tmp_path / "judge" / "audit_guide.md").read_text("utf-8")
    sample, key = rows_of(tmp_path / "judge" / "sample.jsonl"), rows_of(tmp_path / "key.jsonl")
    assert {tuple(row) for row in sample} == {("item", "finding", "relation", "disease", "quotes")}
    assert [len(row["quotes"]) for row in sample] == [1 + (row["status"] == "validated") for row in key]
    # Another draw would be refused here.
    draw_audit(clinic, tmp_path / "judge" / "sample.jsonl", tmp_path / "key.jsonl", unconfirmed=1)


def test_a_key_is_never_replaced(clinic, tmp_path, evaluate):
    draw = ("audit", "draw", "--kb", clinic, "--key", tmp_path / "key.jsonl", "--sample")
    assert "Drew 3 validated units" in evaluate(*draw, tmp_path / "a.jsonl")
    assert "key.jsonl exists" in evaluate(*draw, tmp_path / "b.jsonl", "--units", 2, code=2)
    assert "a file each" in evaluate(*draw, tmp_path / "key.jsonl", code=2)
    assert "ends in .jsonl" in evaluate(*draw, tmp_path / "b.csv", code=2)
    assert not (tmp_path / "b.jsonl").exists()


def test_nothing_private_is_drawn(wide, tmp_path, jsonl):
    shutil.copytree(wide, tmp_path / "kb", ignore=shutil.ignore_patterns("private"))
    for name, kb in (("whole", wide), ("public", tmp_path / "kb")):
        drawn = draw_audit(kb, tmp_path / f"{name}.jsonl", tmp_path / f"{name}_key.jsonl", unconfirmed=9)
        assert (drawn.unconfirmed, drawn.rejected) == (4, 1)
    assert rows_of(tmp_path / "whole.jsonl") == rows_of(tmp_path / "public.jsonl")
    assert "quillish" not in (tmp_path / "whole.jsonl").read_text("utf-8")
    labels = jsonl([{"item": item, "verdict": "right"} for item in range(1, 6)])
    assert score_audit(tmp_path / "whole_key.jsonl", labels).measure("Brier score", "unconfirmed").n == 4


def test_precision_has_wilson_intervals(jsonl, values):
    result = score_audit(jsonl(KEY), jsonl(LABELS))
    score = result.measure("precision", "validated").score
    assert (score.value, score.low, score.high) == pytest.approx((2 / 3, 0.2077, 0.9385), abs=1e-4)
    assert values(result, "precision, cause", "validated") == [1, None]
    assert values(result, "precision, grade source", "validated") == [1 / 2, None]
    assert values(result, "precision", "all") == [2 / 4, None]
    assert values(result, "precision", "rejected") == [0, None]
    assert result.tables["faults"] == [
        {"group": "validated", "fault": "disease", "units": 1},
        {"group": "unconfirmed", "fault": "vague", "units": 1},
    ]


def test_calibration(jsonl, values):
    result = score_audit(jsonl(KEY), jsonl(LABELS))
    # 0.9 and 1.0 share the last bin, with one of the two right. The constant is 2/4.
    assert values(result, "calibration error", "validated") == [(0.9 + 0.3) / 3, 2 / 3 - 0.5]
    assert values(result, "calibration error", "unconfirmed") == [0.3, 0.5]
    assert values(result, "calibration error") == [(0.9 + 0.3 + 0.3) / 4, 0]
    assert values(result, "Brier score") == [(0.81 + 0.09 + 0.09) / 4, 0.25]
    table = [
        (row["bin"], row["units"], row["confidence"], row["right"]) for row in result.tables["reliability"]
    ]
    assert table[-3:] == [("0.3-0.4", 1, 0.3, 0), ("0.7-0.8", 1, 0.7, 1), ("0.9-1.0", 2, 0.95, 0.5)]


def test_labels_from_a_spreadsheet(jsonl, tmp_path):
    lines = [f"{row['item']};{row['verdict']};{row.get('fault', '')}\n" for row in LABELS]
    (tmp_path / "labels.csv").write_text("".join(["Item;Verdict;Fault\n", *lines]), "utf-8-sig")
    assert score_audit(jsonl(KEY), tmp_path / "labels.csv") == score_audit(jsonl(KEY), jsonl(LABELS))


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ([], "has no label for 1 items: 1"),
        ([{"item": "2", "verdict": "right"}], "line 5: item 2 is given twice"),
        ([{"item": 6, "verdict": "right"}], "line 5: the key has no item 6"),
        ([{"item": 1, "verdict": "unsure"}], "`verdict` is unknown. Give one of: right, wrong"),
        ([{"item": 1, "verdict": "wrong"}], "`fault` is missing"),
        ([{"item": 1, "verdict": "right", "fault": "vague"}], "is right and has a `fault`"),
    ],
)
def test_bad_labels(jsonl, evaluate, last, cause):
    assert cause in evaluate(
        "audit", "score", "--key", jsonl(KEY), "--labels", jsonl(LABELS[:4] + last), code=2
    )
