"""Checks the links that are no units: their ends, their origins, and the quotes behind departments."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.kb.content import Content
from dxgraph.kb.links import BASES, among, origins_of

_KEYS = {
    "table_links": ["finding", "disease"],
    "treated_in": ["disease", "department"],
    "departments": ["id"],
}


def link_faults(content: Content) -> Iterator[str]:
    for name, key in _KEYS.items():
        table = getattr(content, name)
        if len(table.group_by(key).aggregate([])) < len(table):
            yield f"The table of {name} has a row twice"
    yield from _missing_ends(content)
    for name, bases in (("table_links", ["table"]), ("treated_in", BASES)):
        links = getattr(content, name)
        origins = origins_of(links)
        is_placed = (pc.field("file") != "") & (pc.list_value_length(pc.field("rows")) > 0)
        sound = origins.filter(pc.field("basis").isin(bases) & ((pc.field("basis") != "table") | is_placed))
        if len(sound) < len(origins) or len(pc.unique(origins["link"])) < len(links):
            yield f"The table of {name} has a link with no origin, an unknown basis, or no file and row"


def _missing_ends(content: Content) -> Iterator[str]:
    imported, treated_in, departments = content.table_links, content.treated_in, content.departments
    findings, diseases = (content.concepts.filter(pc.field("label") == one) for one in ("Finding", "Disease"))
    for kind, held, named in (
        ("finding", findings, [imported["finding"]]),
        ("disease", diseases, [imported["disease"], treated_in["disease"]]),
        ("department", departments, [treated_in["department"], pc.list_flatten(departments["parents"])]),
    ):
        ids = {id for some in named for id in pc.unique(some).to_pylist()}
        for id in sorted(ids - set(held["id"].to_pylist())):
            yield f"The {kind} {id} has a link, but is missing"


def referrals(content: Content) -> pa.Table:
    """The origins that quote the corpus, each with its `disease`."""
    origins = origins_of(content.treated_in).filter(pc.field("basis") == "corpus")
    return origins.append_column("disease", content.treated_in["disease"].take(origins["link"]))


def referral_faults(quotes: pa.Table, passage_shards: Iterable[pa.Table]) -> Iterator[str]:
    """`quotes` are from `referrals`."""
    texts = defaultdict(list)
    for shard in passage_shards if len(quotes) else ():
        for passage in among(shard, "id", quotes["ref"]).to_pylist():
            texts[passage["source"], passage["id"]].append(passage["text"])
    for row in quotes.to_pylist():
        if not any(row["quote"] in text for text in texts[row["source"], row["ref"]]):
            yield f"The quote for a department of {row['disease']} is not in {row['ref']} of {row['source']}"
