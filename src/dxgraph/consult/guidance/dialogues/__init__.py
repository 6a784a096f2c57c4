"""Template dialogues at a front desk, made from a graph's triples."""

from dxgraph.consult.guidance.dialogues.writing import write_dialogues

__all__ = ["write_dialogues"]
