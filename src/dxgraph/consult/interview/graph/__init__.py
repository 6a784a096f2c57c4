"""The graph as a source of hypotheses, with nothing learnt."""

from dxgraph.consult.interview.graph.source import GraphKnowledge

__all__ = ["GraphKnowledge"]
