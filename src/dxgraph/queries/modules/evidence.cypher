// The quotes behind a unit: the one that explains it, those that confirm it, and those that contradict it.
// :param {unit: 'unit:9208aed64e738d31042a', unconfirmed: false, min_confidence: 0.0}
MATCH (u:Unit {id: $unit})-[c:CITES]->(p:Passage)
WHERE ($unconfirmed OR u.status = 'validated') AND u.confidence >= $min_confidence
RETURN c.role AS role, p.source AS source, p.title AS title, p.ref AS ref, c.start AS start, c.`end` AS `end`,
       c.quote AS quote, p.url AS url, u.status AS status
ORDER BY role <> 'explains', role, source, ref, start, `end`
