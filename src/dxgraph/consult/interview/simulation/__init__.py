"""Simulated patients, who tell only what they are asked."""
