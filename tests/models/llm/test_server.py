"""What is sent to a server, and what is made of its replies."""

import json
import math

import pytest
from asking import SCHEMA, ask, question, task
from pytest import approx
from scripted_server import ScriptedServer, Served, prompt

from dxgraph.models.llm.budget import Budget, prompt_tokens
from dxgraph.models.llm.exchange import SAMPLING_TEMPERATURE, Fault
from dxgraph.models.llm.server import PROBE, ServerBackend
from dxgraph.schema.errors import InputError, ModelError

NAMED = {"name": "gout"}


def with_logprobs(*pairs, **message):
    top = [{"token": token, "logprob": logprob} for token, logprob in pairs]
    choice = {"message": {"content": "Yes"} | message, "logprobs": {"content": [{"top_logprobs": top}]}}
    return Served(body={"choices": [choice]})


def plain(body):
    return NAMED if body.get("max_tokens", body.get("max_completion_tokens")) == 40 else 0.8


def test_what_is_sent():
    budget = Budget()
    with ScriptedServer(plain) as server:
        assert ask(server, question(), task(sample=3), budget=budget, concurrency=1) == [approx(0.8), NAMED]
    first, second = (request.body for request in server.requests)
    assert first == {
        "model": "m",
        "messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Is it so?"}],
        "max_tokens": 1,
        "temperature": 0,
        "logprobs": True,
        "top_logprobs": 20,
    }
    assert (second["temperature"], second["seed"]) == (SAMPLING_TEMPERATURE, 3)
    assert second["response_format"]["json_schema"] == {"name": "reply", "strict": True, "schema": SCHEMA}
    assert (budget.calls, budget.prompt_tokens, budget.completion_tokens) == (2, 9, 3)


@pytest.mark.parametrize(
    ("served", "expected"),
    [
        ("Sure!", Fault.MALFORMED),
        ({"name": 1}, Fault.MALFORMED),
        (Served(body={"choices": [{"message": {"content": None}}]}), Fault.MALFORMED),
        (Served(NAMED, finish_reason="length"), Fault.TRUNCATED),
        (Served("Could not finish the message because max_tokens was reached", 400), Fault.TRUNCATED),
        (Served(NAMED, finish_reason="content_filter"), Fault.REFUSED),
        (Served(body={"choices": [{"message": {"refusal": "I cannot"}}]}), Fault.REFUSED),
    ],
)
def test_a_bad_object_is_a_fault_and_is_paid_once(served, expected):
    budget = Budget()
    with ScriptedServer(lambda _: served) as server:
        assert ask(server, task(), budget=budget) == [expected]
    assert len(server.requests) == budget.calls == 1


@pytest.mark.parametrize(
    "logprob", [math.nan, math.inf, 3.0, 0, None, "-1", False, pytest.param(-(10**400), id="vast")]
)
def test_odd_logprobs_are_malformed(logprob):
    with ScriptedServer(lambda _: with_logprobs(("Yes", -0.1), ("No", logprob))) as server:
        assert ask(server, question()) == [Fault.MALFORMED]


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ({"answer": "no"}, 0.0),
        ({"answer": "Yes"}, 1.0),
        ("no.", 0.0),
        ("Yes and no", Fault.MALFORMED),
        ({"answer": "maybe"}, Fault.MALFORMED),
        (Served("Yes", finish_reason="length"), Fault.TRUNCATED),
    ],
)
def test_another_first_word_leads_to_a_constrained_answer(second, expected):
    unsure = with_logprobs(("Yes", -2.0), ("The", -2.1))
    with ScriptedServer(lambda body: unsure if "logprobs" in body else second) as server:
        assert ask(server, question(), question(), concurrency=1) == [expected] * 2
    assert ["response_format" in request.body for request in server.requests] == [False, True] * 2
    assert '{"answer": "yes"}' in prompt(server.requests[1].body)


def test_the_first_word_of_reasoning_is_no_verdict():
    thinking = with_logprobs(("Yes", -0.01), content="", reasoning="Yes")
    with ScriptedServer(lambda body: thinking if "logprobs" in body else {"answer": "no"}) as server:
        assert ask(server, question()) == [0.0]


