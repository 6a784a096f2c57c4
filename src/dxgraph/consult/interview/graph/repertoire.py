"""The topics that can be asked about, and how far each disease has them in any form."""

from collections.abc import Callable, Collection, Sequence
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dxgraph.consult.arrays import Floats, Matrix, matrix
from dxgraph.consult.interview.graph.network import Network, asked_by, granted_by
from dxgraph.consult.interview.graph.topics import Kind, Topic, is_unplaced, topics_in, wordings_of
from dxgraph.consult.interview.graph.weights import weights
from dxgraph.consult.interview.limits import Limits
from dxgraph.consult.interview.wording import question_about
from dxgraph.consult.weights import weighed
from dxgraph.language.complaints.glossary import keys_of
from dxgraph.language.complaints.meaning import Meaning
from dxgraph.schema.interviews import Question
from dxgraph.schema.results import Relation

Marks = NDArray[np.bool_]

_STRONGEST = 0.95


class Repertoire:
    """For one language. Its arrays have a column for each topic.

    `forms` has a row for each finding, and marks the topics that it is a form of. `has` has a row for each
    disease, and `mean` is over them. `ease` is how readily a patient whose disease has a topic says so,
    and `detail` the bits that their further words are then expected to tell.
    """

    def __init__(
        self, network: Network, *, in_chinese: bool, mentioned: Callable[[str], Floats] | None = None
    ) -> None:
        self.network, self._in_chinese = network, in_chinese
        self.topics = topics = topics_in(network, in_chinese=in_chinese)
        self._wordings = [(at, one) for at, topic in enumerate(topics) for one in wordings_of(topic) if one]
        self._granted = [granted_by(topic.meaning) for topic in topics]
        self._keys = [_spelt(one.concept.name) if one.meaning.rest else "" for one in topics]
        self._lineages = [
            set() if one.finding is None else {one.finding, *network.ancestors[one.finding]} for one in topics
        ]
        self.forms = _forms(network, topics, self._wordings)
        shape = len(network.disease_ids), len(network.ids)
        doubt = -np.log1p(-np.minimum(network.strength, _STRONGEST))
        self.has = matrix(network.disease, network.finding, doubt, shape) @ self.forms
        self.has.data = -np.expm1(-self.has.data)
        by_links = network.prior @ self.has
        if mentioned:  # texts say more than their units hold
            columns = [
                sparse.csc_array(mentioned(one.concept.name)[:, None], dtype=np.float32) for one in topics
            ]
            self.has = sparse.csr_array((self.has + sparse.hstack(columns)) / 2)
        self.mean: Floats = network.prior @ self.has
        self.features = self._features(by_links)
        readiness = [
            weights(f"readiness on {network.made_of}").get(topic.concept.name, 0) for topic in topics
        ]
        self.ease = np.exp(weighed(self.features, weights(f"ease on {network.made_of}")) + readiness)
        detail = weights(f"detail on {network.made_of}")
        self.detail = np.array(
            [detail["unplaced" if is_unplaced(one.meaning) else one.kind] for one in topics]
        )
        self.limits = Limits([topic.concept.name for topic in topics])

    def question(self, topic: int) -> Question:
        relation: Relation = "risk_factor" if self.features["past"][topic] else "symptom"
        return question_about(self.topics[topic].concept, relation, in_chinese=self._in_chinese)

    def of_findings(self, findings: Collection[int]) -> Marks:
        """The topics that any of these is a form of."""
        marked = np.zeros(self.forms.shape[0], np.float32)
        marked[list(findings)] = 1
        return np.asarray(marked @ self.forms > 0)

    def broader(self, findings: Collection[int], meanings: Collection[Meaning]) -> Marks:
        """The topics that anyone with these must have."""
        granted = list(map(granted_by, meanings))
        marks = self.of_findings(findings)
        marks[[topic for topic, asked in self._wordings if any(map(asked.issubset, granted))]] = True
        return marks

    def narrower(self, findings: Collection[int], meanings: Collection[Meaning]) -> Marks:
        """The topics that nobody without these can have."""
        asked = set(filter(None, map(asked_by, meanings)))
        same = {topic for topic, _ in self._wordings if asked_by(self.topics[topic].meaning) in asked}
        asked |= {notions for topic, notions in self._wordings if topic in same}
        return np.array(
            [
                not lineage.isdisjoint(findings) or any(map(granted.issuperset, asked))
                for lineage, granted in zip(self._lineages, self._granted, strict=True)
            ],
            bool,
        )

    def named_in(self, words: str) -> Marks:
        """Only those with a word that the glossary lacks, as it reads the others in their context."""
        keys = _spelt(words)
        return np.array([bool(key) and key in keys for key in self._keys], bool)

    def _features(self, usual: Floats) -> dict[str, Floats]:
        network = self.network

        def summed(values: Floats) -> Floats:
            return np.asarray(np.bincount(network.finding, values, len(network.ids)) @ self.forms)

        kinds = {kind: np.array([one.kind == kind for one in self.topics], float) for kind in get_args(Kind)}
        is_no_symptom = 3 * summed(network.strength * network.is_symptom) < summed(network.strength)
        kinds["past"] = np.maximum(kinds["past"], is_no_symptom * (kinds["plain"] + kinds["named"]))
        records, links = summed(network.records.astype(float)), summed(network.strength)
        # How often records show it, for what texts say of it, against the mean. Zero if there are no records.
        shown = np.log((records + 1) / (links * records.sum() / (links.sum() or 1) + 1))
        unplaced = np.array([is_unplaced(one.meaning) for one in self.topics], float)
        return kinds | {"unplaced": unplaced, "usual": np.log(usual + 1e-4), "shown": shown}


def _spelt(words: str) -> str:
    return f" {' '.join(key.strip() for key in keys_of(words))} "


def _forms(network: Network, topics: Sequence[Topic], wordings: list[tuple[int, frozenset[str]]]) -> Matrix:
    """By having all of a topic's notions, or an ancestor that has them or is the topic."""
    asked = [notions for _, notions in wordings]
    number = {notion: at for at, notion in enumerate(frozenset().union(*asked))}

    def marked(sets: Sequence[Collection[int]], columns: int) -> Matrix:
        rows = [row for row, own in enumerate(sets) for _ in own]
        return matrix(rows, [at for own in sets for at in own], 1, (len(sets), columns))

    def notions(sets: Sequence[frozenset[str]]) -> Matrix:
        return marked([[number[one] for one in own if one in number] for own in sets], len(number))

    shared = sparse.csr_array(notions(list(map(granted_by, network.meanings))) @ notions(asked).T)
    shared.data = (shared.data == np.array(list(map(len, asked)))[shared.indices]).astype(np.float32)
    count = len(network.ids)
    itself = marked([() if one.finding is None else (one.finding,) for one in topics], count).T
    lineage = marked([(one, *above) for one, above in enumerate(network.ancestors)], count)
    by_wording = shared @ marked([(topic,) for topic, _ in wordings], len(topics))
    return (lineage @ (by_wording + itself)).sign()
