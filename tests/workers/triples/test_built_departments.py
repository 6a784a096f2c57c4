"""Departments from a model-written corpus and vocabulary of made-up diseases."""

import json
from collections import Counter
from contextlib import closing

import department_sample
import pytest

from dxgraph.kb.workspace import Workspace, read_shard

# What an article says besides its symptoms, and the departments that follow.
ARTICLES = {
    "Abbot disease": ("Your GP may refer you to a skin specialist (dermatologist).", ["dermatology"]),
    "Bellow disease": ("It is usually managed by a paediatric cardiologist.", ["cardiology"]),
    "Carver disease": ("Referral to a neurologist is not needed.", []),
    "Draper disease": ("If the eyes hurt, refer to an ophthalmologist.", []),
    "Ember disease": (
        "Patients are treated by a urologist, a neurologist, a dentist and a psychiatrist.",
        [],
    ),
    "Fallow disease": ("The case was referred to a French neurologist in 1880.", []),
    "Garner disease": ("Slides are referred to a pathologist.", []),
    "Harrow disease": ("Harrow disease (HD) is a rare disorder of the kidneys.", ["nephrology"]),
    "Inkle disease": ("Inkle disease is a rare cause of stroke.", []),
    "Jasper disease": ("Pneumonia is a lung infection.", []),
    "Kestrel disease": ("Kestrel disease is an illness caused by a virus.", ["infectious_diseases"]),
    "Lantern disease": (
        "This condition is inherited in an autosomal recessive pattern.",
        ["medical_genetics"],
    ),
    "Diabetic marrow retinopathy": ("", ["ophthalmology"]),
    "Nettle carcinoma of the kidney": ("", ["urology", "oncology"]),
    "Nocturnal Abbot disease": ("", ["dermatology"]),
    "Osprey disease": ("", ["otolaryngology"]),
}
VOCABULARY = [
    ("1", "respiratory system disease", ""),
    ("2", "nose disease", "is_a: DOID:1\n"),
    ("3", "Osprey disease", "is_a: DOID:2\n"),
]


def passage(title: str, source: str, section: str, text: str) -> dict[str, str]:
    return {
        "id": f"{source}/{title}/{section}",
        "source": source,
        "title": title,
        "section": section,
        "text": text,
    }


PASSAGES = [
    row
    for title, (text, _) in ARTICLES.items()
    for row in (
        passage(title, "North", "Introduction", f"{text} Much is still unknown.".strip()),
        passage(title, "North", "Symptoms", f"{title} causes fever and cough."),
        passage(title, "South", "Symptoms", f"In most people, the first symptom of {title} is fever."),
        passage(title, "South", "Complications", "Refer to a hematologist."),
    )
]


@pytest.fixture(scope="module")
def built(tmp_path_factory, jsonl, build):
    folder = tmp_path_factory.mktemp("departments")
    terms = "".join(f"[Term]\nid: DOID:{id}\nname: {name}\n{parent}\n" for id, name, parent in VOCABULARY)
    (folder / "diseases.obo").write_text(f"format-version: 1.2\nontology: doid\n\n{terms}", "utf-8")
    build(folder / "kb", corpus=jsonl(PASSAGES), vocab=folder / "diseases.obo", workers=1)
    return folder / "kb"


@pytest.fixture(scope="module")
def links(built):
    with closing(Workspace(built).pin()) as generation:
        nodes, rows = (read_shard(generation.shards(name)["all"]) for name in ("nodes", "built_departments"))
    diseases = {row["id"]: row["name"].lower() for row in nodes.to_pylist() if row["label"] == "Disease"}
    return {name: [row for row in rows.to_pylist() if row["disease"] == id] for id, name in diseases.items()}


@pytest.mark.parametrize("title", ARTICLES)
def test_the_departments_of_a_disease(links, title):
    assert [row["department"].removeprefix("DEPT:") for row in links[title.lower()]] == ARTICLES[title][1]


def test_an_origin_says_what_it_rests_on_and_nothing_else(links):
    def said(name):
        return [{key: value for key, value in one.items() if value} for one in links[name][0]["origins"]]

    assert said("abbot disease") == [
        {
            "basis": "corpus",
            "source": "North",
            "ref": "North/Abbot disease/Introduction",
            "title": "Abbot disease",
            "quote": ARTICLES["Abbot disease"][0],
        }
    ]
    assert said("osprey disease") == [{"basis": "vocabulary", "via": "nose disease"}]
    assert said("diabetic marrow retinopathy") == [{"basis": "name", "via": "retinopathy"}]
    assert said("nocturnal abbot disease") == [{"basis": "name", "via": "Abbot disease"}]


def test_a_sample_is_blind_and_its_labels_are_scored_by_basis(built, tmp_path, jsonl, capsys):
    department_sample.draw(built, tmp_path / "out", 8, seed=1)
    sample, key = (
        list(map(json.loads, (tmp_path / "out" / name).read_text("utf-8").splitlines()))
        for name in ("sample.jsonl", "key.jsonl")
    )
    assert {tuple(sorted(row)) for row in sample} == {("department", "disease", "item")}
    assert Counter(bool(row["bases"]) for row in key) == {True: 8, False: 2}
    labels = jsonl([{"item": row["item"], "label": "yes" if row["bases"] else "no"} for row in key])
    department_sample.score(tmp_path / "out" / "key.jsonl", labels)
    printed = capsys.readouterr().out
    assert "all: 8/8" in printed and "decoys: 0/2" in printed and "basis corpus" in printed
