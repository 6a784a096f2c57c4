"""Lists in a training's folder the rows that it learnt from, so that forgetting one can find it."""

import json
from collections.abc import Iterable
from pathlib import Path

from dxgraph.kb.files import atomically

_LIST = "rows.json"


def list_rows(folder: Path, keys: Iterable[str]) -> None:
    with atomically(folder / _LIST) as draft:
        draft.write_text(json.dumps(sorted(keys)), "utf-8")


def trainings_in(folder: Path) -> list[Path]:
    return sorted(path.parent for path in folder.glob(f"*/{_LIST}"))


def rows_learnt_from(folder: Path) -> set[str] | None:
    """None if that cannot be told."""
    try:
        return set(json.loads((folder / _LIST).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
