// For compare.cypher and neighbourhood.cypher: one disease's best supported links.
MATCH (d:Disease {id: $disease})<-[e:CAUSED_BY|CAN_CAUSE|IS_A_RISK_FACTOR_OF]-(f:Finding)
WHERE e.confidence >= $min_confidence
RETURN f.name AS finding, e.dx_relation AS relation, d.name AS disease,
       CASE e.status WHEN 'validated' THEN 'validated' ELSE 'unconfirmed' END AS status,
       e.confidence AS confidence, f.id AS finding_id, d.id AS disease_id, f.dx_lineage AS lineage
ORDER BY confidence DESC, finding_id, relation LIMIT $links
