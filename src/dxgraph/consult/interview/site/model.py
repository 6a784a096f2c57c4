"""All that is fitted on the interviews of one language."""

from collections.abc import Iterable
from dataclasses import fields

import numpy as np

from dxgraph.consult.interview.limits import Limits
from dxgraph.consult.interview.site.charts import Charts, charts_of
from dxgraph.consult.interview.site.classifier import trained
from dxgraph.consult.interview.site.expectations import Expectations
from dxgraph.consult.interview.site.findings import ABSENT, Findings, spelling_of
from dxgraph.kb.bank_files import Arrays
from dxgraph.schema.ids import digest
from dxgraph.schema.interviews import InterviewCase
from dxgraph.schema.results import Concept

# Raise it when a change to this package would fit other numbers. Stored fits are then made again.
METHOD = 3


def fitted(cases: Iterable[InterviewCase]) -> Arrays:
    """Without weights, if too few patients share a finding and a diagnosis."""
    charts = charts_of(cases)
    arrays = {name: np.asarray(value) for name, value in vars(charts).items()}
    if charts.findings and charts.diagnoses:
        arrays["weights"] = trained(charts)
    return arrays


def is_usable(arrays: Arrays) -> bool:
    return "weights" in arrays


class Model:
    def __init__(self, arrays: Arrays, *, in_chinese: bool) -> None:
        tables = {one.name: arrays[one.name] for one in fields(Charts)[2:]}
        self.charts = charts = Charts(arrays["findings"].tolist(), arrays["diagnoses"].tolist(), **tables)
        self.in_chinese = in_chinese
        self.weights = arrays["weights"]
        self.listing_denials = float((charts.opening == ABSENT).any(axis=1).mean())
        self.findings, self.expectations = Findings(charts.findings), Expectations(charts)
        self.finding_concepts = [_concept("finding", name) for name in charts.findings]
        self.disease_concepts = [_concept("disease", name) for name in charts.diagnoses]
        self.finding_limits, self.disease_limits = Limits(charts.findings), Limits(charts.diagnoses)


def _concept(kind: str, name: str) -> Concept:
    return Concept(f"SITE:{digest(kind, spelling_of(name))[:16]}", name)
