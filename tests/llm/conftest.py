import pytest
from scripted_model import ScriptedModel
from scripted_server import ScriptedServer

import dxgraph


@pytest.fixture
def model():
    """A scripted model, with its `server` and the `options` that name it."""
    model = ScriptedModel()
    with ScriptedServer(model) as model.server:
        model.options = {"llm": model.server.url, "llm_model": "scripted"}
        model.flags = ["--llm", model.server.url, "--llm-model", "scripted"]
        yield model


@pytest.fixture(scope="session")
def units():
    """A workspace's units, by the names of their finding and disease."""

    def units(kb, unconfirmed=False):
        with dxgraph.KnowledgeBase(kb) as opened:
            return {
                (one.finding.name, one.disease.name): one for one in opened.units(unconfirmed=unconfirmed)
            }

    return units


@pytest.fixture(scope="session")
def why():
    def why(kb, finding, disease):
        with dxgraph.KnowledgeBase(kb) as opened:
            verdict = opened.why(finding, disease)
        return verdict.status, verdict.code

    return why


@pytest.fixture(scope="session")
def corpus(jsonl):
    """Writes rows of a source, a title and a text."""
    return lambda *rows: jsonl([dict(zip(("source", "title", "text"), row, strict=True)) for row in rows])
