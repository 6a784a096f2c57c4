import json
import random

import pytest

import dxgraph
from dxgraph.cli.main import main
from dxgraph.consult.symptoms import SymptomRanker
from dxgraph.evaluation import score_diagnosis
from dxgraph.queries.graph import triple_tables
from dxgraph.schema.visits import Visit

CHINESE = """disease,symptom,department
急性肠炎,腹痛 腹泻 发热,消化内科
偏头痛,头痛 恶心 畏光,神经内科
膝关节炎,膝关节疼痛 膝关节肿胀,骨科
肩周炎,肩关节疼痛 上肢活动受限,骨科
高血压,血压升高 头晕,心内科
低血压,血压降低 头晕,心内科
糖尿病,多尿 口渴 消瘦,内分泌科
前列腺炎,尿频 尿痛,泌尿外科
妊娠期膀胱炎,尿频 尿痛,产科
小儿肺炎,咳嗽 发热,儿科
老年人肺炎,咳嗽 发热,呼吸内科
"""
ENGLISH = """disease,symptom
Gastroenteritis,diarrhea
Gastroenteritis,abdominal pain
Hay fever,runny nose
Hay fever,itchy eyes
"""


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    rows = [line.split(",") for line in CHINESE.splitlines()]
    long = [f"{disease},{one},{department}" for disease, some, department in rows for one in some.split()]
    (folder / "zh.csv").write_text("\n".join(long), "utf-8")
    (folder / "en.csv").write_text(ENGLISH, "utf-8")
    dxgraph.build(folder / "kb", triples=[folder / "zh.csv", folder / "en.csv"])
    return folder / "kb"


@pytest.fixture(scope="module")
def diagnoser(kb):
    with dxgraph.KnowledgeBase(kb) as base:
        return dxgraph.Diagnoser(base.graph())


@pytest.fixture(scope="module")
def ranker(kb):
    with dxgraph.KnowledgeBase(kb) as base:
        return SymptomRanker(triple_tables(base.graph()))


def names(differential):
    return [one.name.lower() for one in differential.diagnoses]


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return str(path)


def test_lay_words_find_a_disease_and_the_reasons_name_their_table(diagnoser):
    text = "这两天肚子有点疼，还拉肚子，不发烧。"
    best = diagnoser.diagnose(text).diagnoses[0]
    assert best.name == "急性肠炎"
    assert {text[one.start : one.end]: one.finding.name for one in best.reasons} == {
        "肚子有点疼": "腹痛",
        "拉肚子": "腹泻",
    }
    assert {(one.status, one.unit, one.confidence, one.sources[0].source) for one in best.reasons} == {
        ("imported", "", None, "zh.csv")
    }
    assert [one.text for one in best.against] == ["发烧"]


@pytest.mark.parametrize(
    ("text", "first", "never"),
    [
        ("膝盖疼", "膝关节炎", "肩周炎"),
        ("血压有点偏低", "低血压", "高血压"),
        ("小便次数多（男，40岁）", "前列腺炎", "妊娠期膀胱炎"),
        ("小便次数多（女，28岁）", "妊娠期膀胱炎", "前列腺炎"),
        ("宝宝两岁，咳嗽", "小儿肺炎", "老年人肺炎"),
        ("我爸80岁，咳嗽", "老年人肺炎", "小儿肺炎"),
        ("头疼，我妈妈也口渴", "偏头痛", "糖尿病"),
        ("患者：头疼。\n医生：有没有拉肚子？\n患者：没有。", "偏头痛", "急性肠炎"),
        ("My tummy hurts, but I have no runny nose.", "gastroenteritis", "hay fever"),
    ],
)
def test_what_must_not_match(diagnoser, text, first, never):
    found = names(diagnoser.diagnose(text))
    assert found[0] == first
    assert never not in found


def test_a_named_disease_counts_unless_it_is_denied(ranker):
    ranking = ranker.rank(Visit("去年确诊糖尿病，否认高血压"), 3)
    assert [one.name for one in ranking.named] == ["糖尿病"]
    assert ranking.diseases[0].name == "糖尿病"


def test_the_order_of_listed_symptoms_does_not_matter(ranker):
    listed = ["膝盖肿", "头晕", "疼痛", "想吐", "肩膀不舒服"]
    scores = set()
    for seed in range(6):
        random.Random(seed).shuffle(listed)
        ranking = ranker.rank(Visit(present=tuple(listed)), 20)
        scores.add(tuple(sorted((one.id, round(one.score, 6)) for one in ranking.diseases)))
    assert len(scores) == 1


@pytest.mark.parametrize("text", ["", "你好", "。。。", "hello"])
def test_nothing_is_listed_without_a_symptom(diagnoser, text):
    differential = diagnoser.diagnose(text)
    assert (differential.diagnoses, differential.enough) == ([], False)


def test_rows_of_lists_are_read_without_their_answers(diagnoser, tmp_path):
    row = {
        "explicit_symptoms": {"头疼": "present"},
        "implicit_symptoms": {"怕光": "present", "想吐": "absent"},
    }
    gold = {"disease": "糖尿病", "department": "内科", "candidate_diseases": ["糖尿病", "偏头痛", "查无此病"]}
    path = write(tmp_path / "cases.jsonl", [row, row | gold, {"explicit_symptoms": {}}])
    bare, with_gold, empty = diagnoser.rows(path)
    assert bare.differential == with_gold.differential
    best, written = bare.differential.diagnoses[0], "头疼。\n怕光。\n无想吐。"
    assert [written[one.start : one.end] for one in (*best.reasons, *best.against)] == [
        "头疼",
        "怕光",
        "想吐",
    ]
    assert "lists no symptom" in empty.error
    _, chosen, _ = diagnoser.rows(path, use_options=True)
    assert names(chosen.differential) == ["偏头痛", "糖尿病", "查无此病"]


def test_a_table_of_lists_gives_what_the_api_does(diagnoser, tmp_path):
    (tmp_path / "cases.csv").write_text("id,symptoms\na,runny nose|itching eyes\n", "utf-8")
    [row] = diagnoser.rows(tmp_path / "cases.csv")
    assert row.differential == diagnoser.diagnose(present=["runny nose", "itching eyes"])
    assert len(row.differential.diagnoses[0].reasons) == 2


def test_the_command_marks_imported_reasons_and_can_refuse_them(kb, capsys):
    command = ["diagnose", "--kb", str(kb), "--text", "头疼，怕光"]
    assert main(command) == 0
    shown = capsys.readouterr().out
    assert '"头疼"+' in shown
    assert "[zh.csv]" in shown
    assert "not validated" in shown
    assert main([*command, "--validated-only"]) == 2


def test_evaluation_runs_bm25_over_the_tables_beside_it(kb, tmp_path):
    rows = [
        {"explicit_symptoms": {"拉肚子": "present"}, "disease": "急性肠炎"},
        {"explicit_symptoms": {"口渴": "present"}, "disease": "糖尿病"},
    ]
    evaluation = score_diagnosis(write(tmp_path / "cases.jsonl", rows), kb)
    top = next(one for one in evaluation.measures if one.name == "top 1")
    assert "tables" in evaluation.baseline
    assert (top.score.value, top.baseline.value) == (1, 0.5)
