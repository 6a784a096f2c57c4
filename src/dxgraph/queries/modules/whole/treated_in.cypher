// Every department of every disease, with its origins as JSON.
// :param {unconfirmed: false}
MATCH (d:Disease)-[t:TREATED_IN]->(p:Department)
WHERE t.origins IS NOT NULL AND ($unconfirmed OR d.dx_validated > 0 OR d.dx_imported > 0)
RETURN d.id AS disease, p.id AS department, t.place AS place, t.origins AS origins
