"""Words units for a prompt, each on one line."""

from collections.abc import Iterable, Iterator, Sequence

from dxgraph.consult.atlas import Atlas
from dxgraph.schema.diagnosis import Ground
from dxgraph.workers.llm.prompts import as_data

_LONGEST_NAME = 100
_LONGEST_EXPLANATION = 200
_FINDINGS_PER_DISEASE = 10


def label(name: str) -> str:
    return as_data(name)[:_LONGEST_NAME].rstrip()


def in_brief(atlas: Atlas, units: Iterable[int], leaders: Sequence[int]) -> Iterator[str]:
    """A line for each disease, the leaders first. Explanations are held back, lest they anchor the model."""
    by_disease: dict[int, list[int]] = {disease: [] for disease in leaders}
    for unit in dict.fromkeys(units):
        by_disease.setdefault(int(atlas.disease[unit]), []).append(unit)
    for disease, own in by_disease.items():
        if own:
            findings = (_finding(atlas, unit) for unit in own[:_FINDINGS_PER_DISEASE])
            yield f"{label(atlas.diseases[disease].name)}: {'; '.join(findings)}"


def in_full(atlas: Atlas, unit: int) -> str:
    explanation = as_data(atlas.value(unit, "explanation"))[:_LONGEST_EXPLANATION]
    return f"{_finding(atlas, unit)}. {explanation}".rstrip()


def as_evidence(reasons: Iterable[Ground], against: Iterable[Ground]) -> list[str]:
    """By the findings' names, as a ground's own text is not masked."""
    return [
        *(f"The patient has: {label(one.finding.name)}" for one in reasons),
        *(f"Expected, but denied: {label(one.finding.name)}" for one in against),
    ]


def _finding(atlas: Atlas, unit: int) -> str:
    name, relation = label(atlas.findings[int(atlas.finding[unit])].name), atlas.relation(unit)
    return name if relation == "symptom" else f"{name} ({relation.replace('_', ' ')})"
