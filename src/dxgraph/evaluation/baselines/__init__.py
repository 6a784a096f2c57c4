"""Simple methods that run beside dxgraph. They share none of its rules."""
