"""The stages that read text: passages into statements, and records into proposals."""

import itertools
import operator
import re
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.records import RecordMention, RecordReader
from dxgraph.language.records.demographics import demographics
from dxgraph.language.reference.statements import ArticleReader, Passage, Statement
from dxgraph.schema.ids import bucket_of, digest
from dxgraph.schema.tables import PROPOSALS, SEARCH_TEXTS, STATEMENTS
from dxgraph.workers.copies import sketch
from dxgraph.workers.ner import record_reader
from dxgraph.workers.resources import Resources


def in_reading_order(passages: pa.Table) -> list[dict[str, Any]]:
    return sorted(passages.to_pylist(), key=lambda row: (row["article"], _natural(row["id"]), row["key"]))


def read_passages(resources: Resources, passages: pa.Table) -> tuple[pa.Table, pa.Table]:
    """The statements of whole articles, and each passage's words for the search index."""
    reader = ArticleReader(resources.lexicon)
    rows = in_reading_order(passages)
    statements: list[dict[str, Any]] = []
    texts = []
    for _, group in itertools.groupby(rows, operator.itemgetter("article")):
        article = list(group)
        readings = reader.read(
            [Passage(row["title"], row["section"], row["synonyms"], row["text"]) for row in article]
        )
        for row, (tokens, found) in zip(article, readings, strict=True):
            words = [stem for word in tokens.words if word.content for stem in word.stems]
            diseases = sorted({statement.disease.id for statement in found})
            texts.append({"passage": row["key"], "diseases": " ".join(diseases), "words": " ".join(words)})
            fingerprint = sketch(words) if found else b""
            statements += (_statement_row(statement, row, fingerprint) for statement in found)
    return pa.Table.from_pylist(statements, STATEMENTS), pa.Table.from_pylist(texts, SEARCH_TEXTS)


def _natural(id: str) -> str:
    """Sorts "a:2" before "a:10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), id)


def _statement_row(statement: Statement, passage: dict[str, Any], fingerprint: bytes) -> dict[str, Any]:
    finding = statement.finding
    return {
        "bucket": bucket_of(statement.disease.id),
        "disease": statement.disease.id,
        "finding": finding.id if finding else "",
        "name": finding.name if finding else "",
        "finding_kind": finding.kind if finding else "",
        "vague": bool(finding and finding.vague),
        "inner": finding.parents[0] if finding and finding.open and finding.parents else "",
        "relation": statement.relation,
        "kind": statement.kind,
        "strength": statement.strength,
        "denied": statement.denied,
        "words": statement.words,
        "wording": statement.wording,
        "insight": statement.insight,
        "on_topic": statement.on_topic,
        "article": passage["article"],
        "located": passage["located"],
        "sketch": fingerprint,
        "passage": passage["key"],
        "ref": passage["id"],
        "source": passage["source"],
        "title": passage["title"],
        "start": statement.start,
        "end": statement.end,
        "quote": passage["text"][statement.start : statement.end],
    }


def read_records(resources: Resources, records: pa.Table) -> tuple[pa.Table]:
    lexicon = resources.lexicon
    reader = record_reader(lexicon, resources.settings)
    rows: list[dict[str, Any]] = []
    for record in records.to_pylist():
        rows += proposals_of(lexicon, reader, record, reader.mentions(record["text"]))
    return (pa.Table.from_pylist(rows, PROPOSALS),)


def proposals_of(
    lexicon: Lexicon, reader: RecordReader, record: Mapping[str, Any], mentions: list[RecordMention]
) -> Iterator[dict[str, Any]]:
    traits = demographics(lexicon, record["text"])
    owner = {"record": record["key"], "patient": patient_of(record)}
    for disease in reader.diagnoses(mentions, record["diagnoses"]):
        findings = dict(_sorted_findings(lexicon, mentions, traits, disease.id))
        yield {"bucket": bucket_of(disease.id), "disease": disease.id, **owner, **findings}


def patient_of(record: Mapping[str, Any]) -> str:
    is_known = record["patient"]
    return digest("patient", record["source"].casefold(), record["patient"]) if is_known else record["key"]


def _sorted_findings(
    lexicon: Lexicon, mentions: list[RecordMention], traits: list[Concept], disease: str
) -> Iterator[tuple[str, list[str]]]:
    """A record's findings, by whether they are consistent with being part of this diagnosis."""
    others = [mention for mention in mentions if mention.concept.id != disease]
    own = [mention for mention in others if mention.is_patients_own]
    # One sentence that blames a drug outweighs others that only name the finding.
    elsewhere = {m.concept.id for m in own if m.context.other_cause and disease not in m.context.causes}
    shown = {mention.concept.id: mention.concept for mention in own if mention.concept.id not in elsewhere}
    shown |= {trait.id: trait for trait in traits}
    yield "shown", list(shown)
    yield "names", [concept.name for concept in shown.values()]
    yield "broader", sorted({broader for concept in shown.values() for broader in lexicon.broader(concept)})
    yield "vague", [id for id, concept in shown.items() if concept.vague]
    yield "other_cause", sorted(elsewhere)
    yield "not_present", sorted({mention.concept.id for mention in others} - {m.concept.id for m in own})


def read_new_records(
    resources: Resources, records: pa.Table, earlier: pa.Table, earlier_proposals: pa.Table
) -> tuple[pa.Table]:
    """What `read_records` gives, but taken from `earlier_proposals` for the rows that have not changed."""
    known = {row["key"]: row for row in earlier.to_pylist()}
    is_known = pa.array([known.get(row["key"]) == row for row in records.to_pylist()], pa.bool_())
    still_there = pc.is_in(earlier_proposals["record"], records["key"].filter(is_known).combine_chunks())
    # Even with no new row, or a reader that cannot load would look like a fault of each new one.
    parts = [
        earlier_proposals.filter(still_there),
        *read_records(resources, records.filter(pc.invert(is_known))),
    ]
    return (pa.concat_tables(parts).sort_by("record"),)
