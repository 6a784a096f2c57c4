// Every finding and disease, with its other names and its ancestors.
MATCH (c:Finding)
RETURN 'Finding' AS label, c.id AS id, c.name AS name, c.synonyms AS synonyms, c.aliases AS aliases, c.dx_lineage AS lineage
UNION ALL
MATCH (c:Disease)
RETURN 'Disease' AS label, c.id AS id, c.name AS name, c.synonyms AS synonyms, c.aliases AS aliases, c.dx_lineage AS lineage
