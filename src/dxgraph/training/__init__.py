"""Teaches a small model from what passed validation."""
