// For neighbourhood.cypher: one disease's rivals, by its links down to the last that it brings.
MATCH (:Disease {id: $anchor})<-[e:CAUSED_BY|CAN_CAUSE|IS_A_RISK_FACTOR_OF]-(f:Finding)
      -[r:CAUSED_BY|CAN_CAUSE|IS_A_RISK_FACTOR_OF]->(d:Disease)
WHERE f.dx_units <= $max_units AND r.confidence >= $min_confidence
  AND (e.confidence > $last_confidence OR (e.confidence = $last_confidence AND f.id <= $last_finding))
WITH d.id AS id, d.dx_units AS units, count(DISTINCT f.id) AS shared
WHERE NOT id IN $diseases
RETURN id, shared / sqrt(units) AS likeness
ORDER BY likeness DESC, id LIMIT $rivals
