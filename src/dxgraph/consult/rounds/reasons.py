"""Keeps those of a model's reasons that can be checked."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dxgraph.consult.atlas import Atlas
from dxgraph.consult.case import Clue
from dxgraph.consult.ranker import Reading
from dxgraph.consult.rounds.questions import LONGEST_PHRASE, MOST_REASONS
from dxgraph.language.records import RecordReader
from dxgraph.schema.diagnosis import Ground
from dxgraph.workers.llm.locating import Locator

Place = tuple[int, int]


class ReasonChecker:
    """For one case. `shown` is as much of it as the model saw."""

    def __init__(self, atlas: Atlas, reading: Reading, shown: str) -> None:
        case, self._grounds = reading.case, reading.grounds
        self._shown, self._original = Locator(shown), Locator(case.text)
        self._own = [*((one.start, one.end) for one in case.present), *case.patient.traits.values()]
        mentions = RecordReader(atlas.lexicon).mentions(case.text)
        self._barred = [
            *((one.start, one.end) for one in case.denied),
            *((one.start, one.end) for one in mentions if not one.is_patients_own),
        ]

    def kept(
        self, given: Sequence[Mapping[str, Any]], units: Mapping[str, int], against: Sequence[Ground]
    ) -> list[Ground]:
        """`units` are those that it was shown, by label. As with the rules, no unit or word counts twice."""
        kept: list[Ground] = []
        for reason in given[:MOST_REASONS]:
            unit = units.get(str(reason.get("fact")))
            place = self._place(reason["span"], [(one.start, one.end) for one in kept])
            if unit is not None and place is not None:
                ground = self._grounds.ground(Clue(*place, (), ()), unit, "model")
                if all(ground.unit != one.unit for one in (*kept, *against)):
                    kept.append(ground)
        return kept

    def _place(self, span: str, taken: list[Place]) -> Place | None:
        """The first where the rules read something as the patient's own, and nothing as not so."""
        if len(span) > LONGEST_PHRASE or not self._shown.holds(span):
            return None
        for place in self._original.places(span):
            if _touches(place, self._own) and not _touches(place, [*self._barred, *taken]):
                return place
        return None


def _touches(place: Place, others: Iterable[Place]) -> bool:
    return any(start < place[1] and place[0] < end for start, end in others)
