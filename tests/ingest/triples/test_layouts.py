"""Model-written tables, in the shapes that people publish."""

import csv
import gzip
import io
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.ingest.paths import find_files
from dxgraph.ingest.triples import ReadTable, read_facts
from dxgraph.schema.errors import InputError

ENGLISH = {
    ("symptom", "Gout", "toe pain"),
    ("symptom", "Gout", "fever"),
    ("symptom", "Asthma", "wheeze"),
    ("department", "Gout", "Rheumatology"),
    ("department", "Asthma", "Pulmonology"),
}
CHINESE = {
    ("symptom", "肺炎", "发热"),
    ("symptom", "肺炎", "咳嗽"),
    ("symptom", "胃炎", "腹痛"),
    ("department", "肺炎", "呼吸内科"),
    ("department", "胃炎", "消化内科"),
}
GOUT = {"name": "Gout", "symptoms": ["toe pain", "fever"], "dept": "Rheumatology"}
ASTHMA = {"name": "Asthma", "symptoms": [{"name": "wheeze", "weight": 2}], "dept": ["Pulmonology"]}
LONG = "toe pain,Gout,Rheumatology\nfever,Gout,Rheumatology\nwheeze,Asthma,Pulmonology\n"
LISTED = "疾病名称,典型症状,就诊科室\n肺炎,{},呼吸内科\n胃炎,腹痛,消化内科\n"


def read(folder: Path, content: str | bytes, name: str = "t.csv", columns: str | None = None) -> ReadTable:
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_facts(find_files([path], "triples").files[0], columns=columns)


