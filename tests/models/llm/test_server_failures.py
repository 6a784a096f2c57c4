"""Retries, rates, caps and interruptions."""

import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, nullcontext
from email.utils import formatdate
from itertools import count

import pytest
from asking import ask, question
from pytest import approx
from scripted_server import ScriptedServer, Served, prompt

from dxgraph.models.llm.budget import Budget
from dxgraph.models.llm.exchange import Fault
from dxgraph.models.llm.pacing import back_off, retry_after
from dxgraph.models.llm.server import ServerBackend
from dxgraph.schema.errors import CapReachedError, ModelError, ModelUnavailableError

FAILURES = {
    "500": Served(status=500),
    "408": Served(status=408),
    "hang": Served(hang=60),
    "trickle": Served(0.8, seconds_per_byte=0.05),
    "drop": Served(drop=True),
    "cut short": Served(0.8, headers={"Content-Length": "9999"}),
    "web page": Served(body=b"<html>\xff"),
    "no choice": Served(body={"choices": "x"}),
    "bottomless": Served(body=b"[" * 100_000),
    "huge": Served("x" * 5_000_000),
}


@pytest.fixture(autouse=True)
def short_delays(monkeypatch):
    monkeypatch.setattr("dxgraph.models.llm.pacing.FIRST_DELAY", 0.002)


def first(*replies):
    waiting = iter(replies)
    return lambda _: next(waiting, 0.8)


def questions():
    return (question(str(number)) for number in count())


def timeout_for(failure):
    return 0.3 if failure in ("hang", "trickle") else 30


def test_what_is_turned_away_is_tried_again_and_costs_nothing():
    budget = Budget(max_calls=1)
    with ScriptedServer(first(*(Served(status=code) for code in [429] * 7 + [500, 503]))) as server:
        assert ask(server, question(), budget=budget) == [approx(0.8)]
    assert (len(server.requests), budget.calls) == (10, 1)


@pytest.mark.parametrize("failure", FAILURES)
def test_a_request_that_always_fails_spoils_no_other(failure):
    with ScriptedServer(lambda body: FAILURES[failure] if "bad" in prompt(body) else 0.8) as server:
        replies = ask(server, question("bad"), question(), timeout=timeout_for(failure))
    assert replies == [Fault.FAILED, approx(0.8)]


@pytest.mark.parametrize("failure", ["500", "hang", "drop", "web page"])
def test_a_server_that_always_fails_is_unavailable(failure):
    with (
        ScriptedServer(lambda _: FAILURES[failure]) as server,
        pytest.raises(ModelUnavailableError, match=server.url),
    ):
        ask(server, question(), question(), timeout=timeout_for(failure))


def test_an_outage_that_ends_during_the_probe_is_not_held_against_the_request():
    with ScriptedServer(first(*[Served(status=502)] * 5)) as server:
        assert ask(server, question()) == [approx(0.8)]


def test_a_time_out_counts_as_a_call():
    budget = Budget()
    with ScriptedServer(first(Served(hang=60))) as server:
        assert ask(server, question(), budget=budget, timeout=0.3) == [approx(0.8)]
    assert budget.calls == len(server.requests)


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_pauses_every_thread(status):
    script = first(Served(status=status, headers={"retry-after-ms": "500"}), Served(0.8, hang=0.25))
    with ScriptedServer(script) as server:
        ask(server, question(), question(), question(), concurrency=2)
    assert min(request.time for request in server.requests[2:]) - server.requests[0].time >= 0.5


def test_forms_of_retry_after():
    assert retry_after({"retry-after": "7"}) == 7
    assert retry_after({"retry-after": "7", "retry-after-ms": "6500"}) == 6.5
    assert retry_after({"retry-after": formatdate(time.time() + 60, usegmt=True)}) == approx(60, abs=2)
    assert retry_after({"retry-after": formatdate(1030, usegmt=True), "date": formatdate(1000)}) == 30
    odd = ["", "soon", "-3", "nan", formatdate(0), "1 Jan 99999999999 00:00 GMT"]
    assert {retry_after({"retry-after": text}) for text in odd} == {0}


def test_back_off_grows_to_a_limit_and_varies():
    assert back_off(0) < back_off(2) < back_off(4) < back_off(10**6) < 1
    assert back_off(1) != back_off(1)


@pytest.mark.parametrize(
    "served",
    [
        Served(status=429, headers={"Retry-After": "86400"}),
        Served(status=503, headers={"Retry-After": "inf"}),
        Served(status=429, body={"error": {"code": "insufficient_quota"}}),
        Served(status=402),
    ],
)
def test_no_quota_is_not_waited_for(served):
    with ScriptedServer(lambda _: served) as server, pytest.raises(ModelUnavailableError):
        ask(server, question())
    assert len(server.requests) == 1


def test_an_endless_rate_limit_is_not_waited_for(monkeypatch):
    monkeypatch.setattr("dxgraph.models.llm.caller.LONGEST_WAIT", 0.1)
    with ScriptedServer(lambda _: Served(status=429)) as server, pytest.raises(ModelUnavailableError):
        ask(server, question())


