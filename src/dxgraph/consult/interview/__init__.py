"""Conversational diagnosis: hypotheses, the question that tells most about them, and a conclusion."""
