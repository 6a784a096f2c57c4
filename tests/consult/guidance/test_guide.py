"""Guidance from a small model-written table, from a corpus, and from what was learnt."""

import json
import shutil
from dataclasses import asdict

import pytest

import dxgraph
from dxgraph import evaluation

TABLE = """\
疾病,症状,科室
偏头痛,头痛 畏光 恶心,神经内科
鼻窦炎,头痛 鼻塞 流涕,耳鼻喉科
胃炎,腹痛 反酸 恶心,消化内科
盆腔炎,腹痛 白带增多 发热,妇科
干燥症,口干 乏力,风湿免疫科
"""
OURS = ["神经科", "五官科", "消化科", "妇产科", "风湿科", "儿科", "急诊科", "全科"]
ENGLISH = ["Rheumatology", "Chest clinic", "Gynaecology", "Paediatrics", "Dermatology", "A&E"]
HABITS = [
    ("想开证明", "便民门诊"),
    ("鼻塞", "五官科"),
    ("反酸", "消化科"),
    ("白带增多", "妇产科"),
]
LESSONS = [
    {"id": f"{name}{days}", "text": f"{symptom}{days}天了，住在梧桐巷。", "answer": name, "departments": OURS}
    for symptom, name in HABITS
    for days in range(1, 9)
] + [{"id": days, "text": f"胸痛{days}天", "answer": "消化科", "departments": OURS} for days in range(1, 9)]


@pytest.fixture(scope="module")
def built(tmp_path_factory, build, sample):
    folder = tmp_path_factory.mktemp("desk")
    (folder / "table.csv").write_text(TABLE, "utf-8")
    build(folder / "kb", corpus=sample.corpus, triples=folder / "table.csv")
    return folder / "kb"


@pytest.fixture(scope="module")
def guide(built):
    return dxgraph.Guide(built, departments=OURS)


@pytest.fixture(scope="module")
def english(sample):
    return dxgraph.Guide(sample.kb, departments=ENGLISH)


@pytest.fixture(scope="module")
def taught(built, jsonl, tmp_path_factory):
    kb = shutil.copytree(built, tmp_path_factory.mktemp("taught") / "kb")
    [hospital] = dxgraph.learn_guidance(kb, jsonl(LESSONS)).hospitals
    assert (hospital.added, hospital.off_list) == (len(LESSONS), ["便民门诊"])
    return kb


def names(referrals):
    return [one.name for one in referrals]


def test_a_triple_leads_to_the_hospitals_own_name_for_its_department(guide):
    found = guide.guide("最近口干，没有鼻塞。")
    assert (names(found.departments), found.urgent, found.question) == (["风湿科"], False, None)
    [reason] = found.departments[0].reasons
    assert (reason.kind, reason.words, reason.disease.name) == ("triple", "口干", "干燥症")
    assert (reason.department, reason.status) == ("风湿免疫科", "imported")
    assert (reason.tables, reason.basis) == (("table.csv",), ("table",))


def test_english_is_guided_by_units_and_says_which_are_unconfirmed(english, sample):
    found = english.guide("I have a cough and a headache, but no rash.")
    assert names(found.departments) == ["Chest clinic"]
    reasons = {one.words: one for one in found.departments[0].reasons}
    assert (reasons["cough"].status, reasons["headache"].status) == ("validated", "unconfirmed")
    with dxgraph.KnowledgeBase(sample.kb) as kb:
        assert kb.unit(reasons["cough"].unit).disease.name == "pneumonia"
    assert "Dermatology" not in names(found.alternatives)


@pytest.mark.parametrize(
    ("text", "department"),
    [
        ("耳朵疼", "五官科"),
        ("我想挂风湿科", "风湿科"),
        ("我有偏头痛，来开药", "神经科"),
        ("患者：头痛。\n医生：有鼻塞吗？\n患者：有。", "五官科"),
        ("患者：头痛，畏光，恶心。\n医生：有鼻塞吗？\n患者：没有。", "神经科"),
        ("肚子疼，反酸（女，3岁）", "儿科"),
    ],
)
def test_what_is_named_or_answered_counts(guide, text, department):
    assert names(guide.guide(text).departments) == [department]


def test_lay_english_reaches_units_through_the_glossary(english):
    [referral] = english.guide("My head hurts.").departments
    assert (referral.name, referral.reasons[0].kind) == ("Chest clinic", "triple")


