"""One article never confirms itself, and one patient counts once."""

import pytest

from dxgraph import KnowledgeBase

ONE, OTHER = "Gout causes joint pain.", "Symptoms of gout include fatigue, fever and joint pain."
URL = "https://example.org/gout"


@pytest.fixture
def verdict(tmp_path, jsonl, build):
    def verdict(*passages, records=()):
        rows = [{"source": "Atlas", "title": "Gout", **row} for row in passages]
        build(tmp_path, corpus=jsonl(rows), records=[jsonl(records)] if records else [])
        with KnowledgeBase(tmp_path) as kb:
            return kb.why("joint pain", "gout")

    return verdict


@pytest.mark.parametrize(
    ("first", "second", "grade"),
    [({}, {"source": "Beacon"}, "source"), ({"url": URL}, {"url": URL + "-2"}, "article")],
)
def test_another_article_confirms(verdict, first, second, grade):
    [unit] = verdict({"text": ONE, **first}, {"text": OTHER, **second}).units
    assert (unit.status, unit.grade) == ("validated", grade)
    assert [one.role for one in unit.evidence] == ["explains", "confirms"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        pytest.param({"url": URL}, {"url": URL + "/#signs", "title": "Living with gout"}, id="one URL"),
        pytest.param({"url": URL}, {"url": URL, "source": "Beacon"}, id="one URL, two sources"),
        pytest.param({"title": "Gout -- Introduction"}, {"title": "Gout -- Symptoms"}, id="MedRAG titles"),
        pytest.param({}, {"title": "GOUT", "source": "atlas"}, id="no URL"),
        pytest.param({"url": URL}, {}, id="a URL on one row only"),
        pytest.param({"article": 7}, {"article": "7", "url": URL}, id="one native id"),
    ],
)
def test_an_article_does_not_confirm_itself(verdict, first, second):
    result = verdict({"text": ONE, **first}, {"text": OTHER, **second})
    assert (result.status, result.code) == ("unconfirmed", "one_article")


@pytest.mark.parametrize("copied", [[ONE], [OTHER], [ONE, OTHER], [f"{ONE} {OTHER}"]])
def test_nor_through_a_copy_of_itself(verdict, copied):
    mirror = [{"source": "Mirror", "text": text} for text in copied]
    result = verdict({"text": ONE}, {"text": OTHER}, *mirror)
    assert (result.status, result.code) == ("unconfirmed", "copy")


def test_one_patient_counts_once(verdict):
    patients = ["p1", "p1", "p1", "p2", "", ""]
    records = [
        {"id": id, "patient": patient, "diagnoses": "gout", "text": "She has joint pain."}
        for id, patient in enumerate(patients)
    ]
    records.append({"patient": "p3", "diagnoses": "gout", "text": "No joint pain."})
    result = verdict({"text": ONE}, {"text": OTHER, "source": "Beacon"}, records=records)
    assert (result.status, result.records) == ("validated", 4)
