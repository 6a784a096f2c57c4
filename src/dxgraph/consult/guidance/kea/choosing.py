"""The model's choice of departments for each visit. No prompt or reply is kept."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dxgraph.consult.guidance.conclusion import Assessment
from dxgraph.consult.guidance.hospitals import Hospitals
from dxgraph.consult.guidance.kea.assistant import Assistant
from dxgraph.consult.guidance.kea.pool import Pool, embedded
from dxgraph.consult.guidance.kea.questions import Questions
from dxgraph.consult.guidance.learning import Decision, Precedent
from dxgraph.consult.rounds.dialogue import Talk, UnusableReplyError
from dxgraph.kb.banks import Banks, Note
from dxgraph.workers.execution.tasks import Progress

_KEPT_POOLS = 32


@dataclass(frozen=True)
class Choice:
    """`precedents` are those that the model was shown. With an `error`, it chose nothing."""

    chosen: tuple[str, ...] = ()
    precedents: tuple[Precedent, ...] = ()
    error: UnusableReplyError | None = None

    def in_place_of(self, decision: Decision) -> Decision:
        """The scores stay, as the model gives none."""
        return replace(
            decision,
            chosen=self.chosen,
            experiences=tuple(one for one in self.precedents if not one.mistaken),
            reflections=tuple(one for one in self.precedents if one.mistaken),
        )


class Chooser:
    def __init__(
        self, assistant: Assistant, hospitals: Hospitals, banks: Banks | None, progress: Progress
    ) -> None:
        self._assistant, self._hospitals, self._banks, self._progress = assistant, hospitals, banks, progress
        self._pool = functools.lru_cache(maxsize=_KEPT_POOLS)(self._opened_pool)

    def choices(self, cases: Sequence[Assessment], ids: Sequence[str]) -> Iterator[Choice]:
        """In order. Those that were made before a cap or an outage are still given."""
        return self._assistant.dialogue.results(map(self._talk, cases, ids))

    def _talk(self, case: Assessment, id: str) -> Talk[Choice]:
        pool, learner = self._pool(case.listed), self._hospitals.learner(case.listed)
        labels = learner.labels if learner else sorted(case.listed)
        examples = pool.near(embedded(self._assistant.encoder, [case.visit])[0]) if pool else []
        questions = Questions(self._assistant.masker, labels, case.visit, [id], case.advice, examples)
        try:
            reply = yield questions.choose()
        except UnusableReplyError as error:
            return Choice(error=error)
        precedents = tuple(
            Precedent(one.lesson.id, one.lesson.source, one.similarity, one.lesson.answer, one.note.mistaken)
            for one in examples
        )
        return Choice(questions.chosen(reply), precedents)

    def _opened_pool(self, listed: tuple[str, ...]) -> Pool | None:
        """A lesson that this model has not answered is in the bank where learning without one put it."""
        hospital, learner = self._hospitals.learnt(listed), self._hospitals.learner(listed)
        if not (self._banks and hospital and learner):
            return None
        pool = Pool(self._banks, hospital, self._assistant.encoder, self._progress)
        model, mistakes = self._assistant.key, learner.mistakes
        notes = {note.key: note for note in self._banks.notes(hospital) if note.model == model}
        for key in pool.lessons:
            pool.enter(notes.get(key) or Note(key, model, mistakes.get(key, ()), corrected=True))
        return pool
