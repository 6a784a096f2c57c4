// For rank.cypher: the points that one finding, or a narrower form of it, gives each disease.
MATCH (g:Finding {id: $given})<-[:IS_A*0..30]-(f:Finding)-[e:CAUSED_BY|CAN_CAUSE|IS_A_RISK_FACTOR_OF]->(d:Disease)
WHERE ($is_present OR e.dx_relation = 'symptom') AND e.confidence >= $min_confidence
RETURN d.id AS disease_id, d.name AS disease, max(e.status <> 'validated') AS unconfirmed,
       max(floor(1e6 * CASE WHEN $is_present AND f.id <> g.id THEN 0.5 ELSE 1.0 END
                 / sqrt(CASE WHEN f.dx_units > g.dx_units THEN f.dx_units ELSE g.dx_units END)
                 * e.confidence)) AS points
