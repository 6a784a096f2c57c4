// Three hops from diseases: their findings (hop 1), the links of rival diseases to those (hop 2), and the
// rivals' other findings (hop 3). Each disease brings its $links best supported links. A disease's rivals
// share the most of those findings for their size. A finding with more than $max_units units makes no rival:
// it says little, and is slow to follow. An imported link has a confidence only if an unconfirmed unit has it too.
// :param {diseases: ['DOID:552'], rivals: 5, links: 100, max_units: 200, unconfirmed: false, min_confidence: 0.0}
UNWIND $diseases AS anchor
CALL {
  WITH anchor
  MATCH (:Disease {id: anchor})<-[e:CAUSED_BY|CAN_CAUSE|IS_A_RISK_FACTOR_OF]-(f)
  WHERE (e.status = 'validated' OR ($unconfirmed AND e.status IN ['unconfirmed', 'imported']))
    AND e.confidence >= $min_confidence
  WITH f, e ORDER BY e.confidence DESC, f.id LIMIT $links
  WITH DISTINCT f WHERE CASE WHEN $unconfirmed THEN f.dx_units ELSE f.dx_validated END <= $max_units
  MATCH (f)-[e:CAUSED_BY|CAN_CAUSE|IS_A_RISK_FACTOR_OF]->(d)
  WHERE (e.status = 'validated' OR ($unconfirmed AND e.status IN ['unconfirmed', 'imported']))
    AND e.confidence >= $min_confidence
  WITH d, count(DISTINCT f) AS shared
  WITH d ORDER BY shared / sqrt(CASE WHEN $unconfirmed THEN d.dx_units ELSE d.dx_validated END) DESC, d.id
  LIMIT $rivals + size($diseases)
  RETURN [id IN collect(d.id) WHERE NOT id IN $diseases][..$rivals] AS rivals
}
UNWIND [anchor] + rivals AS member
WITH DISTINCT member
CALL {
  WITH member
  MATCH (d:Disease {id: member})<-[e:CAUSED_BY|CAN_CAUSE|IS_A_RISK_FACTOR_OF]-(f)
  WHERE (e.status = 'validated' OR ($unconfirmed AND e.status IN ['unconfirmed', 'imported']))
    AND e.confidence >= $min_confidence
  RETURN d, e, f ORDER BY e.confidence DESC, f.id, e.dx_relation LIMIT $links
}
WITH f, max(member IN $diseases) AS is_near, collect([e, d]) AS links
UNWIND links AS link
WITH f, is_near, link[0] AS e, link[1] AS d
RETURN CASE WHEN d.id IN $diseases THEN 1 WHEN is_near THEN 2 ELSE 3 END AS hop, f.name AS finding,
       e.dx_relation AS relation, d.name AS disease,
       CASE e.status WHEN 'validated' THEN 'validated' ELSE 'unconfirmed' END AS status,
       e.confidence AS confidence, f.id AS finding_id, d.id AS disease_id
ORDER BY hop, disease_id, finding_id, relation
