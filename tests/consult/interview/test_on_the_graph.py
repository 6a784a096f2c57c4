import pytest

import dxgraph
from dxgraph.consult.interview.graph import GraphKnowledge
from dxgraph.consult.interview.history import History
from dxgraph.queries.graph import triple_tables, whole
from dxgraph.schema.visits import Visit

TABLE = {
    "急性肠炎": "腹痛 腹泻 发热",
    "阑尾炎": "腹痛 右下腹痛 恶心 发热",
    "痛经": "腹痛 月经不调 腰痛",
    "前列腺炎": "腹痛 尿频 睾丸疼痛",
    "偏头痛": "头痛 恶心 畏光",
    "Bronchitis": "fever;productive cough;wheezing",
    "Sinusitis": "fever;cough at night;nasal congestion",
    "Smoker's lung": "wheezing;dyspnea;snoring;erectile dysfunction",
    "Eye disease": "proptosis;eye pain;ptosis",
    "Lid disease": "proptosis;eye pain;grobbly wexing of it",
}


@pytest.fixture(scope="module")
def on_units(clinic):
    return dxgraph.Interviewer(clinic)


@pytest.fixture(scope="module")
def on_tables(tmp_path_factory, build):
    folder = tmp_path_factory.mktemp("tables")
    rows = [
        f"{disease},{one}"
        for disease, some in TABLE.items()
        for one in some.split(";" if disease.isascii() else " ")
    ]
    (folder / "table.csv").write_text("\n".join(["disease,symptom", *rows]), "utf-8")
    build(folder / "kb", triples=[folder / "table.csv"])
    return dxgraph.Interviewer(folder / "kb")


def held(interviewer, text, has=(), otherwise="no", **options):
    """The last turn with a patient who admits to what is in `has`."""
    turn = interviewer.start(text, **options)
    while turn.question:
        finding = turn.question.finding
        turn = interviewer.reply(turn.state, "yes" if finding and finding.name in has else otherwise)
    return turn


def asked(interviewer, text, **options):
    """Every finding that it can think of asking about."""
    turn = held(interviewer, text, **{"otherwise": "not sure", "max_turns": 50} | options)
    return {one.finding.name for one in turn.questions if one.finding}


def scores(turn):
    return {one.name: one.score for one in turn.hypotheses}


@pytest.mark.parametrize(
    ("has", "disease"),
    [({"cough", "rash"}, "measles"), ({"cough", "headache", "pain", "fatigue"}, "influenza")],
)
def test_questions_find_the_disease_behind_a_vague_opening(on_units, has, disease):
    first = held(on_units, "I have a fever", has).diagnoses[0]
    assert first.name == disease
    assert {reason.finding.name for reason in first.reasons} >= {"fever", *has} - {"pain"}
    assert all(reason.unit and reason.sources for reason in first.reasons)


def test_a_denial_counts_against_the_diseases_that_have_the_finding(on_units):
    before, after = (on_units.start("I have a fever and a cough", absent=names) for names in ([], ["rash"]))
    assert scores(after)["measles"] < 0.8 * scores(before)["measles"]
    measles = next(one for one in on_units.conclude(after.state).diagnoses if one.name == "measles")
    assert [reason.finding.name for reason in measles.against] == ["rash"]


@pytest.mark.parametrize("answer", ["not sure", "I'm not sure about a rash", "I don't know if it is a rash"])
def test_a_doubt_counts_for_nothing(on_units, answer):
    turn = on_units.start("I have a fever")
    assert scores(on_units.reply(turn.state, answer)) == scores(turn)


@pytest.mark.parametrize("answer", ["Not sure, but my joints hurt", "No idea about that. My joints hurt."])
def test_news_in_an_answer_counts_and_is_traced_to_its_turn(on_units, answer):
    turn = on_units.conclude(on_units.reply(on_units.start("I have a fever").state, answer).state)
    assert turn.diagnoses[0].name == "gout"
    assert {(one.turn, one.text) for one in turn.diagnoses[0].reasons} == {(0, "fever"), (1, "joints hurt")}


def test_words_that_explain_nothing_get_an_open_question(on_units):
    turn = on_units.start("Sailors worry me")
    assert not turn.hypotheses
    assert turn.question.finding is None


@pytest.mark.parametrize("graph", ["on_units", "on_tables"])
def test_nothing_implied_is_asked(request, graph):
    interviewer = request.getfixturevalue(graph)
    assert "cough" in asked(interviewer, "I have a fever")
    assert "productive cough" in asked(interviewer, "I have a fever and a cough")
    for text in ("I have a fever and a productive cough", "I have a fever but no cough"):
        assert not {"fever", "cough", "productive cough"} & asked(interviewer, text)


def test_a_name_that_was_told_is_not_asked_and_neither_is_a_stray_phrase(on_tables):
    assert asked(on_tables, "I have eye pain and proptosis") == {"ptosis"}


def test_nothing_impossible_is_asked(on_tables):
    his, hers = (asked(on_tables, "我肚子疼", age=30, sex=sex) for sex in ("male", "female"))
    assert "睾丸疼痛" in his - hers
    assert "月经不调" in hers - his
    assert "月经不调" not in asked(on_tables, "我肚子疼", age=3, sex="female")
    man, boy = (asked(on_tables, "Snoring", age=age, sex="male") for age in (50, 4))
    assert man - boy == {"erectile dysfunction"}


def test_a_chinese_patient_is_interviewed_from_tables(on_tables):
    turn = held(on_tables, "我肚子疼", {"腹泻", "发热"}, otherwise="没有")
    first = turn.diagnoses[0]
    assert first.name == "急性肠炎"
    assert all(one.text.startswith("有没有") for one in turn.questions)
    assert {(one.status, one.sources[0].source) for one in first.reasons} == {("imported", "table.csv")}


def test_a_chinese_patient_is_asked_in_chinese_about_english_findings(on_units):
    turn = held(on_units, "我发烧了", {"皮疹", "咳嗽"}, otherwise="没有")
    assert turn.diagnoses[0].name == "measles"
    assert not any(letter.isascii() for one in turn.questions for letter in one.text)


def test_the_subgraph_has_the_anchors_their_likely_rivals_and_nothing_else(clinic):
    with dxgraph.KnowledgeBase(clinic) as kb:
        graph = kb.graph(unconfirmed=True)
        knowledge = GraphKnowledge(whole(graph), triple_tables(graph))
    view = knowledge.view(History(Visit("Fever, cough, rash and headache"), (), False))
    hops = {(edge.disease.name, edge.finding.name): edge.hop for edge in view.subgraph()}
    assert {disease for (disease, _), hop in hops.items() if hop == 1} == {"measles", "influenza"}
    assert (hops["pneumonia", "fever"], hops["pneumonia", "chest pain"]) == (2, 3)
    assert "hepatitis" not in {disease for disease, _ in hops}
