// For findings.cypher: the symptoms that tables give a disease, whether or not a unit has them too.
// :param {disease: 'DOID:552'}
MATCH (d:Disease {id: $disease})<-[e:CAUSED_BY]-(f:Finding)
WHERE e.tables IS NOT NULL
RETURN f.name AS finding, d.name AS disease, f.id AS finding_id, d.id AS disease_id, e.tables AS tables