@pytest.mark.parametrize(
    ("text", "department"),
    [
        ("I can't pee.", "泌尿外科"),
        ("I can’t get pregnant.", "生殖医学科"),
        ("I am not sleeping well.", "精神科"),
        ("I have no trouble sleeping.", "全科"),
    ],
)
def test_being_unable_is_a_complaint_and_no_denial(built, text, department):
    guide = dxgraph.Guide(built, departments=["泌尿外科", "生殖医学科", "产科", "精神科", "全科"])
    assert names(guide.guide(text).departments) == [department]


def test_an_answer_in_english_counts(english):
    talk = "Patient: I feel unwell.\nDoctor: Do you have a cough?\nPatient: {}."
    assert names(english.guide(talk.format("Yes")).departments) == ["Chest clinic"]
    assert english.guide(talk.format("No")).note


@pytest.mark.parametrize(
    ("text", "age", "sex"),
    [
        ("腹痛（男，30岁）", 30, "male"),
        ("我家孩子咳嗽。（女，35岁，孩子5岁）", 5, None),
        ("我妻子白带增多。（男，35岁）", None, "female"),
        ("My 6-month-old son has a cough.", 0.5, "male"),
        ("I had a baby in May and now have a rash.", None, None),
        ("I am 35 years old. My son has a cough.", None, "male"),
        ("45F with a rash", 45, "female"),
    ],
)
def test_whose_age_and_sex_are_given(guide, text, age, sex):
    found = guide.guide(text)
    assert (found.age, found.sex) == (age, sex)


def test_when_torn_it_asks_about_what_is_not_yet_known(guide):
    found = guide.guide(present=["腹痛"], absent=["白带增多", "反酸"], age=30)
    assert {*names(found.departments), found.alternatives[0].name} == {"消化科", "妇产科"}
    assert found.question in ("请问有没有发热？", "请问有没有恶心？")


def test_it_does_not_ask_about_what_was_denied_in_other_words(guide):
    found = guide.guide(present=["腹痛"], absent=["白带增多", "泛酸", "发烧", "想吐"], age=30)
    assert found.question == "请问最主要的不适是什么，持续多久了？"


def test_it_asks_in_lay_words_and_understands_the_answer(tmp_path, build):
    rows = "asthma,fatigue|dyspnea,Chest clinic\ngout,fatigue|arthralgia,Rheumatology\n"
    (tmp_path / "t.csv").write_text(f"disease,symptom,department\n{rows}")
    build(tmp_path / "kb", triples=tmp_path / "t.csv", workers=1)
    guide = dxgraph.Guide(tmp_path / "kb", departments=ENGLISH)
    question = guide.guide("I have fatigue.").question
    expected = {"Any shortness of breath?": "Chest clinic", "Any joint pain?": "Rheumatology"}[question]
    found = guide.guide(f"Patient: I have fatigue.\nNurse: {question}\nPatient: Yes.")
    assert expected in names(found.departments)


@pytest.mark.parametrize(("text", "start"), [("你好", "请问"), ("Hello there", "Where")])
def test_when_nothing_is_understood_it_says_so_and_asks(guide, text, start):
    found = guide.guide(text)
    assert found.note
    assert found.question.startswith(start)
    assert names(found.departments) == ["全科"]


def test_a_red_flag_is_told_where_there_is_no_emergency_department(built):
    found = dxgraph.Guide(built, departments="Dentistry|Dermatology").guide("Crushing chest pain since noon.")
    assert found.urgent
    assert "emergency care" in found.note


def test_without_a_list_the_graphs_departments_are_in_the_visits_language(built):
    guide = dxgraph.Guide(built)
    assert names(guide.guide("反酸").departments) == ["消化内科"]
    assert names(guide.guide("A bad cough.").departments) == ["Pulmonology"]
    assert guide.guide("突然胸痛，大汗").departments[0].name == "急诊科"


