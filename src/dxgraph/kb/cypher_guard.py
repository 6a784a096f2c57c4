"""Refuses ad hoc Cypher that does more than read the graph, or has no time limit.

A read-only database is no sandbox: LOAD, COPY TO and procedures still reach files and other hosts.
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
# Subqueries, whose insides are checked like the rest, and full-text search.
_READING_CALL = re.compile(r"(?i:\bCALL)\s*(?=[{(]|db\.index\.fulltext\.queryNodes\s*\()")
_LONGEST_SECONDS = 1e6


def checked_seconds(seconds: float) -> float:
    if not seconds > 0:
        raise QueryError(f"A time limit of {seconds:g} s allows no query", "Give a number above 0")
    return min(seconds, _LONGEST_SECONDS)


def out_of_time(seconds: float) -> QueryError:
    return QueryError(f"The query ran for more than {seconds:g} s", "Narrow it, or allow more time")


def unusable_parameter(error: Exception) -> QueryError:
    return QueryError(
        f"A parameter cannot be used: {str(error).rstrip('.')}",
        "Keep numbers within 64 bits, and lists to one type",
    )


def checked_query(cypher: str, parameters: Collection[str], *, on_neo4j: bool = False) -> str:
    """The text to run. It has no comments, as the engine could find their ends elsewhere than this check."""
    text = _QUOTED_OR_COMMENT.sub(lambda match: " " if match[0][0] == "/" else match[0], cypher)
    code = _QUOTED_OR_COMMENT.sub(" _ ", text).strip().rstrip(";")
    if on_neo4j:
        # Neo4j decodes these before it parses, so one could end a string or spell a keyword.
        if "\\u" in text:
            raise QueryError("The query holds a \\u escape", "Write the character itself, or use a parameter")
        code = _READING_CALL.sub("WITH ", code)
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