@pytest.mark.parametrize(("word", "calls"), [("Yes", 3), ("**", 4)])
def test_a_server_that_ignores_logprobs_wastes_one_call_at_most(word, calls):
    cut = Served(word, finish_reason="length")
    with ScriptedServer(lambda body: cut if "logprobs" in body else {"answer": "yes"}) as server:
        assert ask(server, question(), question(), question(), concurrency=1) == [1.0] * 3
    assert len(server.requests) == calls


OBJECTIONS = {
    "logprobs": lambda body: "logprobs" in body,
    "top_logprobs": lambda body: body.get("top_logprobs", 0) > 5,
    "temperature": lambda body: "temperature" in body,
    "seed": lambda body: "seed" in body,
    "system role": lambda body: body["messages"][0]["role"] == "system",
    "maxLength": lambda body: "maxLength" in json.dumps(body),
    "response_format": lambda body: "response_format" in body,
    "max_tokens below 16": lambda body: body["max_tokens"] < 16,
}


@pytest.mark.parametrize("words", ["Unsupported: {name}", "Bad request", "Invalid input: {body}"])
@pytest.mark.parametrize("name", OBJECTIONS)
def test_only_what_a_server_rejects_is_given_up_and_that_is_learnt_once(name, words):
    def script(body):
        return Served(words.format(name=name, body=body), 400) if OBJECTIONS[name](body) else plain(body)

    chance = 1.0 if name in ("logprobs", "max_tokens below 16") else approx(0.8)
    requests = [make(text, sample=1) for text in ("early", "late") for make in (question, task)]
    with ScriptedServer(script) as server:
        assert ask(server, *requests, concurrency=1) == [chance, NAMED] * 2
    late = [request.body for request in server.requests if "late" in prompt(request.body)]
    assert len(late) == 2
    assert all("Be brief." in prompt(body) for body in late)
    assert all(kept in late[1] for kept in {"temperature", "seed", "response_format"} - {name})


def test_several_objections_at_once_from_many_threads():
    def script(body):
        if "max_tokens" in body:
            return Served("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", 400)
        if "logprobs" in body:
            return Served("You are not allowed to request logprobs from this model", 403)
        return Served("Unsupported value: 'temperature'", 400) if "temperature" in body else plain(body)

    budget = Budget()
    with ScriptedServer(script) as server:
        replies = ask(server, *(make() for _ in range(8) for make in (question, task)), budget=budget)
    assert replies == [1.0, NAMED] * 8
    assert budget.calls <= 16 + 2


@pytest.mark.parametrize("status", [400, 403, 413, 422, 429])
def test_a_rejected_text_is_refused_and_its_echo_teaches_nothing(status):
    def script(body):
        return Served(f"Request too large: {prompt(body)}", status) if "high" in prompt(body) else 0.8

    with ScriptedServer(script) as server:
        replies = ask(server, question("A high temperature, logprobs"), question(), concurrency=1)
    assert replies == [Fault.REFUSED, approx(0.8)]
    assert {"temperature", "logprobs"} <= server.requests[-1].body.keys()
    assert PROBE in prompt(server.requests[1].body)


def test_a_server_that_comes_to_reject_everything_is_an_error_and_no_refusal():
    replies = iter([0.8])
    with (
        ScriptedServer(lambda _: next(replies, Served("Your balance\n\x1bis too low", 400))) as server,
        pytest.raises(ModelError, match="Your balance is too low"),
    ):
        ask(server, question(), question(), concurrency=1)


@pytest.mark.parametrize("count", [None, 0, -5, 10**12, "7", 1.5, True])
def test_an_absurd_count_of_tokens_is_estimated(count):
    usage = {"prompt_tokens": count, "completion_tokens": count}
    budget, body = Budget(), {"choices": [{"message": {"content": "Yes"}}], "usage": usage}
    with ScriptedServer(lambda _: Served(body=body)) as server:
        ask(server, question(), budget=budget)
    assert (budget.prompt_tokens, budget.completion_tokens) == (prompt_tokens(question()), 1)


@pytest.mark.parametrize("option", ["concurrency", "rate", "timeout"])
def test_a_limit_of_0_is_refused(option):
    with pytest.raises(InputError):
        ServerBackend("http://localhost", "m", Budget(), **{option: 0})
