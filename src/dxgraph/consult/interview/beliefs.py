"""What all sources together make of a history."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dxgraph.consult.interview.history import History
from dxgraph.consult.interview.knowledge import Edge, Knowledge, Probe, View
from dxgraph.schema.interviews import Hypothesis, InterviewDiagnosis

# A source with less weight than this asks nothing.
_SILENT = 0.05


class Beliefs:
    """Each source takes its `fit` of the weight that those before it left, and the last takes the rest."""

    def __init__(self, sources: Sequence[Knowledge], history: History) -> None:
        self.history = history
        views = [view for view in (source.view(history) for source in sources) if view.hypotheses]
        self._views: list[tuple[float, View]] = []
        left = 1.0
        for view in views:
            self._views.append((left if view is views[-1] else left * view.fit, view))
            left -= self._views[-1][0]
        self._views.sort(key=lambda pair: -pair[0])
        merged: dict[str, Hypothesis] = {}
        for weight, view in self._views:
            for one in view.hypotheses if weight else ():
                known = merged.get(_key(one), replace(one, score=0))
                merged[_key(one)] = replace(known, score=known.score + weight * one.score)
        self.hypotheses = sorted(merged.values(), key=lambda one: -one.score)

    def probes(self) -> Iterator[Probe]:
        """Best first. No finding is asked about twice, and no question is put twice in the same words."""
        asked = [reply.question for reply in self.history.replies]
        taken = {one.text for one in asked} | {one.finding.id for one in asked if one.finding}
        weighed = (_weighed(view, weight) for weight, view in self._views if weight >= _SILENT)
        for probe in heapq.merge(*weighed, key=lambda one: -one.gain):
            question = probe.question
            keys = {question.text, *([question.finding.id] if question.finding else [])}
            if not keys & taken:
                taken |= keys
                yield probe

    def subgraph(self) -> list[Edge]:
        return [edge for weight, view in self._views if weight >= _SILENT for edge in view.subgraph()]

    def explained(self, hypothesis: Hypothesis) -> InterviewDiagnosis:
        parts = [
            view.explained(one)
            for _, view in self._views
            for one in view.hypotheses
            if _key(one) == _key(hypothesis)
        ]
        return InterviewDiagnosis(
            hypothesis.id,
            hypothesis.name,
            round(hypothesis.score, 3),
            [reason for part in parts for reason in part.reasons],
            [reason for part in parts for reason in part.against],
        )


def _key(hypothesis: Hypothesis) -> str:
    return hypothesis.name.casefold()


def _weighed(view: View, weight: float) -> Iterator[Probe]:
    return (replace(probe, gain=weight * probe.gain) for probe in view.probes())
