"""Signs of an emergency in what a patient says. Only the rules in `data/` decide: no graph, bank or model."""

from dxgraph.consult.guidance.red_flags.screening import red_flags

__all__ = ["red_flags"]
