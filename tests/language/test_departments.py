"""Department names as hospitals write them. All are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.language.departments import (
    Mapper,
    admits,
    is_emergency,
    is_other,
    standard,
    with_ancestors,
)
from dxgraph.language.departments.tree import department, specialties

TREE = [department(name) for name in specialties()]
NAMES = [name for one in TREE for name in (one.name, one.chinese)]


def best(hospital: str, name: str, age: float | None = None, sex: str | None = None) -> str | None:
    return next(iter(Mapper(hospital.split("|")).fit(name, age, sex)), None)


def test_every_name_of_a_department_leads_back_to_it_and_its_parents_exist():
    for one in TREE:
        assert {standard(name) for name in (one.name, *one.synonyms)} == {one}
        assert {one.id, *one.parents} <= {above.id for above in with_ancestors([one.id])}


@pytest.mark.parametrize(
    ("expected", "names"),
    [
        (
            "Cardiology",
            "Cardiologists|Heart clinic|Dept. of Cardiology|心内科门诊|心血管病中心|心内二科|心臟內科",
        ),
        ("Cardiac Surgery", "heart surgeon|心脏外科"),
        ("Hematology", "HAEMATOLOGY\xa0|Hematolgy|ｈｅｍａｔｏｌｏｇｙ"),
        ("Hepatology", "liver specialist|hepatologist"),
        ("Otolaryngology", "ENT|Ear, Nose & Throat|耳鼻喉专科"),
        ("Obstetrics and Gynecology", "OB-GYN|Obstetrics & Gynaecology"),
        ("Nephrology", "Renal Medicine|内科-肾脏内科"),
        ("Pediatric Neurology", "Paediatric neurologist|儿童神经科"),
        ("TCM Dermatology", "中医皮肤科"),
    ],
)
def test_names_that_mean_the_same(expected, names):
    assert {standard(name).name for name in names.split("|")} == {expected}


@pytest.mark.parametrize(
    "name", ["", "Clinic", "糖尿病门诊", "爱心门诊", "Skin surgery", "Eyes and teeth", "Neurotic"]
)
def test_a_narrower_wider_or_unknown_name_has_no_standard_one(name):
    assert standard(name) is None


def test_a_childrens_branch_is_part_of_pediatrics():
    above = with_ancestors([standard("小儿泌尿外科").id, "DEPT:no_such_thing"])
    assert {one.name for one in above} == {"Pediatric Urology", "Pediatric Surgery", "Pediatrics"}


@pytest.mark.parametrize(
    ("name", "age", "sex", "expected"),
    [
        ("妇科门诊", 30, "male", False),
        ("Women's heart clinic", 60, "male", False),
        ("男科", None, "female", False),
        ("小儿眼科", 40, None, False),
        ("Pediatric hematology and oncology", 40, None, False),
        ("新生儿外科", 3, None, False),
        ("Care of the elderly", 35, None, False),
        ("Maternity", 4, "female", False),
        ("Fertility clinic", 30, "male", True),
        ("Women and Children", 5, "male", True),
        ("眼科", 2, None, True),
        ("Neonatology", None, None, True),
        ("West wing", 40, "male", True),
    ],
)
def test_whom_a_department_admits(name, age, sex, expected):
    assert admits(name, age, sex) is expected


def test_emergency_and_other():
    assert all(map(is_emergency, ["A&E", "ER", "急诊内科", "儿科急诊"]))
    assert not any(map(is_emergency, ["口腔急诊", "ICU", "内科"]))
    assert all(map(is_other, ["Others", "其它"]))
    assert not is_other("Other surgery")


@pytest.mark.parametrize(
    ("hospital", "name", "age", "expected"),
    [
        ("内科|外科|其他", "Cardiology", None, "内科"),
        ("Medicine|Heart clinic|Heart surgery", "心内科", None, "Heart clinic"),
        ("内科|眼科与耳鼻喉科", "Ophthalmology", None, "眼科与耳鼻喉科"),
        ("Surgery|General Surgery|Urology", "肛肠科", None, "General Surgery"),
        ("内科|糖尿病门诊", "Endocrinology", None, "糖尿病门诊"),
        ("Psychology|Medicine", "精神科", None, "Psychology"),
        ("呼吸内科|儿科", "Pulmonology", 4, "儿科"),
        ("呼吸内科|儿科", "Pulmonology", 40, "呼吸内科"),
        ("呼吸内科|儿科", "Pulmonology", None, "呼吸内科"),
        ("儿科|儿童呼吸科|呼吸科", "Pulmonology", 4, "儿童呼吸科"),
        ("眼科|儿科", "Ophthalmology", 4, "眼科"),
        ("新生儿科|儿科|肝病科", "Hepatology", 0.02, "新生儿科"),
        ("呼吸内科|外科", "小儿呼吸科", 40, "呼吸内科"),
        ("中医骨伤科|骨科", "Orthopedics", None, "骨科"),
        ("Dentistry|Other", "Cardiology", None, "Other"),
        ("Dentistry|Family medicine|Other", "Dermatology", None, "Family medicine"),
        ("Dentistry", "Cardiology", None, None),
        ("内科|儿科|其他", "Pediatrics", 40, None),
        ("West Wing|Other", "west  wing", None, "West Wing"),
    ],
)
def test_the_best_of_a_hospitals_own_names(hospital, name, age, expected):
    assert best(hospital, name, age) == expected


def test_a_parent_is_spread_over_the_parts_that_patients_come_to():
    fit = Mapper(["牙周科", "正畸科", "口腔病理科", "眼科", "其他"]).fit("Dentistry")
    assert set(fit) == {"牙周科", "正畸科"}
    assert fit["牙周科"] == fit["正畸科"] < 1


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(NAMES) | st.text(max_size=12), max_size=8),
    st.sampled_from(NAMES) | st.text(max_size=12),
    st.none() | st.floats(0, 100),
    st.sampled_from([None, "female", "male"]),
)
def test_a_fit_is_among_the_names_that_admit_the_patient_whatever_their_order(hospital, name, age, sex):
    fit = Mapper(hospital).fit(name, age, sex)
    assert all(own in hospital and admits(own, age, sex) and 0 < score <= 1 for own, score in fit.items())
    assert list(Mapper(reversed(hospital)).fit(name, age, sex).items()) == list(fit.items())
