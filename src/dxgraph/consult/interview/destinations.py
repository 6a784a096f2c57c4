"""The department that an interview ends with."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from dxgraph.consult.guidance.adviser import mapper_of
from dxgraph.consult.guidance.directory import Directory
from dxgraph.consult.guidance.pointers import pointers_in
from dxgraph.language.departments import admits, standard
from dxgraph.schema.interviews import Hypothesis
from dxgraph.schema.triples import TripleTables
from dxgraph.schema.visits import Visit

_EMERGENCY, _GENERALIST = "Emergency Medicine", "General Practice"


class Destinations:
    """Among the hospital's own names, if any are `listed`."""

    def __init__(self, tables: TripleTables, listed: tuple[str, ...] = ()) -> None:
        self._directory, self._listed = Directory(tables), listed
        rows = [row for row in tables.concepts.to_pylist() if row["id"] in self._directory.homes]
        self._ids = {name.casefold(): row["id"] for row in rows for name in row["synonyms"] or ()}
        self._ids |= {row["name"].casefold(): row["id"] for row in rows}

    def of(
        self, diagnoses: Sequence[Hypothesis], visit: Visit, *, urgent: bool, in_chinese: bool
    ) -> str | None:
        for votes in self._ballots(diagnoses, visit, urgent):
            shares: dict[str, float] = defaultdict(float)
            for department, weight in votes:
                for name, fit in self._fits(department, visit, in_chinese).items():
                    shares[name] += weight * fit
            if shares:
                return max(sorted(shares), key=lambda name: shares[name])
        return None

    def _ballots(
        self, diagnoses: Sequence[Hypothesis], visit: Visit, urgent: bool
    ) -> Iterator[list[tuple[str, float]]]:
        """In order of trust. The name of a site's disease may be all that is known of it."""
        directory = self._directory
        if urgent:
            yield [(_EMERGENCY, 1)]
        for one in diagnoses[:1]:
            homes = directory.homes.get(one.id) or directory.homes.get(
                self._ids.get(one.name.casefold(), ""), []
            )
            yield [(directory.names[home.department], home.share) for home in homes]
            yield _pointed_to(Visit(present=(one.name,)))
        yield _pointed_to(visit)
        yield [(_GENERALIST, 1)]

    def _fits(self, department: str, visit: Visit, in_chinese: bool) -> dict[str, float]:
        if self._listed:
            return dict(mapper_of(self._listed).fit(department, visit.age, visit.sex))
        known = standard(department)
        name = (known.chinese if in_chinese else known.name) if known else department
        return {name: 1} if admits(name, visit.age, visit.sex) else {}


def _pointed_to(visit: Visit) -> list[tuple[str, float]]:
    return [(pointer.department, pointer.weight) for pointer in pointers_in(visit)]
