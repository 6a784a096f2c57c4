"""The findings that can be asked about, and how far each disease has them in any form."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dxgraph.consult.arrays import Floats, Matrix, Numbers, matrix
from dxgraph.consult.interview.graph.askable import traits_of
from dxgraph.consult.interview.graph.network import Network, asked_by, granted_by
from dxgraph.consult.interview.graph.weights import weights
from dxgraph.consult.interview.limits import Limits
from dxgraph.consult.interview.wording import question_about
from dxgraph.consult.weights import weighed
from dxgraph.language.complaints.meaning import Meaning
from dxgraph.schema.interviews import Question
from dxgraph.schema.results import Concept, Relation

Marks = NDArray[np.bool_]

_STRONGEST = 0.95


class Repertoire:
    """A topic is one of the `findings` that a question may name. All arrays have a column for each.

    `forms` has a row for every finding of the network, and marks the topics that it is or is a form of.
    `has` has a row for each disease. `ease` is how readily a patient who has a topic says so.
    """

    def __init__(self, network: Network, findings: Sequence[int], prior: Floats, records: Floats) -> None:
        own = np.bincount(network.finding, network.strength, len(network.ids))
        # Of those that mean the same, the best attested stands for all.
        by_support = sorted(findings, key=lambda one: own[one])
        self.by_meaning = {asked_by(network.meanings[one]): one for one in by_support}
        findings = sorted(self.by_meaning.values())
        self.network, self.findings = network, np.array(findings, int)
        meanings = [network.meanings[finding] for finding in findings]
        asked = list(map(asked_by, meanings))
        self._notions = {notion: at for at, notion in enumerate(sorted(frozenset().union(*asked)))}
        self._asked = self._marked(asked).T.tocsr()
        self._sizes = np.array(list(map(len, asked)), int)
        self._granted = self._marked(list(map(granted_by, meanings)))
        count = len(network.ids)
        pairs = [(one, above) for one in range(count) for above in (one, *network.ancestors[one])]
        self._lineage = matrix([one for one, _ in pairs], [above for _, above in pairs], 1, (count, count))
        by_wording = self._within(self._marked(list(map(granted_by, network.meanings))))
        self.forms = (self._lineage[:, self.findings] + by_wording).sign()
        shape = len(network.disease_ids), count
        doubt = matrix(
            network.disease, network.finding, -np.log1p(-np.minimum(network.strength, _STRONGEST)), shape
        )
        self.has = doubt @ self.forms
        self.has.data = -np.expm1(-self.has.data)
        self.usual: Floats = prior @ self.has
        own = own[self.findings]
        as_symptom = np.bincount(network.finding, network.strength * network.is_symptom, count)[self.findings]
        self.is_symptom = 3 * as_symptom >= own
        self.features = traits_of(network, findings) | {
            "any": np.ones(len(findings)),
            "past": 1.0 - self.is_symptom,
            "usual": np.log(self.usual + 1e-5),
            "own links": np.log1p(own),
            "records": np.log1p(records @ self.forms),
        }
        self.ease = np.exp(weighed(self.features, weights("ease")))
        self.limits = Limits([network.names[finding][0] for finding in findings])

    def question(self, topic: int, *, in_chinese: bool) -> Question:
        finding = int(self.findings[topic])
        name, *synonyms = self.network.names[finding]
        relation: Relation = "symptom" if self.is_symptom[topic] else "risk_factor"
        return question_about(
            Concept(self.network.ids[finding], name), relation, synonyms=synonyms, in_chinese=in_chinese
        )

    def broader(self, findings: Iterable[int], meanings: Iterable[Meaning]) -> Marks:
        """The topics that anyone with these must have."""
        by_wording = self._within(self._marked(list(map(granted_by, meanings))))
        return np.asarray(self.forms[sorted(findings)].sum(axis=0) + by_wording.sum(axis=0) > 0)

    def narrower(self, findings: Iterable[int], meanings: Iterable[Meaning]) -> Marks:
        """The topics that nobody without these can have."""
        marked = np.zeros(self._lineage.shape[0])
        marked[list(findings)] = 1
        asked = [one for one in map(asked_by, meanings) if one and one <= self._notions.keys()]
        shared = (self._granted @ self._marked(asked).T).toarray()
        by_wording = (shared == np.array(list(map(len, asked)))).any(axis=1)
        return np.asarray(((self._lineage @ marked)[self.findings] > 0) | by_wording)

    def topics_of(self, findings: Numbers) -> Marks:
        return np.asarray(self.forms[findings].sum(axis=0) > 0)

    def _marked(self, sets: Sequence[frozenset[str]]) -> Matrix:
        number = self._notions
        cells = [(row, number[notion]) for row, own in enumerate(sets) for notion in own if notion in number]
        return matrix([row for row, _ in cells], [at for _, at in cells], 1, (len(sets), len(number)))

    def _within(self, granted: Matrix) -> Matrix:
        """For each row, the topics that ask for none but its notions."""
        shared = sparse.csr_array(granted @ self._asked)
        shared.data = (shared.data == self._sizes[shared.indices]).astype(np.float32)
        shared.eliminate_zeros()
        return shared
