// The findings of a disease and of all that are kinds of it, best supported first.
// :param {disease: 'DOID:552', limit: 100, unconfirmed: false, min_confidence: 0.0}
MATCH (:Disease {id: $disease})<-[:IS_A*0..30]-(d:Disease)<-[:SUPPORTS]-(u:Unit)-[:ABOUT]->(f:Finding)
WHERE ($unconfirmed OR u.status = 'validated') AND u.confidence >= $min_confidence
RETURN DISTINCT f.name AS finding, u.relation AS relation, d.name AS disease, u.status AS status,
       u.grade AS grade, u.confidence AS confidence, u.records AS records, f.id AS finding_id,
       d.id AS disease_id, u.id AS unit, u.explanation AS explanation
ORDER BY confidence DESC, finding, unit LIMIT $limit