def said(table: ReadTable) -> set[tuple[str, str, str]]:
    return {(row["kind"], row["subject"], row["object"]) for row in table.facts.to_pylist()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("long.csv", "symptom,disease,department\n" + LONG),
        ("headerless.csv", LONG),
        ("headerless.txt", LONG.replace(",", "\t")),
        (
            "titled.csv",
            "Our diseases\n\nSign;Condition Name;Recommended Specialty\n" + LONG.replace(",", ";"),
        ),
        ("long.csv.gz", gzip.compress(("Symptom,Illness,Dept\n" + LONG).encode("utf-16"))),
        (
            "wide.csv",
            ",Disease,Symptom_1,Symptom_2,Specialist\n"
            "0,Gout , toe_ pain,fever,Rheumatology\n1,Asthma,wheeze,NaN,Pulmonology\n",
        ),
        (
            "ragged.csv",
            "department,disease,symptoms\nRheumatology,Gout,toe pain,fever\nPulmonology,Asthma,wheeze,-\n",
        ),
        ("bare_wide.csv", "Rheumatology,Gout,toe pain,fever\nPulmonology,Asthma,wheeze\n"),
        (
            "matrix.csv",
            "toe_pain,fever,wheeze,prognosis,department\n1,1.0,0,Gout,Rheumatology\nno,0,Yes,Asthma,Pulmonology\n",
        ),
        *(
            (
                "lists.tsv",
                f"disease\tsymptoms\tdepartment\nGout\t{cell}\tRheumatology\nAsthma\twheeze\tPulmonology\n",
            )
            for cell in (
                "toe pain, and fever",
                "toe pain|fever",
                "['toe pain', 'fever']",
                "[toe pain, fever]",
            )
        ),
        (
            "edges.csv",
            "head,relation,tail\nGout,has_symptom,toe pain\nGout,has_symptom,fever\nAsthma,symptom,wheeze\n"
            "Gout,department,Rheumatology\nAsthma,belongs_to,Pulmonology\nGout,drug,colchicine\n",
        ),
        ("mongo.json", "\n".join(json.dumps({"_id": {"$oid": "5b"}, **row}) for row in (GOUT, ASTHMA))),
        (
            "weights.json",
            json.dumps([GOUT | {"symptoms": {"toe pain": 0.9, "fever": True, "rash": 0}}, ASTHMA]),
        ),
        ("array.json", json.dumps([GOUT, ASTHMA], indent=2)),
        ("wrapped.json", json.dumps({"RECORDS": [GOUT, ASTHMA]}, indent=2)),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_english_layouts_give_the_same_facts(tmp_path, name, content):
    table = read(tmp_path, content, name)
    assert (said(table), table.bad) == (ENGLISH, [])


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
@pytest.mark.parametrize(
    "content",
    [
        *map(
            LISTED.format,
            ["发热 咳嗽 [详细]", "发热、咳嗽等", "发热，咳嗽。", "发热；咳嗽", "发热/咳嗽", "发热<br>咳嗽"],
        ),
        "肺炎,发热 咳嗽,呼吸内科\n胃炎,腹痛,消化内科\n",
        "科室，症状一，症状二，病名\n呼吸内科，发热，咳嗽，肺炎\n消化内科，腹 痛，暂无，胃炎\n",
        "肺炎,症状,发热\n肺炎,症状,咳嗽\n胃炎,症状,腹痛\n肺炎,所属科室,呼吸内科\n胃炎,所属科室,消化内科\n",
    ],
)
def test_chinese_layouts_give_the_same_facts(tmp_path, content, encoding):
    assert said(read(tmp_path, content.encode(encoding))) == CHINESE


def test_parquet(tmp_path):
    rows = [GOUT, {"name": "Asthma", "symptoms": ["wheeze"], "dept": "Pulmonology"}]
    pq.write_table(pa.Table.from_pylist(rows), buffer := io.BytesIO())
    assert said(read(tmp_path, buffer.getvalue(), "t.parquet")) == ENGLISH


def test_windows_1252_is_not_taken_for_chinese(tmp_path):
    table = read(tmp_path, "disease,symptom\nMénière disease,vertigo\n".encode("cp1252"))
    assert said(table) == {("symptom", "Ménière disease", "vertigo")}


@pytest.mark.parametrize(
    "content",
    [
        "id\n内科\n内科-血液科\n内科-肾内科\n",
        "内科 > 血液科\n内科 > 肾内科\n",
        "科室\n内科/血液科\n内科/肾内科\n",
        "child,parent\n血液科,内科\n肾内科,内科\n",
        "一级科室,二级科室\n内科,血液科\n内科,肾内科\n",
        "内科,血液科\n内科,肾内科\n",
        "id,name,parent_id\n1,内科,0\n2,血液科,1\n3,肾内科,1\n",
    ],
)
def test_department_trees(tmp_path, content):
    edges = {fact for fact in said(read(tmp_path, content)) if fact[2]}
    assert edges == {("part_of", "血液科", "内科"), ("part_of", "肾内科", "内科")}


def test_a_nested_tree(tmp_path):
    tree = json.dumps([{"name": "内科", "children": [{"name": "血液科", "children": []}]}])
    assert said(read(tmp_path, tree, "t.json")) == {("part_of", "内科", ""), ("part_of", "血液科", "内科")}


def test_a_department_may_list_diseases_and_have_commas_in_its_name(tmp_path):
    facts = said(read(tmp_path, 'department,disease\n"Ear, Nose and Throat","otitis, sinusitis"\n'))
    assert facts == {("department", name, "Ear, Nose and Throat") for name in ("otitis", "sinusitis")}


def test_departments_of_unfamiliar_diseases_are_not_taken_for_a_tree(tmp_path):
    with pytest.raises(InputError, match=r"whether 'name' holds diseases.*--columns"):
        read(tmp_path, "name,department\nKuru,Neurology\n")


def test_a_path_beside_a_disease_gives_its_last_department(tmp_path):
    assert said(read(tmp_path, "疾病,科室\n贫血,内科 > 血液科\n")) == {
        ("department", "贫血", "血液科"),
        ("part_of", "血液科", "内科"),
    }


def test_a_comma_inside_a_name_stays(tmp_path):
    rows = "".join(f"病{number}炎,发热 咳嗽\n" for number in "一二三四五六七")
    facts = said(read(tmp_path, f"疾病,症状\n{rows}胃、肠炎,手、足水疱 皮疹(红 或紫)\n"))
    assert {name for _, disease, name in facts if disease == "胃、肠炎"} == {"手、足水疱", "皮疹(红或紫)"}


def test_what_cleaning_drops_is_counted_and_unread_columns_are_named(tmp_path):
    table = read(
        tmp_path,
        "name,symptom,drug,,\n"
        "肺炎,ＣＲＰ升高 反复的夜间干... 暂无资料 王秀英 黄疸 [详细],阿莫西林,,\n"
        "慢性阻塞性肺...,咳嗽 气短,,,\n"
        "3个月,,,,胃炎\n",
    )
    assert said(table) == {("symptom", "肺炎", "CRP升高"), ("symptom", "肺炎", "黄疸")}
    assert table.report.dropped == {"cut short": 1, "personal name": 1, "placeholder": 1, "site debris": 1}
    assert table.report.unread == ["drug"]
    assert [(row.line, row.cause.split(".")[0][:36]) for row in table.bad] == [
        (3, "the disease cannot be used (cut shor"),
        (4, "the row has cells beyond the header'"),
    ]


def test_ids_are_kept_and_a_denied_symptom_is_not(tmp_path):
    table = read(
        tmp_path,
        "#version: 1\ndatabase_id\tdisease_name\tqualifier\thpo_id\n"
        "OMIM:1\tGout\t\tHP_0001945\nOMIM:1\tGout\tNOT\tHP:0012735\n",
        "t.tsv",
    )
    [fact] = table.facts.to_pylist()
    assert (fact["row"], fact["subject_id"], fact["object_id"]) == (3, "OMIM:1", "HP:0001945")
    assert table.report.dropped == {"denied by the row": 1}


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("a,b\nKuru,ataxia\n", "disease=a,symptom=b"),
        ("ataxia,Kuru\n", "symptom,disease"),
        ("7,Kuru,ataxia,\n", "skip,disease,symptom+"),
        ("name,symptom\nKuru,ataxia\n", "disease=name,symptom=symptom"),
        ("disease_en,disease_zh,symptom\nKuru,库鲁病,ataxia\n", "disease=disease_en,symptom=symptom"),
    ],
)
def test_an_unclear_layout_names_the_option_that_settles_it(tmp_path, content, columns):
    with pytest.raises(InputError, match="--columns"):
        read(tmp_path, content)
    assert said(read(tmp_path, content, columns=columns)) == {("symptom", "Kuru", "ataxia")}


