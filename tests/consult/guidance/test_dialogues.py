import json

import pytest

import dxgraph
from dxgraph.cli.main import main
from dxgraph.ingest.paths import find_files
from dxgraph.ingest.visits import read_visits

_TABLE = """disease,symptom,department
支气管炎,咳嗽,呼吸内科
支气管炎,咳痰,呼吸内科
哮喘,喘息,呼吸内科
哮喘,咳嗽,呼吸内科
前列腺炎,尿频,泌尿外科
前列腺炎,尿痛,泌尿外科
盆腔炎,下腹痛,妇科
新生儿黄疸,皮肤发黄,儿科
gout,joint pain,Rheumatology
gout,joint swelling,Rheumatology
"""


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dialogues")
    (folder / "table.csv").write_text(_TABLE, "utf-8")
    dxgraph.build(folder / "kb", triples=folder / "table.csv", workers=1)
    return folder / "kb"


@pytest.fixture
def written(kb, tmp_path):
    def write(**options):
        with dxgraph.KnowledgeBase(kb) as base:
            dxgraph.write_dialogues(base.graph(), tmp_path / "out.jsonl", count=40, **options)
        return [json.loads(line) for line in (tmp_path / "out.jsonl").read_text("utf-8").splitlines()]

    return write


def test_each_dialogue_follows_its_triples_and_fits_its_patient(written):
    rows = written(language="zh")
    assert len({row["id"] for row in rows}) == 40
    for row in rows:
        disease = row["triples"][0]["disease"]["name"]
        for triple in row["triples"]:
            assert f"{disease},{triple['finding']['name']}," in _TABLE
            assert triple["finding"]["name"] in row["text"]
            assert triple["status"] == "imported"
        assert not any(f"{disease},{one['name']}," in _TABLE for one in row["denied_findings"])
        assert row["department"] in row["guidance"]
        assert row["department"] not in row["text"]
        assert row["sex"] == {"前列腺炎": "male", "盆腔炎": "female"}.get(disease, row["sex"])
        assert (row["age"] < 0.1) == (disease == "新生儿黄疸")
    assert any(row["denied_findings"] for row in rows)


def test_the_seed_decides_the_dialogues(written):
    assert written(seed=1) == written(seed=1) != written(seed=2)


def test_answers_are_a_hospitals_own_and_can_be_learnt(written, tmp_path):
    hospital = ("呼吸病专业", "妇科专业", "眼科专业")
    rows = written(departments=hospital)
    assert {row["department"] for row in rows} == {"呼吸病专业", "妇科专业"}
    (file,) = find_files([tmp_path / "out.jsonl"], "records").files
    read = [(row.answer, row.listed, row.visit.sex) for _, row in read_visits(file, with_answers=True)]
    assert read == [((row["department"],), hospital, row["sex"]) for row in rows]


def test_the_command_writes_english_by_default(kb, tmp_path):
    assert main(["dialogues", "--kb", str(kb), "--out", str(tmp_path / "out.jsonl"), "--count", "3"]) == 0
    rows = map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines())
    assert [row["department"] for row in rows] == ["Rheumatology"] * 3


@pytest.mark.parametrize(
    ("options", "cause"), [(["--departments", "眼科|口腔科"], "no triple"), (["--count", "0"], "Ask for 1")]
)
def test_nothing_is_written_when_nothing_can_be(kb, tmp_path, capsys, options, cause):
    assert main(["dialogues", "--kb", str(kb), "--out", str(tmp_path / "out.jsonl"), *options]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out.jsonl").exists()
