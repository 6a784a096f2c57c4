"""Scores interviews of simulated patients."""
