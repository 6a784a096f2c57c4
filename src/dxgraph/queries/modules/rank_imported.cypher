// As rank.cypher, by the symptoms that tables give. Each has a confidence of 1, and a finding weighs by the
// number of diseases that tables give it to.
// :param {present: ['HP:0001945', 'HP:0012735'], absent: ['HP:0002829'], limit: 10}
UNWIND $present + $absent AS given
MATCH (g:Finding {id: given})<-[:IS_A*0..30]-(narrower:Finding)
WITH DISTINCT given, g, narrower
WITH given, given IN $present AS is_present, g.dx_lineage AS lineage, collect(narrower.id) AS forms,
     g.dx_imported AS given_links
UNWIND CASE WHEN is_present THEN forms + tail(lineage) ELSE forms END AS form
MATCH (f:Finding {id: form})-[e:CAUSED_BY]->(d)
WHERE e.tables IS NOT NULL
WITH d, given, is_present,
     max(floor(1e6 * CASE WHEN is_present AND form <> given THEN 0.5 ELSE 1.0 END
               / sqrt(CASE WHEN f.dx_imported > given_links THEN f.dx_imported ELSE given_links END))) AS points
WITH d, sum(CASE WHEN is_present THEN points ELSE -points END) / 1e6 AS score, collect(given) AS matched,
     max(is_present) AS is_supported
WHERE is_supported
WITH d, score, matched ORDER BY score DESC, d.id LIMIT $limit
RETURN d.name AS disease, score, [id IN $present WHERE id IN matched] AS present,
       [id IN $absent WHERE id IN matched] AS absent, false AS unconfirmed, d.id AS disease_id
