"""Opens the graph that guidance draws on."""

import os

from dxgraph.consult.guidance.adviser import Adviser
from dxgraph.kb.banks import Banks
from dxgraph.kb.workspace import Workspace
from dxgraph.queries.graph import Graph
from dxgraph.queries.knowledge_base import KnowledgeBase
from dxgraph.schema.errors import InputError


def is_built(kb: str | os.PathLike[str]) -> bool:
    return bool(Workspace(kb).current().generation)


def has_only_banks(kb: str | os.PathLike[str]) -> bool:
    """True of a folder in which guidance was learnt and nothing was built."""
    return not is_built(kb) and bool(Banks(Workspace(kb)).hospitals())


def open_adviser(kb: str | os.PathLike[str] | None, graph: Graph | None) -> Adviser:
    """On `graph`, or else on the workspace's own, with its unconfirmed units."""
    if kb is None and graph is None:
        raise InputError("No graph is named", "Give --kb DIR, or --neo4j URI")
    if graph or kb is None or has_only_banks(kb):
        return Adviser(graph)
    with KnowledgeBase(kb) as opened:
        return Adviser(opened.graph(unconfirmed=True))