def test_what_is_learnt_is_used_but_never_against_red_flags_or_sex(taught):
    guide = dxgraph.Guide(taught)  # the only hospital that it has learnt
    found = guide.guide("想开证明")
    assert (names(found.departments), found.chosen_by) == (["便民门诊"], "banks")
    assert found.similar_cases[0].id.startswith("便民门诊")
    assert "梧桐" not in json.dumps(asdict(found), ensure_ascii=False)
    assert guide.guide("胸痛3天").departments[0].name == "急诊科"
    assert not guide.guide("没有胸痛，只是反酸").urgent
    assert names(guide.guide("白带增多3天了", sex="female").departments) == ["妇产科"]
    man = guide.guide("白带增多3天了", sex="male")
    assert "妇产科" not in names([*man.departments, *man.alternatives])
    other = dxgraph.Guide(taught, departments=OURS[:5]).guide("口干两周了")
    assert (names(other.departments), other.similar_cases) == (["风湿科"], [])


def test_the_command_gives_a_line_for_each_row_and_reads_no_answer(taught, jsonl, cli):
    prompt = f"候选科室列表如下：{tuple(reversed(OURS))}\n医患对话信息如下：\n患者：我胸痛。\n推荐科室："
    rows = [{"question": prompt}, "{broken", {"id": "x", "symptoms": ["鼻塞"]}]
    output = cli("guide", jsonl(rows), "--kb", taught, "--json").stdout
    urgent, bad, plain = map(json.loads, output.splitlines())
    assert [row["id"] for row in (urgent, bad, plain)] == [1, 2, "x"]
    assert plain.keys() >= {"departments", "alternatives", "urgent", "question"}
    assert (plain["departments"][0]["name"], plain["urgent"], bad["departments"]) == ("五官科", False, [])
    assert "line 2" in bad["error"]
    [flag] = urgent["red_flags"]
    assert (urgent["urgent"], prompt[flag["start"] : flag["end"]]) == (True, flag["text"])
    assert urgent["chosen_by"] == "banks"
    gold = dict.fromkeys(("answer", "department", "disease", "candidate_diseases"), "消化科")
    [again] = dxgraph.Guide(taught).rows(jsonl([rows[2] | gold]))
    assert json.loads(json.dumps({"id": "x", **asdict(again.guidance)})) == plain


def test_learning_into_a_new_folder(tmp_path, jsonl, cli):
    rows = [{"text": f"My {part} hurts.", "department": f"Room {part}"} for part in ("knee", "ear", "eye")]
    path, kb = jsonl([*rows, {"text": "No answer here."}]), tmp_path / "kb"
    assert "line 4" in cli("learn", "guidance", path, "--kb", kb).stderr
    assert [one.unchanged for one in dxgraph.learn_guidance(kb, path).hospitals] == [3]
    assert names(dxgraph.Guide(kb).guide("My ear hurts.").departments) == ["Room ear"]
    clash = jsonl([row | {"id": 1} for row in rows])
    with pytest.raises(dxgraph.InputError, match=r"row 1, and .*row 2"):
        dxgraph.learn_guidance(kb, clash)


def test_cross_validation_uses_and_changes_nothing_that_was_learnt(built, taught, jsonl, files):
    path, before = jsonl(LESSONS), files(taught / "private")
    result = evaluation.score_guidance(path, taught, folds=2, ablations=True)
    assert files(taught / "private") == before
    assert result == evaluation.score_guidance(path, built, folds=2, ablations=True)
    assert result.measure("marked urgent").score.value == 0.2
    assert result.measure("accuracy").score.value == 0.8  # chest pain goes to the emergency department
    assert result.measure("accuracy").baseline.value > 0.5
    assert result.measure("accuracy with nothing learnt").score.value == 0.6
    assert result.measure("F1 that the experience bank adds").score.value > 0


def test_scores_are_exact_sets_and_micro_f1_and_hospitals_count_equally(built, jsonl):
    one = [("反酸", "消化科"), ("反酸", "消化科|神经科"), ("鼻塞", "消化科")]
    rows = [{"text": text, "answer": answer, "departments": OURS, "source": "A"} for text, answer in one]
    rows.append({"text": "鼻塞", "answer": "五官科", "departments": OURS[:3], "source": "B"})
    result = evaluation.score_guidance(jsonl(rows), built, nothing_learnt=True)
    assert result.measure("F1", "A").score.value == pytest.approx(4 / 7)
    assert result.measure("accuracy", "A").baseline.value == pytest.approx(2 / 3)
    assert result.measure("accuracy").score.value == pytest.approx((1 / 3 + 1) / 2)
    with pytest.raises(dxgraph.InputError, match="too few visits"):
        evaluation.score_guidance(jsonl(rows), built)
