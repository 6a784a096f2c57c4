"""The Cypher that applies a difference. Values travel as parameters, and only the schema's names as text.

Nothing is detached and no property map is replaced, so users' labels, properties and relationships stay.
What has any of those is not deleted, but emptied into a stub.
"""

import neo4j

from dxgraph.kb.neo4j.batches import Write
from dxgraph.kb.neo4j.difference import ONE_PLAN
from dxgraph.kb.neo4j.mirror import Kind

_STUB_KEYS = ["id", "dx_label", "dx_workspace"]
_IS_UNUSED_STUB = (
    "labels(x) = ['Retracted'] AND all(key IN keys(x) WHERE key IN $stub_keys) AND NOT EXISTS { (x)--() }"
)


def apply(transaction: neo4j.ManagedTransaction, write: Write, workspace: str) -> int:
    """Returns how many stubs it left."""
    kind = write.kind
    if write.action == "remove":
        statement = _remove_relationship(kind) if kind.ends else _remove_node(kind)
        columns = kind.identity
    else:
        statement = {"create": _create, "update": _update, "revive": _revive}[write.action](kind)
        columns = [*kind.schema.names, "dx_hash"]
    rows = list(zip(*write.rows.select(columns).to_pydict().values(), strict=True))
    # Lists are far quicker to send than maps, and the names are given to their items on arrival.
    names = ", ".join(f"`{name}`: values[{place}]" for place, name in enumerate(columns))
    result = transaction.run(
        f"{ONE_PLAN} UNWIND $rows AS values WITH {{{names}}} AS row {statement}",
        rows=rows,
        workspace=workspace,
        stub_keys=_STUB_KEYS,
    )
    return sum(result.value())


def _values(kind: Kind) -> str:
    values = (f"`{name}`: row.`{name}`" for name in kind.properties if name != "dx_workspace")
    return f"{{{', '.join(values)}, dx_workspace: $workspace}}"


def _find(kind: Kind) -> str:
    if not kind.ends:
        return (
            f"MATCH (x:{kind.name} {{id: row.id}}) USING INDEX x:{kind.name}(id) WHERE x.dx_hash IS NOT NULL"
        )
    same = "".join(f" AND x.`{name}` = row.`{name}`" for name in kind.identity[2:])
    return f"{_find_ends(kind)} MATCH (a)-[x:{kind.name}]->(b) WHERE x.dx_hash IS NOT NULL{same}"


def _find_ends(kind: Kind) -> str:
    assert kind.ends
    # The hints keep the planner from starting anywhere but at the two ids, whatever its statistics say.
    return (
        f"MATCH (a:{kind.ends[0]} {{id: row.from}}) USING INDEX a:{kind.ends[0]}(id) "
        f"MATCH (b:{kind.ends[1]} {{id: row.to}}) USING INDEX b:{kind.ends[1]}(id) WITH row, a, b"
    )


def _create(kind: Kind) -> str:
    if kind.ends:
        return f"{_find_ends(kind)} CREATE (a)-[:{kind.name} {_values(kind)}]->(b)"
    return f"CREATE (:{kind.name} {_values(kind)})"


def _update(kind: Kind) -> str:
    return f"{_find(kind)} SET x += {_values(kind)}"


def _revive(kind: Kind) -> str:
    return (
        f"MATCH (x:Retracted {{id: row.id, dx_label: '{kind.name}'}}) USING INDEX x:Retracted(id) "
        f"REMOVE x:Retracted, x.dx_label SET x:{kind.name}, x += {_values(kind)}"
    )


def _emptying(kind: Kind) -> str:
    return ", ".join(f"x.`{name}`" for name in kind.properties if name not in _STUB_KEYS)


def _remove_node(kind: Kind) -> str:
    return (
        f"{_find(kind)} REMOVE x:{kind.name}, {_emptying(kind)} "
        f"SET x:Retracted, x.dx_label = '{kind.name}', x.dx_workspace = $workspace "
        f"WITH x, {_IS_UNUSED_STUB} AS is_unused "
        "FOREACH (_ IN CASE WHEN is_unused THEN [1] ELSE [] END | DELETE x) "
        "RETURN sum(CASE WHEN is_unused THEN 0 ELSE 1 END)"
    )


def _remove_relationship(kind: Kind) -> str:
    return (
        f"{_find(kind)} REMOVE {_emptying(kind)}, x.dx_workspace WITH a, b, x, properties(x) AS users "
        "FOREACH (_ IN CASE WHEN size(keys(users)) > 0 THEN [1] ELSE [] END | "
        f"CREATE (a)-[stub:RETRACTED]->(b) SET stub = users, stub.dx_type = '{kind.name}', "
        "stub.dx_workspace = $workspace) "
        "DELETE x RETURN sum(sign(size(keys(users))))"
    )


def unused_stubs(transaction: neo4j.ManagedTransaction, *, delete: bool) -> int:
    """Counts, or deletes, the stubs that users no longer have anything on."""
    found = f"MATCH (x:Retracted) WHERE x.dx_label IS NOT NULL AND {_IS_UNUSED_STUB}"
    result = transaction.run(f"{found} {'DELETE x' if delete else ''} RETURN count(*)", stub_keys=_STUB_KEYS)
    return sum(result.value())
