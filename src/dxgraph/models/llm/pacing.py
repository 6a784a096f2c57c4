"""When the next call may start."""

import random
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz

from dxgraph.models.llm.threads import Stop

FIRST_DELAY = 0.5
_MOST_DOUBLINGS = 6


class Pacer:
    """Spaces the calls of all threads evenly, at `rate` a minute, and holds them during a pause."""

    def __init__(self, rate: float | None) -> None:
        self._gap = 60 / rate if rate else 0
        self._next = 0.0
        self._lock = threading.Lock()

    def wait(self, stop: Stop) -> None:
        left = 0.0
        while True:
            stop.sleep(left)
            with self._lock:
                now = time.monotonic()
                if (left := self._next - now) <= 0:
                    self._next = now + self._gap
                    return

    def pause(self, seconds: float) -> None:
        with self._lock:
            self._next = max(self._next, time.monotonic() + seconds)


def back_off(earlier_tries: int) -> float:
    return FIRST_DELAY * 2.0 ** min(earlier_tries, _MOST_DOUBLINGS) * random.uniform(0.5, 1)


def retry_after(headers: Mapping[str, str]) -> float:
    """The seconds that a server asks to be left alone for, or 0."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(ValueError):
            return max(0, float(headers.get(name, "")) * unit)
    if (until := _instant(headers.get("retry-after", ""))) is None:
        return 0
    return max(0, until - (_instant(headers.get("date", "")) or time.time()))  # the two clocks may differ


def _instant(date: str) -> float | None:
    with suppress(ValueError, OverflowError):
        if parts := parsedate_tz(date):
            return mktime_tz(parts)
    return None
