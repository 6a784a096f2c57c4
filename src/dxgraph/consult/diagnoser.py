"""Diagnoses cases from a graph, and says why."""

import os
from collections.abc import Iterator, Sequence

from dxgraph.consult.atlas import Atlas
from dxgraph.consult.ranker import Ranker
from dxgraph.ingest.cases import read_cases
from dxgraph.ingest.paths import find_files
from dxgraph.queries.graph import Graph, whole
from dxgraph.schema.diagnosis import DiagnosedRow, Differential
from dxgraph.schema.errors import InputError, QueryError
from dxgraph.schema.inputs import BadRow

LONGEST_CASE = 100_000
MOST_OPTIONS = 1000


class Diagnoser:
    """Reads all of a graph into memory, which takes seconds, and needs it no more.

    It uses unconfirmed units if the graph was opened with them, and marks what rests on one.
    """

    def __init__(self, graph: Graph) -> None:
        content = whole(graph)
        if not len(content.units):
            raise QueryError(
                "The graph has no unit to diagnose from",
                "Build it from a corpus, allow unconfirmed units, or lower the minimum confidence",
            )
        self._ranker = Ranker(Atlas(content))

    def diagnose(self, text: str, *, top: int = 10, options: Sequence[str] = ()) -> Differential:
        """The likeliest diseases, or else all the `options`, best first."""
        _check_top(top)
        options = [options] if isinstance(options, str) else options
        if len(text) > LONGEST_CASE:
            raise InputError(f"The case has over {LONGEST_CASE:,} characters", "Give one encounter at a time")
        if len(options) > MOST_OPTIONS:
            raise InputError(f"There are over {MOST_OPTIONS:,} options", "Give fewer, or none")
        reading = self._ranker.read(text)
        return self._ranker.choice(reading, options) if options else self._ranker.differential(reading, top)

    def rows(
        self, path: str | os.PathLike[str], *, top: int = 10, use_options: bool = False
    ) -> Iterator[DiagnosedRow]:
        """One result for each row of a file, folder or glob, in order.

        With `use_options`, a row that has `options` gets a choice among them.
        """
        _check_top(top)
        for file in find_files([path], "records").files:
            for id, case in read_cases(file, with_options=use_options):
                if isinstance(case, BadRow):
                    yield _failed(id, f"{case.file}, line {case.line}: {case.cause}")
                    continue
                try:
                    yield DiagnosedRow(id, self.diagnose(case[0], top=top, options=case[1]))
                except InputError as error:
                    yield _failed(id, f"Row {id}: {error}")


def _failed(id: str | int, error: str) -> DiagnosedRow:
    return DiagnosedRow(id, Differential([], False), error)


def _check_top(top: int) -> None:
    if top < 1:
        raise InputError(f"The top {top} leaves nothing", "Give 1 or more")
