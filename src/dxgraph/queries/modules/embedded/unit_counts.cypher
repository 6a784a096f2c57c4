// For search.cypher: how many of each concept's units have the confidence asked for.
MATCH (u:Unit)-[:ABOUT|SUPPORTS]->(c:Finding|Disease)
WHERE u.confidence >= $min_confidence
RETURN c.id AS id, toLower(label(c)) AS kind, count(*) AS units
