"""Readers for corpora, records and vocabularies."""
