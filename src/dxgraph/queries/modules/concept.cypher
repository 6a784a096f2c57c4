// The finding and the disease that have an id, if any.
// :param {id: 'HP:0001945', unconfirmed: false}
MATCH (c:Finding {id: $id}) WHERE $unconfirmed OR c.dx_validated > 0 OR c.dx_imported > 0 RETURN 'finding' AS kind
UNION ALL
MATCH (c:Disease {id: $id}) WHERE $unconfirmed OR c.dx_validated > 0 OR c.dx_imported > 0 RETURN 'disease' AS kind
