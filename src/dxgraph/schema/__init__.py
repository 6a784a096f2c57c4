"""Types, ids, table schemas and errors that every other layer shares."""
