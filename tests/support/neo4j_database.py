"""A test's own view of a Neo4j server, which shares no code with dxgraph's."""

from collections import Counter

import dxgraph


def _frozen(properties, hidden):
    pairs = ((key, value) for key, value in properties.items() if not key.startswith(hidden))
    return frozenset((key, tuple(value) if isinstance(value, list) else value) for key, value in pairs)


class Database:
    def __init__(self, server):
        self.server, self.uri, self.auth = server, server.uri, ("neo4j", server.password)
        self.env = {"NEO4J_PASSWORD": server.password}
        self._driver = server.driver()

    def run(self, query, **parameters):
        return [tuple(record) for record in self._driver.execute_query(query, parameters).records]

    def empty(self):
        self.run("MATCH (n) DETACH DELETE n")

    def sync(self, kb, **options):
        with dxgraph.KnowledgeBase(kb) as opened:
            return opened.sync(self.uri, auth=self.auth, **options)

    def connect(self, **options):
        return dxgraph.connect(self.uri, auth=self.auth, **options)

    def dump(self, hidden=()):
        """Every node and relationship, without the properties whose names start with `hidden`."""
        nodes = self.run("MATCH (n) RETURN labels(n), properties(n)")
        edges = self.run("MATCH (a)-[r]->(b) RETURN a.id, type(r), b.id, properties(r)")
        return Counter((*sorted(labels), _frozen(values, hidden)) for labels, values in nodes) + Counter(
            (*ends, _frozen(values, hidden)) for *ends, values in edges
        )

    def holds(self, kb, unconfirmed=False):
        """Whether it has exactly the nodes and relationships of the workspace's embedded graph."""
        with dxgraph.KnowledgeBase(kb) as opened:
            nodes = opened.cypher("MATCH (n) RETURN label(n) AS label, n", unconfirmed=unconfirmed)
            edges = opened.cypher(
                "MATCH (a)-[r]->(b) RETURN a.id, label(r) AS type, b.id, r", unconfirmed=unconfirmed
            )
        rows = (tuple(row.values()) for row in nodes + edges)
        expected = Counter(
            (*names, _frozen({key: one for key, one in values.items() if one != []}, "dx_"))
            for *names, values in rows
        )
        return Counter({key: n for key, n in self.dump("dx_").items() if key[0] != "DxGraph"}) == expected

    def close(self):
        self._driver.close()
