"""Interviews of patients who are drawn from the graph, and tuning on them."""

import json
import re
import shutil

import pytest
from chat_models import random_model
from scripted_server import ScriptedServer

import dxgraph
from dxgraph.cli.main import main
from dxgraph.ingest.interviews import read_interviews
from dxgraph.ingest.paths import find_files
from dxgraph.kb.trainings import list_rows, rows_learnt_from
from dxgraph.schema.errors import InputError


def rows_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def graph(clinic):
    with dxgraph.KnowledgeBase(clinic) as kb:
        yield kb.graph(unconfirmed=True)


@pytest.fixture
def written(graph, tmp_path):
    def written(**options):
        report = dxgraph.write_interviews(graph, tmp_path / "out.jsonl", **{"count": 6} | options)
        rows = rows_of(tmp_path / "out.jsonl")
        assert report.rows == len(rows)
        return rows

    return written


def test_patients_have_only_what_the_graph_confirms(written, clinic, tmp_path):
    assert written(seed=1) != written() == written()
    with dxgraph.KnowledgeBase(clinic) as kb:
        links = {(unit.disease.name, unit.finding.name) for unit in kb.units()}
    links.add(("pneumonia", "cough"))  # as a productive cough is one
    [file] = find_files([tmp_path / "out.jsonl"], "records").files
    cases = [case for _, case in read_interviews(file, with_answers=True)]
    assert {one for case in cases for one in case.hidden.values()} >= {"present", "absent"}
    for case in cases:
        had = [*case.opening.present, *(name for name, one in case.hidden.items() if one == "present")]
        assert had and {(*case.diagnoses, name) for name in had} <= links
        assert case.source == "synthetic interviews"


def test_a_classifier_learns_from_them_and_a_model_can_verify_it(written, tmp_path):
    written(count=40)
    report = dxgraph.learn_interviews(tmp_path / "site", tmp_path / "out.jsonl")
    assert (report.languages[0].interviews, report.set_aside) == (40, [])
    with ScriptedServer(lambda _: {"reasoning": "", "action": {"ask": "rash"}}) as server:
        turn = dxgraph.Interviewer(tmp_path / "site", llm=server.url, llm_model="m").start(present="fever")
    assert turn.question.finding.id.startswith("SITE:")
    assert re.search("^measles causes: .*rash", server.requests[0].body["messages"][1]["content"], re.M)


def test_examples_are_the_very_prompts_and_replies_of_a_model_verifier(written, graph):
    cases, examples = written(count=3), written(count=3, format="tuning")
    for case in cases:
        own = [one for one in examples if one["interview"] == case["id"]]
        replies = iter(one["completion"][0]["content"] for one in own)
        told, *answers = re.findall(
            r'^Patient.*?: "(?:\(.*?\) )?(.*)"$', own[-1]["prompt"][1]["content"], re.M
        )
        with ScriptedServer(lambda _, replies=replies: next(replies)) as server:
            interviewer = dxgraph.Interviewer(graph=graph, llm=server.url, llm_model="m")
            turn = interviewer.start(told, age=case["age"], sex=case["sex"])
            for answer in [*answers, None]:
                turn = interviewer.go_on(turn.state) if turn.ended == "red_flag" else turn
                turn = interviewer.reply(turn.state, answer) if answer else turn
        assert [one.body["messages"] for one in server.requests] == [one["prompt"] for one in own]
        assert [turn.diagnoses[0].name] == case["diagnoses"]


def test_the_reasoning_says_what_the_prompt_does(written):
    contrasts = 0
    for row in written(format="tuning"):
        text, reasoning = (
            row["prompt"][1]["content"],
            json.loads(row["completion"][0]["content"])["reasoning"],
        )
        assert "so far: {} ({})".format(*re.match(r"(.*) leads at (.*?%)", reasoning).groups()) in text
        if found := re.search(r"link (.*) to (.*) and not to (.*)\.", reasoning):
            link = rf"^{{}} .*[:;] {found[1]}[?;.]"
            assert [bool(re.search(link.format(one), text, re.M)) for one in found.groups()[1:]] == [
                True,
                False,
            ]
            contrasts += 1
    assert contrasts


def test_chinese_tables_give_chinese_interviews(build, tmp_path, capsys):
    table = "疾病,症状\n偏头痛,头痛 畏光 恶心\n胃炎,腹痛 反酸 恶心\n"
    (tmp_path / "table.csv").write_text(table, "utf-8")
    build(tmp_path / "kb", triples=tmp_path / "table.csv")
    command = ["dialogues", "--kb", str(tmp_path / "kb"), "--out", str(tmp_path / "out"), "--count", "2"]
    assert main([*command, "--format", "tuning", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["dialogues"] == 2
    assert "Doctor: 有没有" in (tmp_path / "out").read_text("utf-8")
    for mistake in (["--format", "tuning", "--language", "en"], ["--max-turns", "3"]):
        assert main([*command, *mistake]) == 2


def test_it_gives_up_if_no_interview_ends_well(written, tmp_path, monkeypatch):
    monkeypatch.setattr("dxgraph.consult.interview.synthetic.writing._MOST_LOST_IN_A_ROW", 1)
    with pytest.raises(InputError, match="ended with the patient's disease"):
        written(max_turns=0, count=50)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_an_adapter_is_tuned_with_no_teacher_and_then_interviews(written, clinic, graph, tmp_path, capsys):
    kb = shutil.copytree(clinic, tmp_path / "kb")
    written(count=1, max_turns=1, format="tuning")
    list_rows(kb / "private/training/earlier", ["a record"])
    student = random_model(kb / "private/training/earlier/model")
    command = ["train", "--kb", str(kb), "--data", str(tmp_path / "out.jsonl"), "--student", student]
    assert main([*command, "--epochs", "1"]) == 0
    adapter = kb / "private/training/interviewer/adapter"
    assert f"To interview with it: --llm local --llm-model {adapter}" in capsys.readouterr().out
    assert rows_learnt_from(adapter.parent) == {"a record"}
    assert (
        dxgraph.Interviewer(graph=graph, llm="local", llm_model=adapter)
        .start("A fever.", max_turns=0)
        .diagnoses
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "is no training row"),
        ({"student": None}, "Add --student"),
        ({"llm": "local"}, "no teacher"),
        ({"records": 5}, "no records"),
    ],
)
def test_mistakes_in_training_on_data(kb, jsonl, options, message):
    with pytest.raises(InputError, match=message):
        dxgraph.train(kb, data=jsonl([{"text": "A cough."}]), **{"student": "org/small"} | options)
    assert not (kb / "private" / "training").exists()
