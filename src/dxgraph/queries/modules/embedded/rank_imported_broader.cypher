// For rank_imported.cypher: the points that a broader form of one present finding gives each disease.
MATCH (g:Finding {id: $given})-[:IS_A*1..30]->(f:Finding)-[e:CAUSED_BY]->(d:Disease)
WHERE e.origin <> 'unit'
RETURN d.id AS disease_id, d.name AS disease, false AS unconfirmed,
       max(floor(1e6 * 0.5
                 / sqrt(CASE WHEN f.dx_imported > g.dx_imported THEN f.dx_imported ELSE g.dx_imported END))) AS points
