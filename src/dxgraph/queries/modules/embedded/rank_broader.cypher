// For rank.cypher: the points that a broader form of one present finding gives each disease.
MATCH (g:Finding {id: $given})-[:IS_A*1..30]->(f:Finding)-[e:CAUSED_BY|CAN_CAUSE|IS_A_RISK_FACTOR_OF]->(d:Disease)
WHERE e.confidence >= $min_confidence
RETURN d.id AS disease_id, d.name AS disease, max(e.status <> 'validated') AS unconfirmed,
       max(floor(1e6 * 0.5 / sqrt(CASE WHEN f.dx_units > g.dx_units THEN f.dx_units ELSE g.dx_units END)
                 * e.confidence)) AS points
