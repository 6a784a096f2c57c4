// The units that cite a source, those with the least other support first. `others` counts the explaining and
// confirming quotes from other sources. With fewer than two, a unit would not be validated as it stands.
// :param {sources: ['Atlas'], limit: 100, unconfirmed: false, min_confidence: 0.0}
MATCH (p:Passage)<-[:CITES]-(u:Unit)
WHERE p.source IN $sources AND ($unconfirmed OR u.status = 'validated') AND u.confidence >= $min_confidence
WITH DISTINCT u
MATCH (f:Finding)<-[:ABOUT]-(u)-[:SUPPORTS]->(d:Disease), (u)-[c:CITES]->(q:Passage)
RETURN f.name AS finding, u.relation AS relation, d.name AS disease, u.status AS status,
       count(CASE WHEN q.source IN $sources THEN 1 END) AS quotes,
       count(CASE WHEN NOT q.source IN $sources AND c.role <> 'contradicts' THEN 1 END) AS others, u.id AS unit
ORDER BY others, disease, finding, unit LIMIT $limit