@pytest.mark.parametrize(
    ("status", "words"), [(401, "Set DXGRAPH_LLM_KEY"), (403, "wants a key"), (404, "no such model")]
)
def test_a_wrong_setting_names_its_remedy(status, words, monkeypatch):
    monkeypatch.delenv("DXGRAPH_LLM_KEY", raising=False)
    with (
        ScriptedServer(lambda _: Served(status=status)) as server,
        pytest.raises(ModelError, match=words) as caught,
    ):
        ask(server, question())
    assert type(caught.value) is ModelError


def test_a_refused_connection_costs_nothing():
    budget = Budget()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        with closing(ServerBackend(url, "m", budget)) as backend:
            for attempt in (backend.check, lambda: list(backend.answer(questions()))):
                with pytest.raises(ModelUnavailableError, match=f"{url} cannot be reached. Start it"):
                    attempt()
    assert budget.calls == 0


@pytest.mark.parametrize(
    ("status", "error"),
    [(200, None), (404, None), (301, ModelError), (401, ModelError), (503, ModelUnavailableError)],
)
def test_check(status, error):
    with (
        ScriptedServer(first(), models=Served(status=status, body={})) as server,
        closing(ServerBackend(server.url, "m", Budget())) as backend,
        pytest.raises(error) if error else nullcontext(),
    ):
        backend.check()
    assert not server.requests


def test_the_rate_covers_retries():
    with ScriptedServer(first(Served(status=500), Served(status=429))) as server:
        start = time.monotonic()
        ask(server, *(question() for _ in range(4)), rate=1200)
    assert len(server.requests) == 6
    assert all(request.time - start >= at * 0.05 for at, request in enumerate(server.requests))


def test_calls_overlap_up_to_the_limit_even_if_one_stream_feeds_another():
    open_calls, seen = [], []

    def script(_):
        open_calls.append(None)
        seen.append(len(open_calls))
        time.sleep(0.1)
        open_calls.pop()
        return 0.8

    with (
        ScriptedServer(script) as server,
        closing(ServerBackend(server.url, "m", Budget(), concurrency=3)) as backend,
    ):
        earlier = backend.answer(question() for _ in range(6))
        assert len(list(backend.answer(request for request, _ in earlier))) == 6
    assert max(seen) == 3


@pytest.mark.parametrize("cap", [{"max_calls": 11}, {"max_tokens": 100}])
def test_a_cap_is_never_passed_and_every_paid_reply_comes_first(cap):
    budget, replies = Budget(**cap), []
    with (
        ScriptedServer(lambda _: Served(0.8, hang=0.02)) as server,
        closing(ServerBackend(server.url, "m", budget)) as backend,
        pytest.raises(CapReachedError),
    ):
        for reply in backend.answer(questions()):
            replies.append(reply)
    assert 11 <= len(replies) == len(server.requests) == budget.calls <= cap.get("max_calls", 100)
    assert budget.prompt_tokens + budget.completion_tokens <= 100


@pytest.mark.parametrize("error", [ModelError, OSError])
def test_a_paid_reply_comes_before_an_error_of_the_server_or_of_the_requests(error):
    arrived = threading.Event()

    def script(body):
        arrived.set()
        return Served(0.8, hang=0.2) if "slow" in prompt(body) else Served(status=401)

    def requests():
        yield question("slow")
        arrived.wait(10)
        if error is OSError:
            raise OSError
        yield question()

    with ScriptedServer(script) as server, closing(ServerBackend(server.url, "m", Budget())) as backend:
        replies = backend.answer(requests())
        assert next(replies) == (question("slow"), approx(0.8))
        with pytest.raises(error):
            next(replies)


def test_closing_waits_for_no_call_and_reads_no_further():
    source = questions()
    with ScriptedServer(first(Served(0.8, hang=0.1), *[Served(hang=60)] * 9)) as server:
        start = time.monotonic()
        with (
            closing(ServerBackend(server.url, "m", Budget())) as backend,
            closing(backend.answer(source)) as replies,
        ):
            next(replies)
        assert time.monotonic() - start < 10
    assert next(source) == question("8")


def test_ctrl_c_ends_the_process_while_a_call_hangs(environment):
    code = """
import signal, sys
from dxgraph.models.llm.server import Budget, Request, ServerBackend
signal.signal(signal.SIGINT, signal.default_int_handler)
list(ServerBackend(sys.argv[1], "m", Budget()).answer([Request((("user", "?"),))]))
"""
    arrived = threading.Event()
    with ScriptedServer(lambda _: arrived.set() or Served(hang=60)) as server:
        process = subprocess.Popen([sys.executable, "-c", code, server.url], env=environment)
        try:
            assert arrived.wait(30)
            process.send_signal(signal.SIGINT)
            assert process.wait(10) == -signal.SIGINT
        finally:
            process.kill()
