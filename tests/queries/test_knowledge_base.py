import pytest

import dxgraph
from dxgraph import InputError, KnowledgeBase


@pytest.mark.parametrize(
    ("finding", "disease", "status", "code"),
    [
        ("joint pain", "gout", "validated", "confirmed"),
        ("  Arthralgia ", "GOUT", "validated", "confirmed"),
        ("HP:0002829", "gout", "validated", "confirmed"),
        ("fever", "gout", "unconfirmed", "one_article"),
        ("joint pain", "measles", "rejected", "denied"),
        ("cough", "gout", "rejected", "no_passage"),
        ("nausea", "gout", "unknown", "never_proposed"),
        ("", "gout", "unknown", "never_proposed"),
        ("fever", "", "unknown", "unknown_disease"),
    ],
)
def test_why(finding, disease, status, code, sample):
    with KnowledgeBase(sample.kb) as kb:
        verdict = kb.why(finding, disease)
    assert (verdict.status, verdict.code) == (status, code)
    assert verdict.reason


def test_why_suggests_a_misspelt_disease(sample):
    with KnowledgeBase(sample.kb) as kb:
        assert "pneumonia" in kb.why("fever", "pnuemonia").reason


@pytest.mark.parametrize(
    "out", [".", "manifest.json", "generations/2.json", "public/units/a.jsonl", "manifest.json/../build.lock"]
)
def test_an_export_cannot_harm_the_workspace(out, kb, files):
    before = files(kb)
    with KnowledgeBase(kb) as opened, pytest.raises(InputError):
        opened.export_jsonl(kb / out)
    assert files(kb) == before


def test_an_export_that_cannot_be_written_is_named(sample):
    with KnowledgeBase(sample.kb) as kb, pytest.raises(InputError, match=r"units\.jsonl cannot be written"):
        kb.export_jsonl(sample.corpus / "units.jsonl")


def test_every_public_name_can_be_imported():
    assert [getattr(dxgraph, name).__name__ for name in dxgraph.__all__] == dxgraph.__all__
