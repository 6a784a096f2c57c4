"""Interviews from a site's own statistics. The cases are model-written."""

import json
import shutil

import pytest

import dxgraph
from dxgraph.cli.main import main

# What each patient opens with, and what they may tell when asked.
_ENGLISH = {
    "Croup": ("Cough", {"Hoarse voice": "present", "Fever": "present", "Rash": "absent"}),
    "Hay fever": ("Cough", {"Sneezing": "present", "Itchy eyes": "present", "Fever": "absent"}),
    "Reflux": ("Cough", {"Heartburn": "present", "Hiccups": "absent", "Dry cough": "present"}),
    "Endometriosis": ("Abdominal pain", {"Dysmenorrhea": "present", "Bloating": "present"}),
    "Gastroenteritis": ("Abdominal pain", {"Diarrhea": "present", "Belly pain": "present"}),
}
_CHINESE = {
    "肠炎": ("发烧", {"腹泻": "present", "呕吐": "present"}),
    "水痘": ("发烧", {"皮疹": "present", "瘙痒": "present"}),
}


def rows_of(diseases, each=24):
    return [
        {
            "id": f"{kind}-{number}",
            "patient": f"p{kind}-{number}",
            "disease": disease,
            "explicit_symptoms": {first: "present"},
            "implicit_symptoms": {
                name: state for at, (name, state) in enumerate(later.items()) if (number + at) % 6
            },
        }
        for kind, (disease, (first, later)) in enumerate(diseases.items())
        for number in range(each)
    ]


def _rare(number):
    hidden = {"Zorblatt tingling": "present", "Sneezing": "present"}
    row = {"id": f"rare-{number}", "patient": f"rare-{number % 2}", "disease": "Quenby syndrome"}
    return row | {"explicit_symptoms": {"Cough": "present"}, "implicit_symptoms": hidden}


def held(interviewer, text="", answers=(), otherwise="no", **opening):
    turn = interviewer.start(text, **opening)
    while turn.question:
        name = turn.question.finding.name if turn.question.finding else ""
        turn = interviewer.reply(turn.state, dict(answers).get(name, otherwise))
    return turn


def asked_in(turn):
    return [one.finding.name for one in turn.questions if one.finding]


def stored(kb):
    folder = kb / "private" / "interviews"
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*.parquet")}


@pytest.fixture(scope="module")
def rows():
    return [*rows_of(_ENGLISH), *map(_rare, range(8)), *rows_of(_CHINESE)]


@pytest.fixture(scope="module")
def taught(tmp_path_factory, cli, jsonl, rows):
    """A workspace that has only learnt. The two languages have ids in common."""
    kb = tmp_path_factory.mktemp("site") / "kb"
    file = jsonl([{"id": "x", "explicit_symptoms": {"Cough": "present"}}, *rows])
    result = cli("learn", "interviews", file, "--kb", kb, "--json")
    assert "line 1: the row has no diagnosis" in result.stderr
    assert [tuple(one.values()) for one in json.loads(result.stdout)["languages"]] == [
        ("chinese", 48, 0, 0, 0, 48, 2, 5, 0),
        ("english", 128, 0, 0, 0, 128, 5, 14, 8),
    ]
    return kb


@pytest.fixture(scope="module")
def site(taught):
    return dxgraph.Interviewer(taught)


@pytest.fixture
def copy(taught, tmp_path, small_hpo):
    return shutil.copytree(taught, tmp_path / "copy")


@pytest.mark.parametrize("otherwise", ["no", "not sure"])
@pytest.mark.parametrize("disease", list(_ENGLISH))
def test_questions_part_diseases_that_open_alike(site, disease, otherwise):
    first, later = _ENGLISH[disease]
    answers = {name: "yes" if state == "present" else "no" for name, state in later.items()}
    turn = held(site, present=[first], answers=answers, otherwise=otherwise, max_turns=4)
    assert turn.diagnoses[0].name == disease
    assert {one.status for one in turn.diagnoses[0].reasons} == {"learnt"}


def test_a_patient_meets_the_interviews_of_their_language(site):
    turn = held(site, "孩子发热两天了", {"皮疹": "有", "瘙痒": "有"}, "没有")
    assert [one.name for one in turn.diagnoses] == ["水痘", "肠炎"]
    assert "发烧" not in asked_in(turn)


def test_free_text_is_matched_to_the_sites_findings(site):
    turn = site.start("I keep coughing.")
    turn = site.conclude(site.reply(turn.state, "Not sure. My eyes itch and I sneeze a lot.").state)
    assert turn.diagnoses[0].name == "Hay fever"
    reasons = {one.finding.name: one for one in turn.diagnoses[0].reasons}
    assert (reasons["Itchy eyes"].turn, reasons["Itchy eyes"].text) == (1, "eyes itch")
    assert "20 of the 24" in reasons["Itchy eyes"].explanation


