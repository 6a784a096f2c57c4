"""Interviews of patients who are drawn from the graph, as data to learn from."""

from dxgraph.consult.interview.synthetic.writing import write_interviews

__all__ = ["write_interviews"]
