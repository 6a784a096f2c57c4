"""Tables of symptoms, diseases and departments, as people publish them."""

from dxgraph.ingest.triples.reader import ReadTable, read_facts

__all__ = ["ReadTable", "read_facts"]
