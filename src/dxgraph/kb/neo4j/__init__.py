"""The graph in Neo4j: syncing it, reading it, and files for its bulk importer."""
