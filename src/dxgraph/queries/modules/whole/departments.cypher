// Every department, with its other names and those that it is part of.
// :param {unconfirmed: false}
MATCH (p:Department)
WHERE p.dx_unconfirmed IS NOT NULL AND ($unconfirmed OR NOT p.dx_unconfirmed)
RETURN p.id AS id, p.name AS name, p.synonyms AS synonyms, p.dx_parents AS parents, p.origins AS origins
