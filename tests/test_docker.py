"""What can be checked of docker/ without an engine."""

import json
import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import neo4j_server
import pytest
import yaml

import dxgraph
from dxgraph.cli.main import _parsed, main

_ROOT = Path(__file__).parents[1]
_COMPOSE = yaml.safe_load((_ROOT / "docker/compose.yaml").read_text())
_NEO4J, _JOB = _COMPOSE["services"]["neo4j"], _COMPOSE["services"]["dxgraph"]
_MOUNTS = {mount["target"]: mount for mount in _JOB["volumes"] if isinstance(mount, dict)}


def _interpolated(text, **variables):
    """Compose's ${NAME:-default}, ${NAME:+replacement} and ${NAME:?error}."""

    def value(match):
        name, operator, word = match.groups()
        if operator == "?":
            return variables[name]
        return variables.get(name, word) if operator == "-" else word * (name in variables)

    return re.sub(r"\$\{(\w+):([-+?])([^}]*)\}", value, text)


def _instructions(name, *, last_stage=False):
    text = (_ROOT / "docker/Dockerfile").read_text()
    return re.findall(rf"^{name} (.*)", text.rpartition("\nFROM ")[2] if last_stage else text, re.MULTILINE)


def _in_context(path):
    """Docker's rule: the last pattern that matches the path, or a folder above it, decides."""
    included = True
    for line in (_ROOT / ".dockerignore").read_text().splitlines():
        pattern = re.escape(line.removeprefix("!")).replace(r"\*\*/", "(?:[^/]+/)*").replace(r"\*", "[^/]*")
        if line and not line.startswith("#") and re.fullmatch(f"{pattern}(/.*)?", path):
            included = line.startswith("!")
    return included


def _settings():
    """As the image's entry point spells them."""
    return {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in _NEO4J["environment"].items()
        if name != "NEO4J_AUTH"
    }


@pytest.mark.parametrize("optional", [(), ("records",), ("vocab",), ("records", "vocab")], ids=str)
def test_the_job_builds_with_or_without_each_optional_input(
    optional, sample, small_hpo, tmp_path, monkeypatch
):
    variables = {}
    for name in ("corpus", *optional):
        (tmp_path / name).mkdir()
        shutil.copy(getattr(sample, name), tmp_path / name)
        variables[f"DXGRAPH_{name.upper()}"] = str(tmp_path / name)
    on_host = {
        target: _ROOT / "docker" / _interpolated(mount["source"], **variables)
        for target, mount in _MOUNTS.items()
    }
    assert all(folder.is_dir() for folder in on_host.values())
    words = [
        str(on_host.get(word, word)) for word in shlex.split(_interpolated(_JOB["command"], **variables))
    ]
    arguments = _parsed(words)
    for name in ("corpus", "records", "vocab"):
        assert getattr(arguments, name) == ([str(tmp_path / name)] if name in ("corpus", *optional) else [])
    assert words[-2:] == ["--neo4j", "bolt://neo4j:7687"]

    monkeypatch.chdir(tmp_path)
    assert main([*words[:-2], "--workers", "1"]) == 0
    with dxgraph.KnowledgeBase(arguments.kb) as kb:
        assert kb.status().units >= 3


def test_the_workspace_and_the_database_are_in_named_volumes():
    (folder,) = _instructions("WORKDIR", last_stage=True)
    assert (Path(folder) / _parsed(shlex.split(_interpolated(_JOB["command"]))).kb).parent == Path(folder)
    assert f"workspace:{folder}" in _JOB["volumes"]
    assert "neo4j-data:/data" in _NEO4J["volumes"]
    assert {"workspace", "neo4j-data"} <= set(_COMPOSE["volumes"])


def test_inputs_are_read_only_and_a_mistyped_folder_is_not_created():
    assert len(_MOUNTS) == 3
    for mount in _MOUNTS.values():
        assert mount["read_only"] is True
        assert mount["bind"]["create_host_path"] is False


def test_images_are_pinned_and_neo4j_is_the_tested_version():
    version = ElementTree.parse(_ROOT / "dev/pom.xml").findtext("properties/neo4j.version")
    assert _NEO4J["image"] == f"neo4j:{version}-community"
    first, *later = _instructions("FROM")
    assert re.fullmatch(r"python:3\.\d+\.\d+-slim-\w+ AS base", first)
    assert {stage.split()[0] for stage in later} == {"base"}


@pytest.mark.parametrize(
    ("value", "expected"),
    [(_NEO4J["environment"]["NEO4J_AUTH"], "neo4j/given"), (_JOB["environment"]["NEO4J_PASSWORD"], "given")],
    ids=["neo4j", "job"],
)
def test_there_is_no_default_password(value, expected):
    assert _interpolated(value, NEO4J_PASSWORD="given") == expected
    with pytest.raises(KeyError, match="NEO4J_PASSWORD"):
        _interpolated(value)


def test_the_password_is_in_no_command_line_or_setting():
    assert not re.search("password|auth", str([_JOB["command"], _NEO4J["healthcheck"], _settings()]), re.I)


def test_telemetry_is_off_as_in_development():
    names = re.findall(r"^(.*(?:telemetry|usage_report).*)=false$", neo4j_server._SETTINGS, re.MULTILINE)
    assert len(names) >= 3
    assert {name: _settings().get(name) for name in names} == dict.fromkeys(names, "false")


def test_ports_are_published_on_loopback_only():
    services = _COMPOSE["services"].values()
    ports = [port for service in services for port in service.get("ports", [])]
    assert {port.partition(":")[0] for port in ports} == {"127.0.0.1"}
    assert not any("network_mode" in service for service in services)


def test_the_job_waits_for_a_healthy_server():
    assert _JOB["depends_on"]["neo4j"]["condition"] == "service_healthy"
    assert _NEO4J["healthcheck"]["test"][-1] == "http://127.0.0.1:7474/"


def test_nothing_runs_as_root():
    (user,) = _instructions("USER", last_stage=True)
    assert _interpolated(_JOB["user"]) == user
    for service in _COMPOSE["services"].values():
        assert re.fullmatch(r"[1-9]\d*:[1-9]\d*", _interpolated(service["user"]))


def test_any_command_can_take_the_place_of_the_job():
    assert [json.loads(words) for words in _instructions("ENTRYPOINT", last_stage=True)] == [["dxgraph"]]
    assert "entrypoint" not in _JOB


def test_the_context_holds_the_whole_package():
    assert (_ROOT / "docker" / _JOB["build"]["context"]).resolve() == _ROOT.resolve()
    files = [path.relative_to(_ROOT) for path in (_ROOT / "src/dxgraph").rglob("[!.]*") if path.is_file()]
    needed = [path.as_posix() for path in files if "__pycache__" not in path.parts]
    assert any(path.endswith(".cypher") for path in needed)
    assert [path for path in ["pyproject.toml", "README.md", *needed] if not _in_context(path)] == []


@pytest.mark.parametrize(
    "path",
    [
        "notes.csv",
        "patients/p1.txt",
        "kb/private/records/0.parquet",
        "src/dxgraph/kb/private/records/0.parquet",
        "src/dxgraph/cli/demo_data/my_patients.csv",
        ".venv/lib/site.py",
        ".neo4j/home/data/dbms/auth.ini",
        ".git/config",
        "docker/.env",
    ],
)
def test_the_context_leaves_out(path):
    assert not _in_context(path)
