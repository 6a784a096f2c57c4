"""Diagnosis by a language model that queries the graph's units, in SEKAD's two phases."""
