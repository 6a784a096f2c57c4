"""Refuses ad hoc Cypher that does more than read the graph.

A read-only database is no sandbox: LOAD FROM, COPY TO and CALL still reach files.
"""

import re

from dxgraph.schema.errors import QueryError

_QUOTED_OR_COMMENT = re.compile(
    r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|//[^\n\r]*|/\*.*?\*/""", re.DOTALL
)
_OPENING = re.compile(r"(?i)\s*(?:(?:EXPLAIN|PROFILE)\s+)?(?:MATCH|OPTIONAL|WITH|UNWIND|RETURN)\b")
_BEYOND_READING = re.compile(
    r"(?i)(?<![a-z_$])(?<![a-z_]\.)(?<!\bAS\s)(CREATE|MERGE|SET|DELETE|REMOVE|DROP|COPY|LOAD|CALL|FOREACH)\b(?!\s*:)"
)


def require_read_only(cypher: str) -> None:
    code = (
        _QUOTED_OR_COMMENT.sub(lambda match: " " if match[0][0] == "/" else " _ ", cypher).strip().rstrip(";")
    )
    if ";" in code:
        raise QueryError("The query holds several statements", "Run one at a time")
    if word := _BEYOND_READING.search(code):
        raise QueryError(
            f"{word[1].upper()} is not allowed: queries only read the graph", "Use MATCH and RETURN"
        )
    if not _OPENING.match(code):
        raise QueryError("The query does not start with MATCH, WITH, UNWIND or RETURN", "Correct the query")
