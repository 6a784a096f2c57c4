"""Opens the graph that guidance draws on."""

import os

from dxgraph.consult.guidance.adviser import Adviser
from dxgraph.queries.graph import Graph
from dxgraph.queries.knowledge_base import KnowledgeBase
from dxgraph.schema.errors import InputError


def open_adviser(kb: str | os.PathLike[str] | None, graph: Graph | None) -> Adviser:
    """On `graph`, or else on the workspace's own, with its unconfirmed units."""
    if graph:
        return Adviser(graph)
    if kb is None:
        raise InputError("No graph is named", "Give --kb DIR, or --neo4j URI")
    with KnowledgeBase(kb) as opened:
        return Adviser(opened.graph(unconfirmed=True))
