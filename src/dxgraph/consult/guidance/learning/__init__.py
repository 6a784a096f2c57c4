"""Learns from a hospital's answered visits where it sends patients, with no generative model."""

from dxgraph.consult.guidance.learning.decision import Decision, Precedent
from dxgraph.consult.guidance.learning.learner import Learner, Parts
from dxgraph.consult.guidance.learning.stored import Learnt, learn, open_learner

__all__ = ["Decision", "Learner", "Learnt", "Parts", "Precedent", "learn", "open_learner"]
