"""Refuses ad hoc Cypher that does more than read the graph.

A read-only database is no sandbox: LOAD FROM, COPY TO and CALL still reach files.
"""

import re
from collections.abc import Collection

from dxgraph.schema.errors import QueryError

_QUOTED_OR_COMMENT = re.compile(
    r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|//[^\n\r]*|/\*.*?\*/""", re.DOTALL
)
_OPENING = re.compile(r"(?i)\s*(?:(?:EXPLAIN|PROFILE)\s+)?(?:MATCH|OPTIONAL|WITH|UNWIND|RETURN)\b")
_BEYOND_READING = re.compile(
    r"(?i)(?<![a-z_$])(?<![a-z_]\.)(CREATE|MERGE|SET|DELETE|REMOVE|DROP|COPY|LOAD|CALL|FOREACH)\b(?!\s*:)"
)
_PARAMETER = re.compile(r"\$(\w+)")


def checked_query(cypher: str, parameters: Collection[str]) -> str:
    """The text to run. It has no comments, as the engine could find their ends elsewhere than this check."""
    text = _QUOTED_OR_COMMENT.sub(lambda match: " " if match[0][0] == "/" else match[0], cypher)
    code = _QUOTED_OR_COMMENT.sub(" _ ", text).strip().rstrip(";")
    if ";" in code:
        raise QueryError("The query holds several statements", "Run one at a time")
    if word := _BEYOND_READING.search(code):
        raise QueryError(
            f"{word[1].upper()} is not allowed: queries only read the graph",
            "Use MATCH and RETURN, and put the word in backticks if it is a name",
        )
    if not _OPENING.match(code):
        raise QueryError("The query does not start with MATCH, WITH, UNWIND or RETURN", "Correct the query")
    # The engine would take it for null, and answer with no rows.
    if unset := set(_PARAMETER.findall(code)) - set(parameters):
        raise QueryError(f"${min(unset)} has no value", "Give it one, or write the value into the query")
    return text
