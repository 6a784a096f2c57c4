"""Diagnoses cases from a graph, and says why."""

import os
from collections.abc import Iterator, Sequence

from dxgraph.consult.atlas import Atlas
from dxgraph.consult.ranker import Ranker
from dxgraph.consult.rounds.consultant import Consultant
from dxgraph.consult.rounds.dialogue import Talk, UnusableReplyError, in_silence
from dxgraph.ingest.cases import TextAndOptions, read_cases
from dxgraph.ingest.paths import find_files
from dxgraph.queries.graph import Graph, vector_store, whole
from dxgraph.queries.knowledge_base import synced_vector_store
from dxgraph.schema.calls import CallLimits
from dxgraph.schema.diagnosis import DiagnosedRow, Differential
from dxgraph.schema.errors import InputError, QueryError
from dxgraph.schema.inputs import BadRow
from dxgraph.schema.settings import Settings
from dxgraph.workers.build import ignore_progress
from dxgraph.workers.dense.options import Model
from dxgraph.workers.execution.tasks import Progress
from dxgraph.workers.llm.options import CallOptions, ModelChoice, ModelName, check_calls, with_language_models

LONGEST_CASE = 100_000
MOST_OPTIONS = 1000


class Diagnoser:
    """Reads all of a graph into memory, which takes seconds, and needs it no more.

    It uses unconfirmed units if the graph was opened with them, and marks what rests on one.

    With `llm`, a language model chooses the first diagnosis, and finds units with the encoder `dense`. These
    and what follows them are as for `build`, but no reply is kept. The units' vectors are kept in an embedded
    graph's workspace, and those of a graph in Neo4j in `kb`, if it was synced from there.
    """

    def __init__(
        self,
        graph: Graph,
        *,
        llm: str | None = None,
        llm_model: ModelName = None,
        dense: Model = None,
        limits: CallLimits | None = None,
        send_records: bool = False,
        progress: Progress | None = None,
        kb: str | os.PathLike[str] | None = None,
    ) -> None:
        settings = with_language_models(Settings(), ModelChoice(llm, llm_model))
        options = CallOptions(limits or CallLimits(), send_records)
        check_calls(settings, options, has_records=False)
        if dense and not llm:
            raise InputError("--dense has no use without a language model", "Add --llm URL --llm-model NAME")
        content = whole(graph)
        if not len(content.units):
            raise QueryError(
                "The graph has no unit to diagnose from",
                "Build it from a corpus, allow unconfirmed units, or lower the minimum confidence",
            )
        self._ranker = Ranker(Atlas(content))
        self._consultant = None
        if llm:
            version = graph.version()
            store = synced_vector_store(kb, version) if kb and version else vector_store(graph)
            self._consultant = Consultant(
                self._ranker, settings, options, dense, store, progress or ignore_progress
            )
        self._results = self._consultant.dialogue.results if self._consultant else in_silence

    def diagnose(self, text: str, *, top: int = 10, options: Sequence[str] = ()) -> Differential:
        """The likeliest diseases, or else all the `options`, best first."""
        _check_top(top)
        [found] = self._results([self._case(text, top, [options] if isinstance(options, str) else options)])
        return found

    def rows(
        self, path: str | os.PathLike[str], *, top: int = 10, use_options: bool = False
    ) -> Iterator[DiagnosedRow]:
        """One result for each row of a file, folder or glob, in order.

        With `use_options`, a row that has `options` gets a choice among them.
        """
        _check_top(top)
        for file in find_files([path], "records").files:
            cases = read_cases(file, with_options=use_options)
            yield from self._results(self._row(id, case, top) for id, case in cases)

    def _row(self, id: str | int, case: TextAndOptions | BadRow, top: int) -> Talk[DiagnosedRow]:
        if isinstance(case, BadRow):
            return _failed(id, f"{case.file}, line {case.line}: {case.cause}")
        try:
            return DiagnosedRow(id, (yield from self._case(case[0], top, case[1], [str(id)])))
        except (InputError, UnusableReplyError) as error:
            return _failed(id, f"Row {id}: {error}")

    def _case(
        self, text: str, top: int, options: Sequence[str], ids: Sequence[str] = ()
    ) -> Talk[Differential]:
        if len(text) > LONGEST_CASE:
            raise InputError(f"The case has over {LONGEST_CASE:,} characters", "Give one encounter at a time")
        if len(options) > MOST_OPTIONS:
            raise InputError(f"There are over {MOST_OPTIONS:,} options", "Give fewer, or none")
        if self._consultant:
            return (yield from self._consultant.talk(text, top, options, ids))
        reading = self._ranker.read(text)
        return self._ranker.choice(reading, options) if options else self._ranker.differential(reading, top)


def _failed(id: str | int, error: str) -> DiagnosedRow:
    return DiagnosedRow(id, Differential([], False), error)


def _check_top(top: int) -> None:
    if top < 1:
        raise InputError(f"The top {top} leaves nothing", "Give 1 or more")
