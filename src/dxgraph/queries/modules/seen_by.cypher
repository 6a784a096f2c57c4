// The diseases that a department sees, and with $parts those that its parts see.
// :param {department: 'DEPT:internal_medicine', parts: true, limit: 100, unconfirmed: false}
MATCH (:Department {id: $department})<-[:PART_OF*0..30]-(p:Department)<-[t:TREATED_IN]-(d:Disease)
WHERE ($parts OR p.id = $department) AND t.basis IS NOT NULL
  AND ($unconfirmed OR d.dx_validated > 0 OR d.dx_imported > 0)
RETURN DISTINCT d.name AS disease, p.name AS department, t.basis AS basis, t.tables AS tables,
       d.id AS disease_id, p.id AS department_id
ORDER BY department, department_id, disease, disease_id LIMIT $limit
