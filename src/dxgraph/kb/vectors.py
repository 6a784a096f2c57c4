"""Keeps the vectors of units' texts in a workspace, under a hash of the text. It is only a cache."""

from collections.abc import Container, Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from dxgraph.kb.files import atomically, remove
from dxgraph.kb.workspace import Workspace
from dxgraph.models.signature import Signature
from dxgraph.schema.ids import digest

Halves = NDArray[np.float16]


class VectorStore:
    """For the texts of one `generation`. Each file has its encoder's signature, so none needs a lock."""

    def __init__(self, workspace: Workspace, generation: int) -> None:
        self._workspace, self._generation = workspace, generation

    def read(self, encoder: Signature, wanted: Container[str]) -> dict[str, Halves]:
        found: dict[str, Halves] = {}
        for path in self._files():
            # What is damaged or was just deleted is embedded again.
            with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), path.open("rb") as file:
                held = np.load(file)
                if encoder.agrees(Signature("", *held["witness"].tolist())):
                    pairs = zip(held["keys"].astype(str).tolist(), held["vectors"], strict=True)
                    found |= {key: vector for key, vector in pairs if key in wanted}
        return found

    def add(self, encoder: Signature, keys: Sequence[str], vectors: Halves) -> None:
        """Does nothing in a read-only workspace, or one that has changed and may have forgotten them."""
        witness = [encoder.query, encoder.passage]
        path = self._workspace.vectors / f"{digest(witness, keys)}.npz"
        with suppress(OSError):
            if self._is_current():
                with atomically(path) as draft, draft.open("wb") as file:
                    np.savez(file, witness=witness, keys=np.array(keys, bytes), vectors=vectors)
                # `forget` publishes and then clears, so either it or this sees the other's file.
                if not self._is_current():
                    remove(path)

    def _files(self) -> list[Path]:
        try:
            return sorted(self._workspace.vectors.glob("*.npz"))
        except OSError:
            return []

    def _is_current(self) -> bool:
        return self._workspace.current().generation == self._generation
