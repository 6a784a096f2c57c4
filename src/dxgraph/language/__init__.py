"""Sentences, mentions, their context, and what reference texts state about them."""
