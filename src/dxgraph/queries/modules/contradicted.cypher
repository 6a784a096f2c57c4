// Units that a passage contradicts, with one row for each such quote.
// :param {limit: 100, unconfirmed: false, min_confidence: 0.0}
MATCH (f:Finding)<-[:ABOUT]-(u:Unit)-[:SUPPORTS]->(d:Disease), (u)-[c:CITES]->(p:Passage)
WHERE u.dx_contradicted = true AND c.role = 'contradicts' AND ($unconfirmed OR u.status = 'validated')
  AND u.confidence >= $min_confidence
RETURN f.name AS finding, u.relation AS relation, d.name AS disease, u.status AS status, p.source AS source,
       p.ref AS ref, c.quote AS quote, u.id AS unit
ORDER BY disease, finding, unit, source, ref, quote LIMIT $limit
