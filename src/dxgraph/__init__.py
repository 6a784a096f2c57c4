"""A diagnostic knowledge graph whose every claim is quoted from two independent texts.

The names in `__all__` are the public API. Everything else may change between releases.
"""

import importlib
from typing import TYPE_CHECKING

from dxgraph.schema.errors import (
    DxgraphError,
    InputError,
    QueryError,
    WorkerError,
    WorkspaceBusyError,
    WorkspaceError,
)
from dxgraph.schema.forgetting import ForgetReport, LiftReport, Tombstone
from dxgraph.schema.results import BuildReport, Concept, Evidence, Mention, Status, Unit, Verdict

if TYPE_CHECKING:
    from dxgraph.queries.knowledge_base import KnowledgeBase
    from dxgraph.workers.build import build
    from dxgraph.workers.extractor import Extractor
    from dxgraph.workers.forget import forget, lift_tombstones, list_tombstones

__all__ = [
    "BuildReport",
    "Concept",
    "DxgraphError",
    "Evidence",
    "Extractor",
    "ForgetReport",
    "InputError",
    "KnowledgeBase",
    "LiftReport",
    "Mention",
    "QueryError",
    "Status",
    "Tombstone",
    "Unit",
    "Verdict",
    "WorkerError",
    "WorkspaceBusyError",
    "WorkspaceError",
    "build",
    "forget",
    "lift_tombstones",
    "list_tombstones",
]

# Imported on first use, so that `dxgraph --help` does not wait for Arrow.
_LAZY = {
    "Extractor": "dxgraph.workers.extractor",
    "KnowledgeBase": "dxgraph.queries.knowledge_base",
    "build": "dxgraph.workers.build",
    "forget": "dxgraph.workers.forget",
    "lift_tombstones": "dxgraph.workers.forget",
    "list_tombstones": "dxgraph.workers.forget",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'dxgraph' has no attribute {name!r}")
        return getattr(importlib.import_module(_LAZY[name]), name)
