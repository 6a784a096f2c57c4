"""One HTTP exchange, bounded in time and in size."""

import json
import logging
import queue
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import httpx2

from dxgraph.models.llm.address import is_loopback
from dxgraph.models.llm.key import Key
from dxgraph.schema.errors import ModelError

_MAX_BYTES = 4 << 20
_SECONDS_TO_CONNECT = 5
_THREAD = "dxgraph-http"

# These log what a server says in its status line and headers, which may echo the key or a prompt.
for _name in ("httpx2", "httpcore2.http11", "httpcore2.proxy"):
    logging.getLogger(_name).addFilter(lambda _: threading.current_thread().name != _THREAD)


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str] = field(repr=False)
    text: str = field(repr=False)


class Mishap(StrEnum):
    """Stands in for the library's exceptions, which quote the server and hold the request."""

    UNREACHABLE = "cannot be reached"
    UNTRUSTED = "has a certificate that is not trusted"
    TIMED_OUT = "does not answer in time"
    DROPPED = "drops the connection"
    OVERSIZED = "sends a reply of several megabytes"


class Connection:
    def __init__(self, url: str, key: Key) -> None:
        self._url = url
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=None, keepalive_expiry=2)
        headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"} | key.headers()
        try:
            # A client with a transport of its own ignores the proxy variables.
            direct = httpx2.HTTPTransport(limits=limits) if is_loopback(url) else None
            self._client = httpx2.Client(headers=headers, limits=limits, transport=direct)
        except (ImportError, OSError, ValueError, httpx2.InvalidURL):
            raise ModelError(
                "The environment names a proxy or certificates that cannot be used",
                "Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY, NO_PROXY and SSL_CERT_FILE",
            ) from None

    def send(self, path: str, body: dict[str, Any] | None, timeout: float) -> Response | Mishap:
        """In a thread, as the library's time-outs start anew with each byte that trickles in."""
        done: queue.SimpleQueue[Response | Mishap | Exception] = queue.SimpleQueue()

        def run() -> None:
            try:
                done.put(self._exchange(path, body, timeout))
            except (httpx2.RequestError, httpx2.InvalidURL, UnicodeError) as error:
                done.put(_mishap(error))
            except Exception as error:
                done.put(error)

        threading.Thread(target=run, name=_THREAD, daemon=True).start()
        try:
            outcome = done.get(timeout=timeout)
        except queue.Empty:
            return Mishap.TIMED_OUT
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close(self) -> None:
        self._client.close()

    def _exchange(self, path: str, body: dict[str, Any] | None, timeout: float) -> Response | Mishap:
        deadline = time.monotonic() + timeout
        with self._client.stream(
            "GET" if body is None else "POST",
            self._url + path,
            content=None if body is None else json.dumps(body),
            timeout=httpx2.Timeout(timeout, connect=min(timeout / 2, _SECONDS_TO_CONNECT)),
        ) as response:
            received = bytearray()
            for chunk in response.iter_raw():  # never unpacked, so its size is known
                received += chunk
                if len(received) > _MAX_BYTES:
                    return Mishap.OVERSIZED
                if time.monotonic() > deadline:
                    return Mishap.TIMED_OUT
            return Response(response.status_code, response.headers, received.decode(errors="replace"))


def _mishap(error: Exception) -> Mishap:
    if isinstance(error, httpx2.ReadTimeout | httpx2.WriteTimeout):
        return Mishap.TIMED_OUT
    if isinstance(error, httpx2.ReadError | httpx2.WriteError | httpx2.ProtocolError):
        return Mishap.DROPPED
    return Mishap.UNTRUSTED if "certificate" in str(error).lower() else Mishap.UNREACHABLE