@pytest.mark.parametrize(
    ("opening", "finding"),
    [
        ({"text": "My tummy hurts."}, "Belly pain"),
        ({"present": ["Bloating", "Dry cough"]}, "Cough"),
        ({"present": ["Fever"], "absent": ["Cough"]}, "Dry cough"),
        ({"present": ["Abdominal pain"], "sex": "male"}, "Dysmenorrhea"),
        ({"text": "My 2-year-old daughter has abdominal pain."}, "Dysmenorrhea"),
    ],
)
def test_nothing_implied_or_impossible_is_asked(site, opening, finding):
    turn = held(site, otherwise="not sure", max_turns=20, **opening)
    assert asked_in(turn)
    assert finding not in asked_in(turn)


def test_a_disease_of_the_other_sex_is_not_given(site):
    names = [one.name for one in held(site, present=["Abdominal pain", "Bloating"], sex="male").diagnoses]
    assert names
    assert "Endometriosis" not in names


def test_a_plain_no_does_not_raise_the_disease_whose_doctors_asked_for_it(site):
    def reflux(**opening):
        turn = site.start(present=["Cough"], max_turns=0, **opening)
        return next(one.score for one in turn.diagnoses if one.name == "Reflux")

    assert reflux(absent=["Hiccups"]) < reflux() + 0.05


def test_an_unrelated_complaint_gets_no_diagnosis(site):
    turn = held(site, "My knee is swollen.")
    assert (turn.diagnoses, asked_in(turn)) == ([], [])


def test_a_patient_with_nothing_to_tell_is_asked_about_the_usual_complaints(site):
    turn = held(site, answers={"Diarrhea": "yes", "Abdominal pain": "yes"}, otherwise="not sure")
    assert turn.questions[0].finding is None
    assert turn.diagnoses[0].name == "Gastroenteritis"


def test_what_two_patients_have_is_told_to_nobody_however_often_they_came(site):
    turn = held(site, present=["Cough", "Sneezing"], otherwise="not sure", max_turns=30)
    assert turn.diagnoses
    assert "Zorblatt" not in str(turn)
    assert "Quenby" not in str(held(site, present=["Cough", "Zorblatt tingling"]))


def test_nothing_is_stored_outside_the_private_folder(taught):
    outside = [path for path in taught.rglob("*") if path.is_file() and "private" not in path.parts]
    assert not any(b"Heartburn" in path.read_bytes() for path in outside)
    assert (taught / "private").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("column", ["facts", "text"])
def test_cases_without_lists_teach_through_their_words(copy, jsonl, column):
    stories = {
        "Otitis media": ["A child has an earache.", "She has a fever.", "The diagnosis is otitis media."],
        "Earwax": ["A child has an earache.", "He has hearing loss.", "He has no fever."],
    }
    cases = [
        {
            "id": f"{disease}{number}",
            "diagnoses": [disease],
            column: facts if column == "facts" else " ".join(facts),
        }
        for disease, facts in stories.items()
        for number in range(12)
    ]
    shutil.rmtree(copy / "private" / "interviews")
    dxgraph.learn_interviews(copy, jsonl(cases))
    interviewer = dxgraph.Interviewer(copy)
    for disease, finding in (("Otitis media", "fever"), ("Earwax", "hearing loss")):
        turn = held(interviewer, "My ear hurts.", {finding: "yes"})
        assert turn.diagnoses[0].name == disease
        assert set(asked_in(turn)) <= {"fever", "hearing loss"}


def test_order_and_batching_change_nothing(taught, copy, site, jsonl, rows, files):
    shutil.rmtree(copy / "private" / "interviews")
    dxgraph.learn_interviews(copy, jsonl(rows[:-60:-1]))
    dxgraph.learn_interviews(copy, [jsonl(rows[::-1]), jsonl(rows[:5])])
    assert stored(copy) == stored(taught)
    assert held(dxgraph.Interviewer(copy), "A cough.") == held(site, "A cough.")
    before = files(copy / "private" / "interviews")
    report = dxgraph.learn_interviews(copy, jsonl(rows))
    assert [(one.added, one.unchanged) for one in report.languages] == [(0, 48), (0, 128)]
    assert files(copy / "private" / "interviews") == before


def test_different_rows_with_one_id_are_refused_from_two_files(copy, taught, jsonl, rows):
    with pytest.raises(dxgraph.InputError, match=r"same source and id.*row 1.*row 1"):
        dxgraph.learn_interviews(copy, [jsonl(rows[:1]), jsonl([rows[0] | {"disease": "Reflux"}])])
    assert stored(copy) == stored(taught)


