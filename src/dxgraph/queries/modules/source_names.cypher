// The sources that passages come from.
// :param {}
MATCH (p:Passage) WHERE p.source IS NOT NULL
RETURN DISTINCT p.source AS source ORDER BY source
