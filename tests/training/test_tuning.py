import json
import math
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
import torch
from chat_models import CHAT, random_model
from torch.optim.optimizer import register_optimizer_step_pre_hook

from dxgraph.models.llm.exchange import Request
from dxgraph.models.llm.local import load_model, model_key
from dxgraph.schema.errors import InputError
from dxgraph.schema.training import TuningResult
from dxgraph.training import trainers
from dxgraph.training.tuning import tune

QUESTIONS = ["Is ice cold?", "Is Zebulon Quux, who is 93, a patient?"]


def row(question: str, **replies: str) -> dict[str, Any]:
    prompt = [{"role": "system", "content": "Say yes or no."}, {"role": "user", "content": question}]
    return {"prompt": prompt} | {
        field: [{"role": "assistant", "content": text}] for field, text in replies.items()
    }


def tuned(student: str, supervised: list[Path], preferences: list[Path], out: Path) -> TuningResult:
    return tune(student, supervised, preferences, out, epochs=1, gpu=False, progress=lambda *_: None)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory: pytest.TempPathFactory) -> str:
    return random_model(tmp_path_factory.mktemp("tiny"), max_position_embeddings=64)


@pytest.fixture(scope="module")
def lessons(jsonl: Any) -> list[Path]:
    return [jsonl([row(question, completion="no")]) for question in QUESTIONS]


@pytest.fixture(scope="module")
def pairs(jsonl: Any) -> list[Path]:
    return [jsonl([row(question, chosen="no", rejected="yes, it is") for question in QUESTIONS])]


def test_a_real_model_learns(lessons: Any, pairs: Any, tmp_path: Path) -> None:
    result = tuned(CHAT, lessons, pairs, tmp_path / "adapter")
    assert (result.supervised_rows, result.supervised_steps) == (2, 2)
    assert (result.preference_rows, result.preference_steps) == (2, 2)
    assert result.loss_after < result.loss_before - 0.3
    assert result.margin_after > result.margin_before + 0.1
    config = json.loads((tmp_path / "adapter" / "adapter_config.json").read_text())
    assert config["base_model_name_or_path"] == CHAT

    request = Request((("system", "Say yes or no."), ("user", QUESTIONS[0])))
    before, after = (
        next(load_model(name, False).replies([request]))[0] for name in (CHAT, str(tmp_path / "adapter"))
    )
    assert after < before - 0.03


def test_the_shortcut_keeps_trls_gradients_and_the_reference_is_the_taught_model(
    tiny: str, jsonl: Any, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr("torch.cpu._is_avx512_bf16_supported", lambda: False)
    monkeypatch.setattr(trainers, "batch_size", lambda _: 8)
    questions = [f"Is {number} {'very ' * (number % 3)}odd?" for number in range(7)]
    lessons = [jsonl([row(text, completion=text[3:]) for text in questions])]
    pairs = [jsonl([row(text, chosen=text[3:], rejected="It is so") for text in questions])]
    gradients, losses = [], []

    def record(optimizer: Any, *_: Any) -> None:
        weights = (weight for group in optimizer.param_groups for weight in group["params"])
        gradients.append(torch.cat([weight.grad.flatten() for weight in weights if weight.grad is not None]))

    def train(trainer: Any, _: Any) -> int:
        losses.append(trainer.train().training_loss)
        return 1

    monkeypatch.setattr("dxgraph.training.tuning.train", train)
    with register_optimizer_step_pre_hook(record):
        result = tuned(tiny, lessons, pairs, tmp_path / "short")
        monkeypatch.setattr(trainers, "can_resume", lambda _: False)
        tuned(tiny, lessons, pairs, tmp_path / "long")
    assert len(gradients) == 4
    torch.testing.assert_close(gradients[:2], gradients[2:], atol=1e-4, rtol=1e-3)
    # DPO's loss is log 2 only where the model is its own reference.
    assert losses == pytest.approx([result.loss_before, math.log(2)] * 2, abs=1e-4)


def test_phases_are_optional_and_long_rows_are_counted(
    tiny: str, lessons: Any, pairs: Any, jsonl: Any, tmp_path: Path
) -> None:
    long, out = jsonl([row("Gout?", completion="no " * 64)]), tmp_path / "adapter"
    first = tuned(tiny, [*lessons, long], [], out)
    assert (first.supervised_rows, first.rows_too_long, first.margin_after) == (2, 1, None)
    key = model_key(str(out))
    assert tuned(tiny, [*lessons, long], [], out) == first
    assert model_key(str(out)) == key

    further = tuned(str(out), [], pairs, out)
    assert (further.supervised_steps, further.preference_steps, further.loss_after) == (0, 2, None)
    assert further.margin_after > further.margin_before
    assert model_key(str(out)) != key
    with pytest.raises(InputError, match="longer than 64 tokens"):
        tuned(tiny, [long], [], out)


def test_an_interrupted_run_leaves_nothing(tiny: str, lessons: Any, tmp_path: Path) -> None:
    def interrupt(stage: str, _done: int, _total: int) -> None:
        if stage == "learn completions":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tune(tiny, lessons, [], tmp_path / "adapter", gpu=False, progress=interrupt)
    assert not list(tmp_path.iterdir())


def test_nothing_is_printed_sent_or_left_elsewhere(
    tiny: str, lessons: Any, pairs: Any, tmp_path: Path
) -> None:
    script = f"""
import os, sys
from pathlib import Path, PosixPath
import huggingface_hub.constants  # before the switch for telemetry is set

def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print(event)
        raise OSError

sys.addaudithook(refuse)
from dxgraph.models.llm.local import load_model
from dxgraph.training.tuning import tune
student = {os.path.relpath(tiny, tmp_path)!r}
tune(student, {lessons}, {pairs}, Path("out"), gpu=False, progress=lambda *_: None)
os.chdir("out")
load_model(".", False)
"""
    kept = {
        name: os.environ[name] for name in ("PATH", "PYTHONPATH", "OMP_NUM_THREADS") if name in os.environ
    }
    places = {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=kept | places, capture_output=True, text=True
    )
    assert (result.stdout, result.stderr, result.returncode) == ("", "", 0)
    files = sorted(path for path in tmp_path.rglob("*") if path.is_file())
    assert files == [tmp_path / "out" / name for name in ("adapter_config.json", "adapter_model.safetensors")]
    assert not any(b"Zebulon" in path.read_bytes() for path in files)


@pytest.mark.parametrize(
    "line", ["Zebulon", ["Zebulon"], row("Zebulon"), row("Zebulon", completion="no") | {"prompt": "Zebulon"}]
)
def test_a_bad_row_is_named_and_not_quoted(line: Any, jsonl: Any, tmp_path: Path) -> None:
    with pytest.raises(InputError, match="Line 2 of") as caught:
        tuned(CHAT, [jsonl(["", line])], [], tmp_path)
    assert "Zebulon" not in str(caught.value)


def test_mistakes_are_found_before_training(lessons: Any, tmp_path: Path) -> None:
    with pytest.raises(InputError, match="no rows"):
        tuned(CHAT, [], [], tmp_path)
    (tmp_path / "notes.txt").touch()
    with pytest.raises(InputError, match="other than an adapter"):
        tuned(CHAT, lessons, [], tmp_path)


def test_the_batch_grows_with_the_data() -> None:
    assert [trainers.batch_size(rows) for rows in (1, 30, 50, 100, 200, 10_000)] == [1, 2, 4, 8, 16, 64]
