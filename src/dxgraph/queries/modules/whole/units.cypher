// Every unit, with its two ends.
// :param {unconfirmed: false, min_confidence: 0.0}
MATCH (f:Finding)<-[:ABOUT]-(u:Unit)-[:SUPPORTS]->(d:Disease)
WHERE ($unconfirmed OR u.status = 'validated') AND u.confidence >= $min_confidence
RETURN u.id AS id, f.id AS finding, d.id AS disease, u.relation AS relation, u.status AS status, u.grade AS grade,
       u.confidence AS confidence, u.records AS records, u.explanation AS explanation
