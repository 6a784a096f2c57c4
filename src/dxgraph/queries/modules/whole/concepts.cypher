// Every finding and disease, with its other names and its ancestors, which start with itself.
MATCH (c:Finding)
RETURN 'Finding' AS label, c.id AS id, c.name AS name, c.synonyms AS synonyms, c.aliases AS aliases,
       c.dx_lineage AS ancestors
UNION ALL
MATCH (c:Disease)
RETURN 'Disease' AS label, c.id AS id, c.name AS name, c.synonyms AS synonyms, c.aliases AS aliases,
       c.dx_lineage AS ancestors
