import random

import pytest

import dxgraph

BABELON = """source_language\ttranslation_language\tsubject_id\tpredicate_id\ttranslation_value
en\tzh\tHP:0000716\trdfs:label\t抑郁
en\tzh\tHP:0001257\trdfs:label\t痉挛状态
en\tzh\tHP:0030834\trdfs:label\t肩痛
en\tzh\tHP:0001217\trdfs:label\t杵状指
"""


@pytest.fixture(scope="module")
def extractor(tmp_path_factory):
    path = tmp_path_factory.mktemp("vocab") / "zh.babelon.tsv"
    path.write_text(BABELON, "utf-8")
    return dxgraph.Extractor(path)


def read(extractor, text):
    return {one.text: (one.concept.id, one.assertion) for one in extractor.mentions(text)}


def test_translations_link_by_name_and_by_meaning(extractor):
    assert read(extractor, "有杵状指，左边肩膀很疼") == {
        "杵状指": ("HP:0001217", "present"),
        "左边肩膀很疼": ("HP:0030834", "present"),
    }


def test_common_words_link_without_a_translation(extractor):
    assert read(extractor, "發燒３天，拉肚子，頭有點暈，肚子不疼，无咳嗽、呕吐") == {
        "發燒": ("HP:0001945", "present"),
        "拉肚子": ("HP:0002014", "present"),
        "頭有點暈": (extractor.mentions("dizziness")[0].concept.id, "present"),
        "肚子不疼": ("HP:0002027", "absent"),
        "咳嗽": ("HP:0012735", "absent"),
        "呕吐": ("HP:0002013", "absent"),
    }


def test_a_denial_is_not_split_by_a_word_that_starts_in_it(extractor):
    assert list(read(extractor, "咳嗽，没有痰")) == ["咳嗽"]


def test_wordings_of_an_unknown_finding_share_an_id(extractor):
    [one], [other] = extractor.mentions("屁股发痒"), extractor.mentions("臀部瘙痒")
    assert one.concept == other.concept


def test_a_disease_with_its_subject_and_time(extractor):
    [found] = extractor.mentions("父亲以前得过肺炎")
    assert (found.text, found.kind, found.subject, found.historical) == ("肺炎", "disease", "family", True)


@pytest.mark.parametrize(
    "text", ["我很担心，麻烦医生了", "吃了止痛药和头孢", "大便正常，睡眠还可以", "做了胃镜", "打过乙肝疫苗"]
)
def test_what_is_no_finding(extractor, text):
    assert extractor.mentions(text) == []


def test_mentions_are_slices_in_order_that_never_overlap(extractor):
    chance = random.Random(2)
    pieces = [*"头肚手疼痒肿不高炎，的 3a", "杵状指", "肩痛", "糖尿病", "发烧", "血压", "晚上"]
    for _ in range(500):
        text = "".join(chance.choices(pieces, k=12))
        found = extractor.mentions(text)
        assert all(one.text == text[one.start : one.end] != "" for one in found)
        edges = [edge for one in found for edge in (one.start, one.end)]
        assert edges == sorted(edges)
