"""An OpenAI-compatible server on loopback, whose replies a test decides."""

import json
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self


@dataclass(frozen=True)
class Served:
    """A reply in detail. `body` stands in for the whole completion, and `hang` is in seconds."""

    content: float | dict[str, Any] | str = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    finish_reason: str = "stop"
    body: Any = None
    hang: float = 0
    seconds_per_byte: float = 0
    drop: bool = False


@dataclass(frozen=True)
class Received:
    body: dict[str, Any]
    time: float
    headers: dict[str, str]


def prompt(body: dict[str, Any]) -> str:
    return "\n".join(message["content"] for message in body["messages"])


class ScriptedServer(ThreadingHTTPServer):
    """`script(body)` gives the chance of a yes, an object, a text or a `Served`. It may run in threads.

    `models` is the reply to GET /models. What the script raises is raised at the end of the `with` block.
    """

    request_queue_size = 128

    def __init__(self, script: Callable[[dict[str, Any]], Any], models: Served | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.models = script, models or Served(body={"data": []})
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests: list[Received] = []
        self.errors: list[Exception] = []
        self.closing = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()
        if self.errors:
            raise self.errors[0]


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedServer

    def do_GET(self) -> None:
        self._send(self.server.models, {})

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(Received(body, time.monotonic(), dict(self.headers)))
        try:
            reply = self.server.script(body) if self.path == "/v1/chat/completions" else Served(status=404)
        except Exception as error:
            self.server.errors.append(error)
            reply = Served(status=404)  # which ends the client's work at once
        self._send(reply if isinstance(reply, Served) else Served(reply), body)

    def log_message(self, *_: Any) -> None:
        pass

    def _send(self, reply: Served, asked: dict[str, Any]) -> None:
        if self.server.closing.wait(reply.hang) or reply.drop:
            return
        body = _body(reply, asked) if reply.body is None else reply.body
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(OSError):  # the client may have given up
            self.send_response(reply.status)
            for name, value in ({"Content-Length": str(len(data))} | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            while reply.seconds_per_byte and data and not self.server.closing.wait(reply.seconds_per_byte):
                data = data[self.wfile.write(data[:1]) :]
            self.wfile.write(data)


def _body(reply: Served, asked: dict[str, Any]) -> dict[str, Any]:
    content, logprobs = reply.content, None
    if reply.status != 200:
        return {"error": {"message": content}}
    if isinstance(content, float | int):
        chances = {"Yes": content, "No": 1 - content}
        top = [{"token": token, "logprob": math.log(chance)} for token, chance in chances.items() if chance]
        logprobs = {"content": [{"top_logprobs": top}]} if asked.get("logprobs") else None
        content = max(chances, key=chances.get)
    text = content if isinstance(content, str) else json.dumps(content)
    choice = {"message": {"content": text}, "logprobs": logprobs, "finish_reason": reply.finish_reason}
    usage = {"prompt_tokens": len(prompt(asked).split()), "completion_tokens": len(text.split())}
    return {"choices": [choice], "usage": usage}
