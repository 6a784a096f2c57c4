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
from dxgraph.schema.results import BuildReport, Concept, Evidence, Mention, Status, Unit, Verdict

if TYPE_CHECKING:
    from dxgraph.queries.knowledge_base import KnowledgeBase
    from dxgraph.workers.build import build
    from dxgraph.workers.extractor import Extractor

__all__ = [
    "BuildReport",
    "Concept",
    "DxgraphError",
    "Evidence",
    "Extractor",
    "InputError",
    "KnowledgeBase",
    "Mention",
    "QueryError",
    "Status",
    "Unit",
    "Verdict",
    "WorkerError",
    "WorkspaceBusyError",
    "WorkspaceError",
    "build",
]

# Imported on first use, so that `dxgraph --help` does not wait for Arrow.
_LAZY = {
    "Extractor": "dxgraph.workers.extractor",
    "KnowledgeBase": "dxgraph.queries.knowledge_base",
    "build": "dxgraph.workers.build",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'dxgraph' has no attribute {name!r}")
        return getattr(importlib.import_module(_LAZY[name]), name)
