// Concepts by name, synonym, id or misspelling. $words is in Lucene's syntax, in lower case.
// dxgraph then orders this shortlist by how close each concept's best name is to the text, and leaves out
// those with no link. Units' concepts come first, so that a table's cannot crowd them out.
// :param {words: '+pnemonia~2', kinds: ['finding', 'disease'], shortlist: 200, unconfirmed: false, min_confidence: 0.0}
CALL db.index.fulltext.queryNodes('dx_concept_words', $words) YIELD node
WITH node, CASE WHEN node:Disease THEN 'disease' ELSE 'finding' END AS kind
WITH node, kind, CASE WHEN $unconfirmed THEN node.dx_units ELSE node.dx_validated END AS held
WHERE kind IN $kinds AND (held > 0 OR node.dx_imported > 0)
WITH node, kind, held ORDER BY held = 0, size(node.name), node.id, kind LIMIT $shortlist
RETURN node.id AS id, node.name AS name, kind, coalesce(node.synonyms, []) AS synonyms,
       coalesce(node.aliases, []) AS aliases, coalesce(node.dx_imported, 0) AS imported, held > 0 AS has_units,
       CASE WHEN $min_confidence > 0 THEN COUNT {
              (node)<-[:ABOUT|SUPPORTS]-(u)
              WHERE ($unconfirmed OR u.status = 'validated') AND u.confidence >= $min_confidence
            }
            ELSE held END AS units
