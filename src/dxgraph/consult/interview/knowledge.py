"""What a source of hypotheses, such as the graph or a site's own interviews, gives an interviewer."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from dxgraph.consult.interview.history import History
from dxgraph.schema.interviews import Hypothesis, InterviewDiagnosis, Question
from dxgraph.schema.results import Concept, Relation

# The paper's best setting: how many diseases anchor the subgraph, and the least chance of a rival in it.
ANCHORS, LEAST_RIVAL = 2, 0.005


@dataclass(frozen=True)
class Probe:
    """A question, and the bits that its answer is expected to tell about the disease."""

    question: Question
    gain: float


@dataclass(frozen=True)
class Edge:
    """`hop` is 1 for an anchor's link, 2 for a rival's link to an anchor's finding, and 3 for its others."""

    hop: int
    finding: Concept
    relation: Relation
    disease: Concept
    status: str


class View(Protocol):
    """What one source makes of one history."""

    @property
    def hypotheses(self) -> list[Hypothesis]:
        """The leading diseases, best first, with no near-synonyms. Empty if nothing was understood."""

    @property
    def fit(self) -> float:
        """From 0 to 1, how far this source is to be trusted over those after it, for this patient."""

    def probes(self) -> Iterator[Probe]:
        """Best first, on findings of the subgraph. None is known, implied, or impossible for the patient."""

    def subgraph(self) -> list[Edge]:
        """Three hops from the anchors, without unlikely rivals. A disease's best links come first."""

    def explained(self, hypothesis: Hypothesis) -> InterviewDiagnosis:
        """For one of its own hypotheses, whose score it keeps."""


class Knowledge(Protocol):
    def view(self, history: History) -> View: ...
