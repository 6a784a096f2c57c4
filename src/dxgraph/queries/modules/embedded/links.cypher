// For neighbourhood.cypher: one disease's links.
MATCH (d:Disease {id: $disease})<-[e:CAUSED_BY|CAN_CAUSE|IS_A_RISK_FACTOR_OF]-(f:Finding)
RETURN f.name AS finding, e.dx_relation AS relation, d.name AS disease, e.status AS status,
       e.confidence AS confidence, f.id AS finding_id, d.id AS disease_id
