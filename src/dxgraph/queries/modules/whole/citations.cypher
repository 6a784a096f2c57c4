// Which passages explain or confirm each unit.
// :param {unconfirmed: false, min_confidence: 0.0}
MATCH (u:Unit)-[c:CITES]->(p:Passage)
WHERE c.role <> 'contradicts' AND ($unconfirmed OR u.status = 'validated') AND u.confidence >= $min_confidence
RETURN u.id AS unit, p.id AS passage, c.role AS role
