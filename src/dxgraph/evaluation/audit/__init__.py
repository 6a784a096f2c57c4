"""Blind audits of units."""
