// For rank_imported.cypher: the points that one finding, or a narrower form of it, gives each disease.
MATCH (g:Finding {id: $given})<-[:IS_A*0..30]-(f:Finding)-[e:CAUSED_BY]->(d:Disease)
WHERE e.origin <> 'unit'
RETURN d.id AS disease_id, d.name AS disease, false AS unconfirmed,
       max(floor(1e6 * CASE WHEN $is_present AND f.id <> g.id THEN 0.5 ELSE 1.0 END
                 / sqrt(CASE WHEN f.dx_imported > g.dx_imported THEN f.dx_imported ELSE g.dx_imported END))) AS points
