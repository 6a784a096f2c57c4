"""Scores a model by SEKAD's two measures: units for each record, and the share of explanations validated."""

from collections.abc import Sequence

import pyarrow as pa

from dxgraph.schema.reasons import Reason
from dxgraph.schema.training import Score
from dxgraph.workers.llm.asking import Asker
from dxgraph.workers.llm.extractor import Record
from dxgraph.workers.llm.library import Library
from dxgraph.workers.llm.outcomes import is_validated
from dxgraph.workers.llm.sekad import Sekad
from dxgraph.workers.llm.sightings import sight
from dxgraph.workers.resources import Resources


def score(resources: Resources, library: Library, records: Sequence[Record], asker: Asker) -> Score:
    method = Sekad(resources, library, asker)
    [sightings] = sight(resources, asker, pa.Table.from_pylist(list(records)))
    trials = method.trials(method.leads(sightings.to_pylist()))
    explained = sum(bool(trial.reply) and trial.row["reason"] != Reason.ABSTAINED for trial in trials)
    units = {row["id"] for row in method.distinct(trials) if is_validated(row)}
    return Score(
        model=resources.settings.llm_key,
        records=len(records),
        pairs=len(trials),
        explained=explained,
        units=len(units),
        worded=sum(trial.is_worded and trial.row["id"] in units for trial in trials),
        unanswered=len(asker.in_order()),
        units_per_record=round(len(units) / len(records), 3),
        validation_rate=round(len(units) / max(explained, 1), 3),
    )
