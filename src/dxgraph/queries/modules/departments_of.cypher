// The departments that see a disease, best first. dxgraph then gives each of the `origins` a row.
// :param {disease: 'DOID:552'}
MATCH (:Disease {id: $disease})-[t:TREATED_IN]->(p:Department)
WHERE t.origins IS NOT NULL
RETURN p.name AS department, t.origins AS origins, p.id AS department_id, t.place AS place
ORDER BY place
