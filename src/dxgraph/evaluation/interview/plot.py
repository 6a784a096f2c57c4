"""Draws accuracy against turns as SVG, with a panel for each group and cutoff."""

import math
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import groupby
from pathlib import Path
from typing import Any

from dxgraph.evaluation import gold
from dxgraph.evaluation.interview.scores import ALL_FINDINGS, COMMONEST, CUTOFFS, OPENING, OURS, PLAIN
from dxgraph.ingest.uris import is_uri
from dxgraph.schema.errors import InputError

Point = Mapping[str, Any]

# Colours and dashes that also differ in grey.
_LINES = {
    OURS: ("#0072b2", "none"),
    OPENING: ("#777777", "2 3"),
    ALL_FINDINGS: ("#009e73", "8 4"),
    COMMONEST: ("#d55e00", "8 4"),
    PLAIN: ("#cc79a7", "10 3 2 3"),
}
_WIDTH, _HEIGHT, _MARGIN, _KEY_HEIGHT, _KEY_WIDTH = 330, 200, 45, 30, 190
_MOST_TICKS = 10


def checked(path: gold.Path) -> Path:
    if is_uri(path) or Path(path).suffix.lower() != ".svg":
        raise InputError(f"{path} is not a local SVG file", "Give a path that ends in .svg")
    if not Path(path).parent.is_dir():
        raise InputError(f"The folder of {path} does not exist", "Make it, or give another path")
    return Path(path)


def drawn(points: Sequence[Point]) -> str:
    methods = [method for method in _LINES if method in points[0]]
    panels = [list(own) for _, own in groupby(points, lambda one: (one["group"], one["recall at"]))]
    wide, tall = _WIDTH + 2 * _MARGIN, _HEIGHT + 2 * _MARGIN
    width, height = len(CUTOFFS) * wide, _KEY_HEIGHT + len(panels) // len(CUTOFFS) * tall
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-family="sans-serif" font-size="12">',
        f'<title>Accuracy against turns</title><rect width="{width}" height="{height}" fill="white"/>',
    ]
    for at, method in enumerate(methods):
        left = _MARGIN + at * _KEY_WIDTH
        parts += [
            _line([(left, 18), (left + 30, 18)], *_LINES[method]),
            _text(left + 36, 22, method, "start"),
        ]
    for at, panel in enumerate(panels):
        row, column = divmod(at, len(CUTOFFS))
        parts.append(
            f'<g transform="translate({column * wide + _MARGIN} {_KEY_HEIGHT + row * tall + _MARGIN})">'
        )
        parts += [*_panel(panel, methods), "</g>"]
    return "\n".join([*parts, "</svg>", ""])


def _panel(points: Sequence[Point], methods: Sequence[str]) -> Iterator[str]:
    percents = [100 * point[method] for point in points for method in methods]
    step = next(step for step in (1, 2, 5, 10, 20) if max(percents) - min(percents) <= 6 * step)
    low = min(math.floor(min(percents) / step) * step, 100 - step)
    high = max(math.ceil(max(percents) / step) * step, low + step)
    last = max(len(points) - 1, 1)

    def place(turns: int, percent: float) -> tuple[float, float]:
        return _WIDTH * turns / last, _HEIGHT * (high - percent) / (high - low)

    yield _text(_WIDTH / 2, -14, f"{points[0]['group']}: recall at {points[0]['recall at']}, in percent")
    for tick in range(low, high + 1, step):
        yield _line([place(0, tick), place(last, tick)], "#e4e4e4", "none", width=1)
        yield _text(-8, place(0, tick)[1] + 4, tick, "end")
    for turns in range(0, last + 1, math.ceil(last / _MOST_TICKS)):
        yield _text(place(turns, low)[0], _HEIGHT + 16, turns)
    yield _text(_WIDTH / 2, _HEIGHT + 32, "questions asked, at most")
    for method in reversed(methods):
        yield _line([place(point["turns"], 100 * point[method]) for point in points], *_LINES[method])


def _line(places: Sequence[tuple[float, float]], colour: str, dashes: str, width: int = 2) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in places)
    style = f'fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}"'
    return f'<polyline points="{path}" {style}/>'


def _text(x: float, y: float, words: object, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(str(words))}</text>'
