// Concepts by name, synonym, id or misspelling. $words is in Lucene's syntax, in lower case.
// dxgraph then orders this shortlist by how close each concept's best name is to the text.
// :param {words: '+pnemonia~2', kinds: ['finding', 'disease'], shortlist: 200, unconfirmed: false}
CALL db.index.fulltext.queryNodes('dx_concept_words', $words) YIELD node
WITH node, CASE WHEN node:Disease THEN 'disease' ELSE 'finding' END AS kind
WHERE kind IN $kinds AND ($unconfirmed OR node.dx_validated > 0)
WITH node, kind ORDER BY size(node.name), node.id, kind LIMIT $shortlist
RETURN node.id AS id, node.name AS name, kind, coalesce(node.synonyms, []) AS synonyms,
       coalesce(node.aliases, []) AS aliases, CASE WHEN $unconfirmed THEN node.dx_units ELSE node.dx_validated END AS units