def test_rows_of_one_file_with_one_id_are_one_patient_and_are_replaced_together(copy, taught, jsonl, rows):
    row = rows[-1] | {"patient": "", "disease": "罕见病"}
    [learnt] = dxgraph.learn_interviews(copy, jsonl([row | {"age": age} for age in (1, 2, 3, 3)])).languages
    assert (learnt.added, learnt.replaced, learnt.interviews, learnt.rare) == (2, 1, 50, 3)
    dxgraph.learn_interviews(copy, jsonl(rows[-1:]))
    assert stored(copy) == stored(taught)


def test_a_damaged_fit_is_made_again_and_damaged_interviews_are_named(copy, site):
    [fit] = (copy / "private" / "interviews" / "chinese").glob("fit-*")
    fit.write_bytes(b"cut short")
    assert held(dxgraph.Interviewer(copy), "发烧") == held(site, "发烧")
    fit.with_name("lessons.parquet").write_bytes(b"cut short")
    with pytest.raises(dxgraph.WorkspaceError, match="is damaged"):
        dxgraph.Interviewer(copy)


def test_forgotten_interviews_are_gone_and_stay_out(copy, jsonl, rows):
    patients = [row["patient"] for row in rows if row["disease"] == "Reflux"][2:]
    assert dxgraph.forget(copy, patients=patients, records="rare-0", workers=1).removed.lessons == 23
    assert not list((copy / "private" / "interviews" / "english").glob("fit-*"))
    english = dxgraph.learn_interviews(copy, jsonl(rows)).languages[1]
    assert (english.left_out, english.interviews, english.diagnoses) == (23, 105, 4)
    said = str(held(dxgraph.Interviewer(copy), "A cough.", otherwise="not sure", max_turns=30))
    assert "Reflux" not in said
    assert "Heartburn" not in said
    dxgraph.forget(copy, sources="unknown", workers=1)
    assert not list((copy / "private" / "interviews").glob("*/*"))
    assert dxgraph.learn_interviews(copy, jsonl(rows)).languages[0].interviews == 0


def test_interviews_outlive_a_build(copy, taught, build, sample):
    build(copy, corpus=sample.corpus, workers=1)
    assert stored(copy) == stored(taught)


def test_beside_a_graph_the_site_leads_only_where_it_knows_enough(clinic, tmp_path, jsonl):
    kb = shutil.copytree(clinic, tmp_path / "kb")

    def leader(text):
        return interviewer.start(text, max_turns=0).diagnoses[0].id

    dxgraph.learn_interviews(kb, jsonl([*rows_of(_ENGLISH, 3)[:6], *rows_of(_CHINESE)]))
    interviewer = dxgraph.Interviewer(kb)
    assert leader("I have a cough and a fever.").startswith("DOID:")
    dxgraph.learn_interviews(kb, jsonl(rows_of(_ENGLISH)))
    interviewer = dxgraph.Interviewer(kb)
    assert leader("I have a cough and a fever.").startswith("SITE:")
    assert leader("I have a headache and nausea, and no fever.").startswith("DOID:")


def test_the_command_warns_of_replacements(copy, jsonl, rows, capsys):
    main(["learn", "interviews", str(jsonl([rows[0] | {"disease": "Reflux"}])), "--kb", str(copy)])
    said = capsys.readouterr()
    assert said.out.splitlines()[-1].split()[:4] == ["english", "0", "1", "0"]
    assert "--source" in said.err


def test_too_few_interviews_are_kept_but_not_used(copy, jsonl, rows):
    shutil.rmtree(copy / "private" / "interviews")
    [learnt] = dxgraph.learn_interviews(copy, jsonl(rows[:2])).languages
    assert (learnt.interviews, learnt.diagnoses, learnt.rare) == (2, 0, 2)
    with pytest.raises(dxgraph.QueryError, match="nothing to interview from"):
        dxgraph.Interviewer(copy)


def test_denials_that_are_listed_as_the_site_lists_them_count_as_they_did_there(copy, jsonl):
    denied = {"Hiccups": "absent", "Bloating": "absent"}
    rows = rows_of(_ENGLISH)
    for row in rows:
        row["explicit_symptoms"] |= denied if row["disease"] == "Reflux" else {"Snoring": "absent"}
    dxgraph.learn_interviews(copy, jsonl(rows))
    interviewer = dxgraph.Interviewer(copy)

    def reflux(text, **lists):
        turn = interviewer.start(text, max_turns=0, **lists)
        return next(one.score for one in turn.diagnoses if one.name == "Reflux")

    assert reflux("A cough.", absent=list(denied)) > 0.6
    assert reflux("A cough. No hiccups and no bloating.") < reflux("A cough.") + 0.05
