// Every cited passage.
MATCH (p:Passage)
RETURN p.id AS id, p.source AS source, p.title AS title, p.ref AS ref, p.url AS url, p.section AS section, p.text AS text
