// Diseases for present and absent findings. A match is worth its confidence divided by the square root of
// the finding's number of units, and half of that if the disease has only a broader or narrower form of a
// present finding. An absent finding counts against diseases that have it, or a form of it, as a symptom.
// Points are whole millionths, so that their sum does not depend on the order of adding.
// An imported link has a confidence only if an unconfirmed unit has it too.
// :param {present: ['HP:0001945', 'HP:0012735'], absent: ['HP:0002829'], limit: 10, unconfirmed: false, min_confidence: 0.0}
UNWIND $present + $absent AS given
MATCH (g:Finding {id: given})<-[:IS_A*0..30]-(narrower:Finding)
WITH DISTINCT given, g, narrower
WITH given, given IN $present AS is_present, g.dx_lineage AS lineage, collect(narrower.id) AS forms,
     CASE WHEN $unconfirmed THEN g.dx_units ELSE g.dx_validated END AS given_units
UNWIND CASE WHEN is_present THEN forms + tail(lineage) ELSE forms END AS form
MATCH (f:Finding {id: form})
WITH given, is_present, f, CASE WHEN is_present AND form <> given THEN 0.5 ELSE 1.0 END AS share,
     given_units, CASE WHEN $unconfirmed THEN f.dx_units ELSE f.dx_validated END AS form_units
WITH given, is_present, f,
     1e6 * share / sqrt(CASE WHEN form_units > given_units THEN form_units ELSE given_units END) AS weight
MATCH (f)-[e:CAUSED_BY|CAN_CAUSE|IS_A_RISK_FACTOR_OF]->(d)
WHERE (is_present OR e:CAUSED_BY)
  AND (e.status = 'validated' OR ($unconfirmed AND e.status IN ['unconfirmed', 'imported']))
  AND e.confidence >= $min_confidence
WITH d, given, is_present, max(floor(weight * e.confidence)) AS points, min(e.status) AS status
WITH d, sum(CASE WHEN is_present THEN points ELSE -points END) / 1e6 AS score, collect(given) AS matched,
     max(is_present) AS is_supported, min(status) AS status
WHERE is_supported
WITH d, score, matched, status ORDER BY score DESC, d.id LIMIT $limit
RETURN d.name AS disease, score, [id IN $present WHERE id IN matched] AS present,
       [id IN $absent WHERE id IN matched] AS absent, status <> 'validated' AS unconfirmed, d.id AS disease_id
