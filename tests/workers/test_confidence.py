"""What raises and lowers a unit's confidence, and how its weights are fitted."""

import json
import sys

import fit_confidence
import numpy as np
import pytest
from calibration import auc, brier, calibration_error

import dxgraph
from dxgraph.workers.score import WEIGHTS

SENTENCES = {
    "Atlas": "Symptoms of {} include fever.",
    "Beacon": "Fever is a common symptom of {}.",
    "Cairn": "In most adults, {} presents with a fever.",
    "Delta": "Fever is not a symptom of {}.",
}
# The same claim about like diseases, from these sources.
SOURCES = {
    "alpha disease": ["Atlas"],
    "bravo disease": ["Atlas", "Beacon"],
    "charlie disease": ["Atlas", "Beacon", "Cairn"],
    "delta disease": ["Atlas", "Beacon", "Delta"],
    "echo disease": ["Atlas", "Delta"],
    "foxtrot disease": ["Atlas", "Beacon"],
}
ELSEWHERE = {"source": "Atlas", "title": "Travel", "text": SENTENCES["Atlas"].format("golf disease")}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, jsonl, build):
    rows = [
        {"source": source, "title": disease, "text": SENTENCES[source].format(disease)}
        for disease, sources in SOURCES.items()
        for source in sources
    ]
    rows += [ELSEWHERE, {"source": "Atlas", "title": "golf disease", "text": "It is rare."}]
    records = jsonl([{"diagnoses": "foxtrot disease", "text": "She has a fever."}])
    folder = tmp_path_factory.mktemp("confidence") / "kb"
    build(folder, corpus=jsonl(rows), records=records)
    return folder


@pytest.fixture(scope="module")
def units(folder):
    with dxgraph.KnowledgeBase(folder) as kb:
        return {unit.disease.name.split()[0].lower(): unit for unit in kb.units(unconfirmed=True)}


def test_each_confirmation_counts_for_a_unit(units):
    one, two, three = (units[name] for name in ("alpha", "bravo", "charlie"))
    assert [len(unit.evidence) for unit in (one, two, three)] == [1, 2, 3]
    assert 0.5 < one.confidence < two.confidence <= three.confidence < 1


@pytest.mark.parametrize(("contested", "plain"), [("delta", "bravo"), ("echo", "alpha")])
def test_a_contradiction_counts_against_it(units, contested, plain):
    assert units[contested].evidence[-1].role == "contradicts"
    assert units[contested].confidence < units[plain].confidence


def test_an_article_on_something_else_counts_for_less(units):
    assert units["golf"].confidence < units["alpha"].confidence


def test_records_and_the_disease_itself_count_for_nothing(units):
    assert (units["foxtrot"].records, units["bravo"].records) == (1, 0)
    assert units["foxtrot"].confidence == units["bravo"].confidence


def weights_in(path):
    lines = (line.split() for line in path.read_text().splitlines() if not line.startswith("#"))
    return {name: float(weight) for name, weight in lines}


def test_a_fit_skips_changed_units_and_keeps_its_signs(folder, units, tmp_path, monkeypatch, capsys):
    """These labels favour contradicted units, and fault the one with most confirmations."""
    rows = []
    for item, (name, unit) in enumerate(units.items()):
        quotes = [vars(one) for one in unit.evidence if one.role != "contradicts"]
        if name == "foxtrot":
            quotes[1] = quotes[1] | {"quote": "It was worded otherwise."}
        verdicts = ["disease" if name in ("alpha", "charlie") else "ok"] * len(quotes)
        rows.append((item, {"quotes": quotes}, {"unit": unit.id}, {"quotes": verdicts}))
    for place, kind in enumerate(("sample", "key", "labels"), 1):
        lines = (json.dumps({"item": row[0], **row[place]}) + "\n" for row in rows)
        (tmp_path / f"1_{kind}.jsonl").write_text("".join(lines))
    arguments = ["--kb", folder, "--out", tmp_path / "weights.txt", tmp_path / "1_labels.jsonl"]
    monkeypatch.setattr(sys, "argv", ["fit_confidence.py", *map(str, arguments)])
    fit_confidence.main()
    assert "6 labelled units; skipped: {'quotes have changed': 1}" in capsys.readouterr().out
    weights = weights_in(tmp_path / "weights.txt")
    assert weights.keys() == weights_in(WEIGHTS).keys()
    assert weights["contradictions"] < 0 <= weights["further_confirmations"]


def test_the_measures_of_calibration():
    chances, right = np.array([0.25, 0.25, 0.75, 0.75]), np.array([False, True, True, True])
    assert calibration_error(chances, right) == pytest.approx(0.25)
    assert brier(chances, right) == pytest.approx(0.1875)
    assert auc(chances, right) == pytest.approx(5 / 6)
