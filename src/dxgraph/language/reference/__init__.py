"""Reads what reference texts state: sentences become atoms, clauses, claims and then statements."""
