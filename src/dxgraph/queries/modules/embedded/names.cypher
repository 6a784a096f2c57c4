// For search.cypher: what to put in a full-text index, which LadybugDB has only as a download.
MATCH (c:Finding|Disease)
RETURN c.id AS id, c.name AS name, toLower(label(c)) AS kind, c.synonyms AS synonyms, c.aliases AS aliases,
       c.dx_units AS units, c.dx_imported AS imported, c.dx_units > 0 AS has_units, c.dx_words AS words
