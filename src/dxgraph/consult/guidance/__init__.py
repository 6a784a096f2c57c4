"""Guides patients to a hospital's own departments."""
