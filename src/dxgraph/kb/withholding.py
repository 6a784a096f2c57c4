"""Takes the text of some sources out of a graph, for licences that forbid passing it on."""

from collections.abc import Collection
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.kb.content import Content, in_order, of_units, with_column
from dxgraph.kb.links import origins_of, with_origins
from dxgraph.schema.ids import text_hash
from dxgraph.schema.tables import EVIDENCE, WITHHELD


def without_text_of(content: Content, sources: Collection[str]) -> Content:
    """Passages, headings, quotes and the explanations drawn from them become empty. Citations stay.

    An explanation goes even if a model worded it, as a model may copy what it was shown.
    """
    if not sources:
        return content
    folded = {source.casefold() for source in sources}
    content = _without_tables_of(content, folded)
    cited = pc.unique(content.passages["source"]).to_pylist()
    names = pa.array([name for name in cited if name.casefold() in folded], pa.string())
    passages, quotes = content.passages, content.evidence()
    is_withheld, is_quoted = pc.is_in(passages["source"], names), pc.is_in(quotes["source"], names)
    hashes = {tuple(row.values()) for row in content.withheld.to_pylist()}
    for key, text in zip(
        *passages.filter(is_withheld).select(["key", "text"]).to_pydict().values(), strict=True
    ):
        hashes.add((key, 0, len(text), text_hash(text)))
    for row in quotes.filter(is_quoted).select(["passage", "start", "end", "quote"]).to_pylist():
        hashes.add((row["passage"], row["start"], row["end"], text_hash(row["quote"])))
    # Text that was withheld before an import is empty already, and has its hash.
    rows = [dict(zip(WITHHELD.names, row, strict=True)) for row in hashes if row[-1] != text_hash("")]

    explained = quotes.filter(pc.and_(is_quoted, pc.equal(quotes["role"], "explains")))["unit"]
    units = _emptied(content.units, "explanation", pc.is_in(content.units["id"], explained.combine_chunks()))
    kept = _emptied(quotes, "quote", is_quoted).select(EVIDENCE.names).to_struct_array().combine_chunks()
    offsets = content.units["evidence"].combine_chunks().offsets
    return replace(
        content,
        units=with_column(
            units, "evidence", pa.ListArray.from_arrays(pc.subtract(offsets, offsets[0]), kept)
        ),
        withheld_sources=tuple(sorted(sources)),
        passages=_emptied(_emptied(passages, "text", is_withheld), "section", is_withheld),
        withheld=in_order(pa.Table.from_pylist(rows, WITHHELD), "passage", "start", "end"),
    )


def _without_tables_of(content: Content, folded: set[str]) -> Content:
    """A table is nothing but its links, so they go, unless something else says the same.

    The quote behind a department becomes empty, as that behind a unit does.
    """

    def is_named(names: pa.ChunkedArray) -> pa.ChunkedArray:
        spellings = [name for name in pc.unique(names).to_pylist() if name.casefold() in folded]
        return pc.is_in(names, pa.array(spellings, pa.string()))

    def kept(links: pa.Table) -> pa.Table:
        origins = origins_of(links)
        is_withheld = pc.or_(is_named(origins["source"]), is_named(origins["file"]))
        is_lost = pc.and_(is_withheld, pc.equal(origins["basis"], "table"))
        return with_origins(links, _emptied(origins, "quote", is_withheld).filter(pc.invert(is_lost)))

    has_origins = pc.list_value_length(pc.field("origins")) > 0
    less = replace(
        content,
        table_links=kept(content.table_links).filter(has_origins),
        treated_in=kept(content.treated_in).filter(has_origins),
        departments=kept(content.departments),
    )
    return of_units(less, content.units)


def _emptied(table: pa.Table, column: str, where: pa.Array) -> pa.Table:
    return with_column(table, column, pc.if_else(where, "", table[column]))