def test_an_unknown_header_is_not_taken_for_a_row(tmp_path):
    with pytest.raises(InputError, match="whether line 1 is a header"):
        read(tmp_path, "aa,bb,cc\n" + LONG)


@pytest.mark.parametrize(
    "columns", ["illness=a", "disease=a,symptom", "disease=nowhere", "skip,skip,disease"]
)
def test_a_wrong_choice_of_columns_is_refused(tmp_path, columns):
    with pytest.raises(InputError, match="--columns"):
        read(tmp_path, "disease,symptom\nGout,pain\n", columns=columns)


@pytest.mark.parametrize(
    "content",
    [
        "patient_id,disease,symptom\n7,Gout,Zebulon\n",
        "姓名,诊断,症状\nZebulon,肺炎,咳嗽\n",
        "disease,fever,cough,age,gender\nZebulon disease,yes,no,54,F\n",
        'disease,symptoms\nGout,"I have a sore toe, says Zebulon, since Monday"\n',
        "诊断,症状,科室\n肺炎,Zebulon咳嗽3天，发热1天,呼吸内科\n",
        'diagnosis,symptoms\nGout,"Zebulon presented with a hot toe, seen at home"\n',
        "Gout,Zebulon is a 54-year-old with toe pain\n",
    ],
)
def test_a_table_of_patients_is_refused_unquoted(tmp_path, content):
    with pytest.raises(InputError, match="table of patients") as error:
        read(tmp_path, content)
    assert "Zebulon" not in str(error.value)


def test_a_lone_account_of_a_case_is_dropped_whole(tmp_path):
    rows = "".join(f'Gout,"pain {letter}, fever"\n' for letter in "abcdef")
    table = read(tmp_path, f'disease,symptoms\n{rows}Gout,"my neighbour, Zebulon Price, limps"\n')
    assert "Zebulon" not in str(said(table))
    assert table.report.dropped["free text"] == 1


NAMES = st.text("abcdefgh", min_size=3, max_size=8)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.dictionaries(NAMES, st.lists(NAMES, min_size=1, max_size=4), min_size=1), st.sampled_from(",;\t|"))
def test_long_wide_and_listed_forms_agree(tmp_path_factory, diseases, separator):
    folder = tmp_path_factory.mktemp("forms")
    forms = [
        [("disease", "symptom"), *((one, name) for one, names in diseases.items() for name in names)],
        [("disease", *(f"symptom {at}" for at in range(4))), *((one, *all) for one, all in diseases.items())],
        [("symptoms", "disease"), *((json.dumps(names), one) for one, names in diseases.items())],
    ]
    for rows in forms:
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
        facts = {("symptom", one, name) for one, names in diseases.items() for name in names}
        assert said(read(folder, text.getvalue())) == facts


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.sampled_from(["", "disease,symptom,department\n", "科室\n"]),
    st.lists(st.sampled_from([*",,\"\n\n\t|[]'({ -", "肺炎", "内科", "pain", "0", "\0", "HP:1"]), min_size=1),
)
def test_any_text_gives_clean_names_or_a_message(tmp_path_factory, header, pieces):
    try:
        table = read(tmp_path_factory.mktemp("any"), header + "".join(pieces))
    except InputError as error:
        assert error.remedy
    else:
        assert all(name == " ".join(name.split()) and fact[1] for fact in said(table) for name in fact)


def test_a_table_on_object_storage(bucket):
    bucket.put("tables/t.csv", LISTED.format("发热 咳嗽").encode("gb18030"))
    [file] = find_files([f"{bucket}/tables"], "triples").files
    assert said(read_facts(file)) == CHINESE


def test_a_chinese_name_that_lost_a_character_is_dropped(tmp_path):
    table = read(tmp_path, LISTED.format("发热|?耳流脓"))
    assert table.report.dropped == {"damaged characters": 1}
