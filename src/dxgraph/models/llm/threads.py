"""Works on a stream in a few threads, loses no result to an error, and never holds up an exit."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class _StoppedError(Exception):
    pass


class Stop(threading.Event):
    """Set once no more work should start."""

    def sleep(self, seconds: float) -> None:
        """Ends the thread's work instead, as soon as this is set."""
        if self.wait(seconds):
            raise _StoppedError


def in_threads(
    work: Callable[[_Item, Stop], _Result], items: Iterable[_Item], width: int
) -> Iterator[tuple[_Item, _Result]]:
    """Only the caller's thread reads `items`. The first error is raised after the last result."""
    done: queue.SimpleQueue[list[tuple[_Item, _Result]]] = queue.SimpleQueue()
    errors: list[BaseException] = []
    stop, waiting, running = Stop(), iter(items), 0

    def run(item: _Item) -> None:
        try:
            done.put([(item, work(item, stop))])
        except BaseException as error:
            errors.append(error)
            stop.set()
            done.put([])

    try:
        while True:
            try:
                for item in islice(waiting, 0 if stop.is_set() else width - running):
                    threading.Thread(target=run, args=[item], daemon=True).start()
                    running += 1
            except Exception as error:
                errors.append(error)
                stop.set()
            if not running:
                break
            yield from done.get()
            running -= 1
    finally:
        stop.set()
    if errors:
        raise errors[0]
