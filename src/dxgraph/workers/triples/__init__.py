"""Symptom–disease–department triples, from tables and from the build."""
