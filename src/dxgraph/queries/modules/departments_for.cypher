// The departments of the diseases that have one finding, or a narrower form of it, as a symptom.
// dxgraph runs this for each finding, and then weighs the diseases and adds them up by department.
// :param {finding: 'HP:0001945', unconfirmed: false, min_confidence: 0.0}
MATCH (:Finding {id: $finding})<-[:IS_A*0..30]-(:Finding)-[e:CAUSED_BY]->(d:Disease)-[t:TREATED_IN]->(p:Department)
WITH d.id AS disease_id, d.name AS disease, p.id AS department_id, p.name AS department, e.status AS status,
     e.confidence AS confidence, t.place AS place
WHERE place IS NOT NULL
  AND ((status = 'imported' AND $min_confidence = 0.0)
       OR ((status = 'validated' OR ($unconfirmed AND status IN ['unconfirmed', 'imported']))
           AND confidence >= $min_confidence))
RETURN DISTINCT department, disease, status, department_id, disease_id
