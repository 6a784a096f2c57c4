"""The subgraph around the leading diseases, and the questions in it that tell most about them."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import entr

from dxgraph.consult.arrays import Floats, Numbers
from dxgraph.consult.interview.graph.repertoire import Marks, Repertoire
from dxgraph.consult.interview.graph.topics import meant_by
from dxgraph.consult.interview.history import History
from dxgraph.consult.interview.knowledge import ANCHORS, LEAST_RIVAL, Edge, Probe
from dxgraph.language.complaints.meaning import Meaning
from dxgraph.schema.interviews import Hypothesis, InterviewDiagnosis

LEADERS = 100
LISTED = 10
_SUREST = 0.95
# How far a disease has a topic that it has no link to.
BY_CHANCE = 0.003


@dataclass(frozen=True)
class Heard:
    """Findings, by their number in the network, and the meanings of the words that were used."""

    findings: set[int] = field(default_factory=set)
    meanings: set[Meaning] = field(default_factory=set)


@dataclass(frozen=True)
class Inquiry:
    """A `View`. `leaders` are diseases, best first, and `chances` their shares among all."""

    repertoire: Repertoire
    history: History
    hypotheses: list[Hypothesis]
    leaders: Numbers
    chances: Floats
    present: Heard
    denied: Heard
    explain: Callable[[Hypothesis], InterviewDiagnosis]
    fit: float = 1.0

    def explained(self, hypothesis: Hypothesis) -> InterviewDiagnosis:
        """A yes to pain is no reason through chest pain, once that has been denied."""
        found = self.explain(hypothesis)
        denied = {one.finding for one in found.against}
        return replace(
            found, reasons=[one for one in found.reasons if one.finding not in denied] or found.reasons
        )

    def probes(self) -> Iterator[Probe]:
        if not self.hypotheses:
            return
        topics = np.flatnonzero(self.open_topics() & self._in_subgraph())
        gains = self._gains(topics)
        for at in np.argsort(-gains, kind="stable").tolist():
            question = self.repertoire.question(topics[at])
            yield Probe(question, float(gains[at]))

    def subgraph(self) -> list[Edge]:
        network = self.repertoire.network
        edges = []
        for place, links in enumerate(self._links):
            for link in links[np.argsort(-network.strength[links], kind="stable")].tolist():
                hop = 1 if place < ANCHORS else 2 if network.finding[link] in self._of_anchors else 3
                edges.append(Edge(hop, *network.described(link, self.history.in_chinese)))
        return edges

    def open_topics(self) -> Marks:
        """Not known, implied, impossible or a diagnosis. Who is unsure of a finding is so of its forms."""
        repertoire, visit = self.repertoire, self.history.as_visit()
        asked = [reply.question.finding for reply in self.history.replies if reply.answer != "present"]
        number, leading = repertoire.network.number, {one.id for one in self.hypotheses}
        unsettled = Heard(
            self.denied.findings | {number[one.id] for one in asked if one and one.id in number},
            self.denied.meanings | {meant_by(one.name) for one in asked if one},
        )
        closed: Marks = (
            repertoire.broader(self.present.findings, self.present.meanings)
            | repertoire.narrower(unsettled.findings, unsettled.meanings)
            | repertoire.named_in(". ".join([visit.text, *visit.present, *visit.absent]))
            | np.array([one.kind == "past" and one.concept.id in leading for one in repertoire.topics], bool)
            | repertoire.limits.impossible(self.history.opening)
        )
        return ~closed

    @functools.cached_property
    def _of_anchors(self) -> frozenset[int]:
        network = self.repertoire.network
        return frozenset(
            finding
            for one in self.leaders[:ANCHORS]
            for finding in network.finding[network.links_of(one)].tolist()
        )

    @functools.cached_property
    def _links(self) -> list[Numbers]:
        """Those of each anchor, and then of each likely rival that shares a finding with one."""
        network = self.repertoire.network
        every = list(map(network.links_of, self.leaders))
        rivals = [
            links
            for links, chance in zip(every[ANCHORS:], self.chances[ANCHORS:], strict=True)
            if chance >= LEAST_RIVAL * self.chances.sum()
            and not self._of_anchors.isdisjoint(network.finding[links].tolist())
        ]
        return [*every[:ANCHORS], *rivals]

    def _in_subgraph(self) -> Marks:
        links = np.concatenate([np.empty(0, int), *self._links])
        return self.repertoire.of_findings(np.unique(self.repertoire.network.finding[links]).tolist())

    def _gains(self, topics: Numbers) -> Floats:
        """What a yes or a no tells of the leaders, and what a patient who says yes is likely to add."""
        repertoire = self.repertoire
        chances = self.chances / self.chances.sum()
        has = repertoire.has[self.leaders].toarray()[:, topics]
        yes = np.minimum(repertoire.ease[topics] * (has + BY_CHANCE), _SUREST)
        expected = chances @ yes
        # More is learnt from words about what the leaders have than about what any disease has.
        aptness = np.log2(1 + chances @ has / (repertoire.mean[topics] + BY_CHANCE)) / 2
        added = expected * aptness * repertoire.detail[topics]
        return np.asarray(_bits(expected) - chances @ _bits(yes) + added)


def _bits(chance: Floats) -> Floats:
    return np.asarray((entr(chance) + entr(1 - chance)) / np.log(2))
