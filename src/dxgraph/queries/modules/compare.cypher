// What tells two diseases apart: the findings of each that the other has in no form, the same or narrower.
// A missing unit is no evidence that a disease lacks a finding.
// An imported link has a confidence only if an unconfirmed unit has it too.
// :param {first: 'DOID:552', second: 'DOID:13189', limit: 100, unconfirmed: false, min_confidence: 0.0}
MATCH (d:Disease)<-[e:CAUSED_BY|CAN_CAUSE|IS_A_RISK_FACTOR_OF]-(f:Finding)
WHERE d.id IN [$first, $second]
  AND (e.status = 'validated' OR ($unconfirmed AND e.status IN ['unconfirmed', 'imported']))
  AND e.confidence >= $min_confidence
UNWIND f.dx_lineage AS shown
WITH shown, min(d.id) AS one, max(d.id) AS other,
     collect({finding: f.name, relation: e.dx_relation, disease: d.name,
              status: CASE e.status WHEN 'validated' THEN 'validated' ELSE 'unconfirmed' END,
              confidence: e.confidence, finding_id: f.id, disease_id: d.id}) AS links
WHERE one = other
UNWIND links AS link
WITH shown, link WHERE link.finding_id = shown
RETURN link.finding AS finding, link.relation AS relation, link.disease AS disease, link.status AS status,
       link.confidence AS confidence, link.finding_id AS finding_id, link.disease_id AS disease_id
ORDER BY confidence DESC, finding, finding_id, relation LIMIT $limit
