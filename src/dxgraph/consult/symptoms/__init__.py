"""Ranks diseases by the symptoms that triples give them, in Chinese or English."""

from dxgraph.consult.symptoms.ranker import SymptomRanker
from dxgraph.consult.symptoms.results import NamedDisease, RankedDisease, Ranking, SymptomMatch

__all__ = ["NamedDisease", "RankedDisease", "Ranking", "SymptomMatch", "SymptomRanker"]
