"""The key and the prompts go to the server, and nowhere else."""

import json
import logging
import traceback

import pytest
from asking import ask, question
from scripted_server import ScriptedServer, Served, prompt

from dxgraph.models.llm.budget import Budget
from dxgraph.models.llm.exchange import Request
from dxgraph.models.llm.key import Key
from dxgraph.models.llm.server import ServerBackend
from dxgraph.schema.errors import ModelError

KEY = 'zq-Zebra"Quartz/0123456789'
PATIENT = "Mrs Xanthe"


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("DXGRAPH_LLM_KEY", KEY + "\n")
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    monkeypatch.setattr("dxgraph.models.llm.pacing.FIRST_DELAY", 0.001)


def all_of(error):
    return "".join(traceback.format_exception(error)) + repr(error) + repr(error.__context__)


def test_the_key_is_sent_if_there_is_one():
    with ScriptedServer(lambda _: 0.8) as server:
        ask(server, question())
        ask(server, question(), key_variable="DXGRAPH_UNSET")
    assert [request.headers.get("Authorization") for request in server.requests] == [f"Bearer {KEY}", None]


def test_the_key_for_openai_goes_only_there():
    assert Key("DXGRAPH_UNSET", "https://api.openai.com/v1").headers() == {
        "Authorization": "Bearer for-openai"
    }
    for url in ("http://api.openai.com/v1", "https://api.openai.com.example/v1"):
        assert not Key("DXGRAPH_UNSET", url).headers()


@pytest.mark.parametrize("header", ["Echo", "Not a header"])
@pytest.mark.parametrize("status", [200, 307, 400, 401, 403, 404, 500])
@pytest.mark.parametrize("echoed", [KEY[:-3], ""])
def test_what_a_server_echoes_reaches_no_log_and_no_error(echoed, status, header, caplog):
    def script(body):
        echo = f"{echoed} {json.dumps(body)}"
        return Served(status=status, body={"error": {"message": echo}}, headers={header: echo})

    caplog.set_level(logging.DEBUG)
    request = Request((("user", PATIENT),), {"properties": {"who": {"enum": [PATIENT]}}}, 9)
    with ScriptedServer(script) as server, pytest.raises(ModelError) as caught:
        ask(server, request)
    assert PATIENT in prompt(server.requests[0].body)
    assert not any(word in all_of(caught.value) + caplog.text for word in ("Zebra", "Quartz", "Xanthe"))


@pytest.mark.parametrize("odd", ["Zebra\nQuartz", "Zebra’Quartz"])
def test_a_key_that_no_header_can_hold(odd, monkeypatch):
    monkeypatch.setenv("DXGRAPH_LLM_KEY", odd)
    with pytest.raises(ModelError, match="DXGRAPH_LLM_KEY") as caught:
        ServerBackend("http://localhost", "m", Budget())
    assert "Zebra" not in all_of(caught.value)


def test_a_key_given_as_the_variable_is_not_echoed():
    with ScriptedServer(lambda _: Served(status=401)) as server, pytest.raises(ModelError) as caught:
        ask(server, question(), key_variable=KEY)
    assert "Zebra" not in all_of(caught.value)


def test_neither_a_redirect_nor_a_proxy_takes_a_prompt_elsewhere(monkeypatch):
    with ScriptedServer(lambda _: 0.8) as elsewhere:
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, elsewhere.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        moved = Served(status=307, headers={"Location": f"{elsewhere.url}/chat/completions"})
        with ScriptedServer(lambda _: moved) as server, pytest.raises(ModelError, match="redirects"):
            ask(server, question())
    assert not elsewhere.requests
