"""The stages that make triples."""
