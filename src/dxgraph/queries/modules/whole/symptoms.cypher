// Every symptom of every disease. A link that only tables have has no confidence, so any minimum leaves it out.
// :param {unconfirmed: false, min_confidence: 0.0}
MATCH (f:Finding)-[e:CAUSED_BY]->(d:Disease)
WITH f.id AS finding, d.id AS disease, e.status AS status, e.tables AS tables,
     CASE WHEN (e.status = 'validated' OR ($unconfirmed AND e.status IN ['unconfirmed', 'imported']))
               AND e.confidence >= $min_confidence THEN e.confidence END AS confidence
WHERE confidence IS NOT NULL OR (status = 'imported' AND $min_confidence = 0.0)
RETURN finding, disease, status, confidence, tables
