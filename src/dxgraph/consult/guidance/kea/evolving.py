"""The model answers a hospital's lessons, reflects on its mistakes, and so fills its own two banks."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

from dxgraph.consult.guidance.adviser import Adviser
from dxgraph.consult.guidance.kea.assistant import Assistant
from dxgraph.consult.guidance.kea.pool import Pool
from dxgraph.consult.guidance.kea.questions import Questions
from dxgraph.consult.rounds.dialogue import Talk, UnusableReplyError
from dxgraph.kb.banks import Banks, Hospital, Note
from dxgraph.kb.workspace import Workspace
from dxgraph.models.llm.cache import ReplyCache, key_of
from dxgraph.models.llm.exchange import Request
from dxgraph.schema.errors import CapReachedError, ModelError
from dxgraph.schema.guidance import ModelLearning, Unanswered
from dxgraph.workers.execution.tasks import Progress

# The banks change only between waves, so prompts do not depend on which reply comes first.
_FIRST_WAVE, _LARGEST_WAVE = 4, 64
# So many unusable replies, with no usable one ever, mean that the model cannot do the job.
_HOPELESS = 50


def evolve(
    assistant: Assistant, workspace: Workspace, hospital: Hospital, adviser: Adviser, progress: Progress
) -> ModelLearning:
    """Asks about each lesson that this model has no note on."""
    # As for any writer of replies. It also keeps `forget` from running between a prompt and its reply.
    with (
        workspace.building(importing=workspace.current().imported),
        closing(ReplyCache(workspace.replies)) as cache,
    ):
        try:
            return _Evolution(assistant, Banks(workspace), hospital, adviser, cache, progress).run()
        except CapReachedError as error:
            remedy = "Run the same command again to go on from here, with a higher cap if no call was made"
            raise CapReachedError(error.cause, remedy) from None


class _Evolution:
    def __init__(
        self,
        assistant: Assistant,
        banks: Banks,
        hospital: Hospital,
        adviser: Adviser,
        cache: ReplyCache,
        progress: Progress,
    ) -> None:
        self._assistant, self._banks, self._hospital = assistant, banks, hospital
        self._adviser, self._cache, self._progress = adviser, cache, progress
        self._pool = Pool(banks, hospital, assistant.encoder, progress)
        answers = (lesson.answer for lesson in self._pool.lessons.values())
        self._labels = sorted(set(hospital.departments).union(*answers))
        self._notes: list[Note] = []
        self._enter([note for note in banks.notes(hospital) if note.model == assistant.key])

    def run(self) -> ModelLearning:
        unanswered: list[Unanswered] = []
        for wave in self._waves():
            outcomes = list(self._assistant.dialogue.results(map(self._talk, wave)))
            notes = [one for one in outcomes if isinstance(one, Note)]
            unanswered += [one for one in outcomes if isinstance(one, Unanswered)]
            self._banks.write_notes(self._hospital, notes)
            self._enter(notes)
            self._progress("ask guide", len(self._notes) + len(unanswered), len(self._pool.lessons))
            if len(unanswered) >= _HOPELESS and not self._notes:
                raise ModelError(
                    f"{unanswered[-1].cause} on any of {len(unanswered)} lessons",
                    "Use a chat model that answers without reasoning first, and has 8,192 tokens of context",
                )
        wrong = [note for note in self._notes if note.mistaken]
        corrected = sum(note.corrected for note in wrong)
        return ModelLearning(len(self._notes) - len(wrong), corrected, len(wrong) - corrected, unanswered)

    def _waves(self) -> Iterator[list[str]]:
        """A run that resumes starts with the wave that was cut short, and leaves earlier failures to last."""
        noted = {note.key for note in self._notes}
        last = max(noted, default="")
        waiting = sorted(self._pool.lessons.keys() - noted, key=lambda key: (key < last, key))
        while waiting:
            size = min(max(len(self._notes), _FIRST_WAVE), _LARGEST_WAVE)
            yield waiting[:size]
            del waiting[:size]

    def _enter(self, notes: list[Note]) -> None:
        self._notes += notes
        for note in notes:
            self._pool.enter(note)

    def _talk(self, key: str) -> Talk[Note | Unanswered]:
        lesson, examples = self._pool.lessons[key], self._pool.near_lesson(key)
        advice = self._adviser.advise(lesson.visit, self._hospital.departments)
        known = (lesson.id, lesson.patient)
        questions = Questions(self._assistant.masker, self._labels, lesson.visit, known, advice, examples)
        saw, model = tuple(one.note.key for one in examples), self._assistant.key
        try:
            first = questions.chosen((yield from self._asked(questions.choose(), [key, *saw])))
            if set(first) == set(lesson.answer):
                return Note(key, model, saw=saw)
            reflection = (yield from self._asked(questions.reflect(first, lesson.answer), [key]))[
                "reflection"
            ]
            reply = yield from self._asked(questions.choose(first, reflection), [key, *saw])
        except UnusableReplyError as error:
            return Unanswered(lesson.id, lesson.source, error.cause)
        return Note(key, model, first, reflection, set(questions.chosen(reply)) == set(lesson.answer), saw)

    def _asked(self, request: Request, lessons: Sequence[str]) -> Talk[Any]:
        """`lessons` are those in the prompt. Forgetting any of them purges the reply."""
        key = key_of(self._assistant.key, request)
        reply = self._cache.get(key) or (yield request)
        self._cache.put(key, f"guide {self._assistant.key}", reply, lessons)
        return reply
