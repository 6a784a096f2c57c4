"""Banks in a workspace: what they keep, and that forgetting reaches all of it."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

import dxgraph
from dxgraph import InputError, KnowledgeBase, WorkspaceError
from dxgraph.consult.guidance.learning import Learner, learn, open_learner
from dxgraph.kb.banks import Banks, Note, lesson_key
from dxgraph.kb.workspace import Workspace
from dxgraph.models.llm.cache import ReplyCache

pytestmark = pytest.mark.usefixtures("small_hpo")


@pytest.fixture
def workspace(kb):
    return Workspace(kb)


def contents(workspace):
    """The bytes of the lessons and notes, and the names of the fits."""
    return {
        path.relative_to(workspace.guidance): path.suffix == ".parquet" and path.read_bytes()
        for path in workspace.guidance.glob("*/*")
    }


def test_learning_again_changes_nothing_and_order_does_not_matter(workspace, english, files, tmp_path):
    other = Workspace(shutil.copytree(workspace.root, tmp_path / "other"))
    first, second = english.lessons(9), english.lessons(6, seed=1)
    learn(workspace, english.departments, first, "North")
    learnt = learn(workspace, english.departments, second)
    assert (learnt.hospital.name, learnt.added, learnt.experiences + learnt.reflections) == ("North", 6, 15)
    before = files(workspace.root)
    assert learn(workspace, english.departments[::-1], first).unchanged == 9
    assert files(workspace.root) == before

    learn(other, english.departments, (first + second)[::-1], "North")
    assert contents(other) == contents(workspace)
    asked = [english.visit("warts", "a limp")], [{"Dermatology": 0.4}]
    in_memory = Learner.fit(english.departments, first + second).decide(*asked)
    assert open_learner(workspace, learnt.hospital).decide(*asked) == in_memory


def test_a_later_lesson_replaces_one_with_its_id_but_not_in_one_go(workspace, english):
    lesson = english.lessons(1)[0]
    corrected = replace(lesson, answer=("Eye Clinic",))
    with pytest.raises(InputError, match="rows 1 and 2"):
        learn(workspace, english.departments, [lesson, corrected])
    hospital = learn(workspace, english.departments, [lesson, lesson]).hospital
    Banks(workspace).write_notes(hospital, [Note(lesson_key(lesson), "model")])
    assert learn(workspace, english.departments, [corrected]).replaced == 1
    assert (Banks(workspace).lessons(hospital), Banks(workspace).notes(hospital)) == ([corrected], [])


def test_learners_at_the_same_time_lose_nothing(workspace, english):
    with ThreadPoolExecutor(4) as pool:
        runs = [
            pool.submit(learn, workspace, english.departments, english.lessons(3, seed=n)) for n in range(4)
        ]
    assert len(Banks(workspace).lessons(runs[0].result().hospital)) == 12


def test_a_damaged_fit_is_made_again_and_damaged_lessons_are_named(workspace, english):
    hospital = learn(workspace, english.departments, english.lessons(12)).hospital
    (fit,) = workspace.guidance.glob("*/fit-*")
    fit.write_bytes(fit.read_bytes()[:200])
    decision = open_learner(workspace, hospital).decide([english.visit("warts", "hives")], [{}])[0]
    assert decision.chosen == ("Dermatology",)
    assert fit.stat().st_size > 200
    fit.with_name("lessons.parquet").write_bytes(b"PAR1")
    with pytest.raises(WorkspaceError, match=r"lessons\.parquet is damaged"):
        open_learner(workspace, hospital)


def test_learning_writes_only_in_private_and_builds_keep_it(workspace, english, build, jsonl, files):
    before, lessons = files(workspace.root), english.lessons(3)
    learn(workspace, english.departments, lessons)
    assert all(
        path.startswith("private/guidance/") for path, _ in files(workspace.root).items() - before.items()
    )
    with closing(ReplyCache(workspace.replies)) as cache:
        cache.put("prompt", "model", "reply", [lesson_key(lessons[0])])
    kept = contents(workspace)
    build(workspace.root, records=jsonl([{"id": "r9", "text": "He has a rash."}]))
    assert contents(workspace) == kept
    with closing(ReplyCache(workspace.replies)) as cache:
        assert cache.get("prompt") == "reply"


@pytest.mark.parametrize("named", [{"records": "v0-0"}, {"patients": "p0-0"}, {"sources": "west"}])
def test_forgetting_leaves_banks_that_never_saw_the_lesson(workspace, english, tmp_path, named):
    fresh = Workspace(shutil.copytree(workspace.root, tmp_path / "fresh"))
    gone, *kept = english.lessons(6)
    gone = replace(gone, source="West")
    hospital = learn(workspace, english.departments, [gone, *kept]).hospital
    learn(workspace, ["Another list"], [gone])
    on_it, on_second, on_third = (lesson_key(one) for one in (gone, *kept[:2]))
    notes = [
        Note(on_third, "m", ("X",), "Mind the age."),
        Note(on_it, "m"),
        Note(on_second, "m", saw=(on_it,)),
    ]
    Banks(workspace).write_notes(hospital, notes)
    with closing(ReplyCache(workspace.replies)) as cache:
        cache.put("prompt", "model", "reply", [on_it, on_second])

    assert dxgraph.forget(workspace.root, **named, workers=1).removed.lessons == 2
    assert not list(workspace.guidance.glob("*/fit-*"))
    with closing(ReplyCache(workspace.replies)) as cache:
        assert cache.get("prompt") is None
    assert learn(workspace, english.departments, [gone, *kept]).left_out == 1
    Banks(workspace).write_notes(hospital, notes)
    learn(fresh, english.departments, kept)
    Banks(fresh).write_notes(hospital, notes[:1])
    assert contents(workspace) == contents(fresh)


def test_an_imported_workspace_forgets_its_lessons_for_good(sample, odd, english, tmp_path):
    for name, kb in (("first", sample.kb), ("second", odd)):
        with KnowledgeBase(kb) as opened:
            opened.export(tmp_path / name, format="snapshot")
    workspace, lessons = Workspace(tmp_path / "imported"), english.lessons(3)
    units = dxgraph.import_snapshot(tmp_path / "first", workspace.root).units
    learn(workspace, english.departments, lessons)
    with pytest.raises(InputError, match="only its lessons"):
        dxgraph.forget(workspace.root, sources="Atlas")
    report = dxgraph.forget(workspace.root, patients="p0-1")
    assert (report.removed.lessons, report.status.units) == (1, units)
    dxgraph.import_snapshot(tmp_path / "second", workspace.root)
    assert learn(workspace, english.departments, lessons).left_out == 1
    dxgraph.lift_tombstones(workspace.root, patients="p0-1")
    assert learn(workspace, english.departments, lessons).added == 1
