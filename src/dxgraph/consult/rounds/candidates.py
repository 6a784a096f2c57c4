"""The diagnoses that a model may choose from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dxgraph.consult.ranker import Ranker, Reading
from dxgraph.consult.rounds.facts import label
from dxgraph.consult.rounds.questions import offered
from dxgraph.language.masking import mask
from dxgraph.schema.diagnosis import Diagnosis

LEADERS = 8
_FOUND_PER_ROUND = 3


@dataclass(frozen=True)
class Candidate:
    """`name` is the option's, or else the disease's."""

    disease: int
    name: str


class Candidates:
    """Each goes by a label that is fit for a prompt. Nothing is added to a choice among options."""

    def __init__(
        self, ranker: Ranker, reading: Reading, ruled: Sequence[Diagnosis], *, are_options: bool
    ) -> None:
        self._ranker, self._are_options = ranker, are_options
        self._impossible = ranker.scales.traits.impossible(reading.case.patient)
        self._by_label: dict[str, Candidate] = {}
        known = [(ranker.atlas.diseases.number[one.id], one.name) for one in ruled if one.id]
        for disease, name in known if are_options else known[:LEADERS]:
            # An option comes from the patient's row.
            shown = mask(name, ranker.atlas.lexicon) if are_options else name
            self._by_label.setdefault(label(shown), Candidate(disease, name))
        self.options_left_out = len(known) - len(self.labels) if are_options else 0
        self._by_label = {one: self._by_label[one] for one in self.labels}

    @property
    def labels(self) -> list[str]:
        return offered(self._by_label)

    @property
    def diseases(self) -> list[int]:
        return [one.disease for one in self._by_label.values()]

    def revise(self, likely: Sequence[str], names: Iterable[str], found: Iterable[int]) -> None:
        """The `likely` ones lead, and then any that `names` link to. A few of the diseases `found` follow."""
        named = [self._admit(disease) for name in names for disease in self._linked(name)]
        fresh = [
            one for one in dict.fromkeys(found) if one not in self.diseases and not self._impossible[one]
        ]
        for disease in fresh[:_FOUND_PER_ROUND]:
            self._admit(disease)
        order = (*likely, *named, *self._by_label)
        self._by_label = {one: self._by_label[one] for one in order if one in self._by_label}

    def take(self, label: str) -> Candidate:
        return self._by_label.pop(label)

    def _linked(self, name: str) -> list[int]:
        """By the whole name, as "no sign of gout" or "gout-like arthritis" does not propose gout."""
        return [one for one in self._ranker.linker.by_name(name) if not self._impossible[one]][:1]

    def _admit(self, disease: int) -> str:
        name = self._ranker.atlas.diseases[disease].name
        if not self._are_options:
            self._by_label.setdefault(label(name), Candidate(disease, name))
        return label(name)
