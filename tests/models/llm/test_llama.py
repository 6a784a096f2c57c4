"""The client against a real llama.cpp. The model is too small to be right, so only the form is checked."""

from contextlib import closing
from dataclasses import replace

import pytest
from asking import ask, question, task
from llama_server import TOKENS_PER_SLOT

from dxgraph.models.llm.budget import Budget
from dxgraph.models.llm.exchange import Fault
from dxgraph.models.llm.server import ServerBackend

pytestmark = pytest.mark.slow


def test_check(llama):
    with closing(ServerBackend(llama.url.removesuffix("/v1"), llama.model, Budget())) as backend:
        backend.check()


def test_a_chance_comes_from_logprobs_in_one_call(llama):
    budget = Budget()
    [chance] = ask(llama, question("Is a fever a symptom? Answer yes or no."), budget=budget)
    assert 0 < chance < 1
    assert (budget.calls, budget.completion_tokens) == (1, 1)


def test_another_first_word_leads_to_a_constrained_answer(llama):
    budget = Budget()
    assert ask(llama, question("What is the capital of France?"), budget=budget) in ([0.0], [1.0])
    assert budget.calls == 2


def test_a_schema_is_obeyed(llama):
    replies = ask(llama, *(task("What is the capital of France?", sample) for sample in range(2)))
    assert all(len(reply["name"]) <= 20 for reply in replies)
    assert "Paris" in replies[0]["name"] or "France" in replies[0]["name"]


def test_too_few_tokens(llama):
    assert ask(llama, replace(task(), max_tokens=2)) == [Fault.TRUNCATED]


def test_too_long_a_prompt(llama):
    long, short = ask(llama, task("fever " * 2 * TOKENS_PER_SLOT), task())
    assert long is Fault.REFUSED
    assert isinstance(short, dict)
