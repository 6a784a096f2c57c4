"""The workspace and the graphs projected from it."""
