// For findings_of_subtypes.cypher: the symptoms that tables give a disease and all that are kinds of it.
// :param {disease: 'DOID:552'}
MATCH (:Disease {id: $disease})<-[:IS_A*0..30]-(d:Disease)<-[e:CAUSED_BY]-(f:Finding)
WHERE e.tables IS NOT NULL
RETURN DISTINCT f.name AS finding, d.name AS disease, f.id AS finding_id, d.id AS disease_id, e.tables AS tables
