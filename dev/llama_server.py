"""Serves a small model with llama.cpp on loopback, for development, tests and benchmarks.

usage: python dev/llama_server.py MODEL [--port N]

MODEL is a .gguf file, or a SmolLM2 model on Hugging Face, which is converted once into .llama/models.
"""

import argparse
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Self

_FOLDER = Path(__file__).resolve().parents[1] / ".llama"
_SECONDS_TO_START = 180
_SLOTS = 4
TOKENS_PER_SLOT = 2048


class ServerError(Exception):
    """The server cannot be found or started."""


def program() -> str | None:
    return shutil.which("llama-server") or shutil.which("llama-server", path=_FOLDER / "env" / "bin")


def _weights(model: str) -> Path:
    if model.endswith(".gguf"):
        return Path(model)
    target = _FOLDER / "models" / f"{model.replace('/', '--')}.gguf"
    if not target.exists():
        from gguf_export import export
        from huggingface_hub import snapshot_download

        target.parent.mkdir(parents=True, exist_ok=True)
        files = ["config.json", "tokenizer*.json", "model*.safetensors"]
        export(Path(snapshot_download(model, allow_patterns=files)), target)
    return target


class LlamaServer:
    """Answers at `url` inside a `with` block. Port 0 stands for a free one."""

    def __init__(self, model: str, port: int = 0) -> None:
        try:
            with socket.create_server(("127.0.0.1", port)) as trial:
                self._port = trial.getsockname()[1]
        except OSError as error:
            raise ServerError(f"Port {port} cannot be used: {error.strerror}") from None
        self.model, self.url = model, f"http://127.0.0.1:{self._port}/v1"

    def __enter__(self) -> Self:
        with tempfile.TemporaryFile() as log:
            self.process = subprocess.Popen(
                self._command(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env={name: value for name, value in os.environ.items() if not name.startswith("LLAMA_")},
            )
            try:
                if not self._comes_up():
                    log.seek(0)
                    raise ServerError(f"llama-server failed:\n{log.read()[-3000:].decode(errors='replace')}")
            except BaseException:
                self.__exit__()
                raise
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()  # it has nothing to save
        self.process.wait()

    def _command(self) -> list[str]:
        if not (found := program()):
            raise ServerError("llama-server is not on PATH. `make llama` installs it with micromamba")
        return [
            found,
            *("--model", str(_weights(self.model)), "--alias", self.model),
            *("--host", "127.0.0.1", "--port", str(self._port), "--no-webui", "--offline"),
            *("--parallel", str(_SLOTS), "--ctx-size", str(_SLOTS * TOKENS_PER_SLOT), "--cache-ram", "0"),
        ]

    def _comes_up(self) -> bool:
        deadline = time.monotonic() + _SECONDS_TO_START
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                connection = HTTPConnection("127.0.0.1", self._port, timeout=5)
                connection.request("GET", "/health", headers={"Connection": "close"})
                with connection.getresponse() as response:
                    if response.status == 200:
                        return True
            time.sleep(0.1)
        return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--port", type=int, default=0)
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the server ends with this process
    try:
        with suppress(KeyboardInterrupt), LlamaServer(options.model, options.port) as server:
            print(f"{server.model} is at {server.url}. Ctrl-C ends it.", flush=True)
            sys.exit(server.process.wait())
    except ServerError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
