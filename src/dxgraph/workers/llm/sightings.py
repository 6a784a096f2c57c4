"""The stages in which a model reads records."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import pyarrow as pa

from dxgraph.language.lexicon import Concept, Lexicon
from dxgraph.language.records.diagnoses import closest_disease
from dxgraph.schema.ids import bucket_of
from dxgraph.schema.tables import PROPOSALS
from dxgraph.workers.extract import patient_of, proposals_of
from dxgraph.workers.llm.asking import Asker, UnansweredError
from dxgraph.workers.llm.extractor import Extraction, ModelExtractor, Record
from dxgraph.workers.resources import Resources

_FINDING = pa.struct([("id", pa.string()), ("name", pa.string()), ("inner", pa.string())])

# SEKAD's proposals: one row for each diagnosis and piece of a record. `text` is the piece, masked.
SIGHTINGS = pa.schema(
    [
        ("bucket", pa.int16()),
        *((name, pa.string()) for name in ("disease", "record", "patient", "text")),
        ("findings", pa.list_(_FINDING)),
    ]
)


def propose(resources: Resources, asker: Asker, records: pa.Table) -> tuple[pa.Table]:
    """For the cascade. The model finds the spans, and the rules read their context."""
    extractor = ModelExtractor(resources.lexicon, asker)
    rows: list[dict[str, Any]] = []
    for record in records.to_pylist():
        with suppress(UnansweredError):
            mentions = extractor.mentions(record["text"], extractor.extract(record))
            rows += proposals_of(resources.lexicon, extractor.reader, record, mentions)
    return (pa.Table.from_pylist(rows, PROPOSALS),)


def sight(resources: Resources, asker: Asker, records: pa.Table) -> tuple[pa.Table]:
    """For SEKAD. Context is not read here, as the validator checks each pair against its record."""
    extractor = ModelExtractor(resources.lexicon, asker)
    rows: list[dict[str, Any]] = []
    for record in records.to_pylist():
        with suppress(UnansweredError):
            rows += sightings_in(resources.lexicon, extractor, record, extractor.extract(record))
    return (pa.Table.from_pylist(rows, SIGHTINGS),)


def sightings_in(
    lexicon: Lexicon, extractor: ModelExtractor, record: Record, extractions: Sequence[Extraction]
) -> Iterator[dict[str, Any]]:
    def concepts(one: Extraction) -> list[Concept]:
        """Values that the rules read, such as a temperature, count only inside the model's spans."""
        found = (mention for span in one.spans for mention in extractor.mentions(span, [one]))
        return list({mention.concept.id: mention.concept for mention in found}.values())

    named = [
        closest_disease(lexicon, one)
        for each in extractions
        if each.task == "diagnoses"
        for one in concepts(each)
    ]
    diseases = {
        one.id for one in (*named, *extractor.reader.diagnoses([], record["diagnoses"])) if one.is_diagnosis
    }
    for extraction in (one for one in extractions if one.task == "findings"):
        findings = [
            {"id": one.id, "name": one.name, "inner": one.parents[0] if one.open and one.parents else ""}
            for one in concepts(extraction)
            if not one.vague
        ]
        for disease in sorted(diseases):
            yield {
                "bucket": bucket_of(disease),
                "disease": disease,
                "record": record["key"],
                "patient": patient_of(record),
                "text": extraction.piece,
                "findings": [one for one in findings if one["id"] != disease],
            }
