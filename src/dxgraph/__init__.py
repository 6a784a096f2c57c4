"""A diagnostic knowledge graph whose every claim is quoted from two independent texts."""
