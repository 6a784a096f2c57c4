"""Gives a ranking by symptoms the form of a differential."""

import functools
import math
from collections.abc import Sequence

from dxgraph.consult.atlas import Atlas
from dxgraph.consult.ranker import NO_OPTION, judged
from dxgraph.consult.symptoms.listing import written
from dxgraph.consult.symptoms.ranker import SymptomRanker
from dxgraph.consult.symptoms.results import RankedDisease, SymptomMatch, Words
from dxgraph.schema.diagnosis import Diagnosis, Differential, Echo, Ground, Source
from dxgraph.schema.results import Concept
from dxgraph.schema.triples import TripleTables
from dxgraph.schema.visits import Visit

_LEAST_SHARE = 1e-30


class SymptomDiagnoser:
    """`atlas` has the explanations of those links that are units. Nothing is indexed until the first case."""

    def __init__(self, tables: TripleTables, atlas: Atlas | None) -> None:
        self._tables, self._atlas = tables, atlas

    @functools.cached_property
    def ranker(self) -> SymptomRanker:
        return SymptomRanker(self._tables)

    @functools.cached_property
    def _units(self) -> dict[str, int]:
        ids = self._atlas.units["id"].to_pylist() if self._atlas else []
        return {id: number for number, id in enumerate(ids)}

    def differential(self, case: Visit, top: int, options: Sequence[str]) -> Differential:
        _, starts = written(case)
        if not options:
            return judged(
                [self._diagnosis(one, one.name, starts) for one in self.ranker.rank(case, top).diseases]
            )
        meant = dict(zip(options, self.ranker.choose(case, options), strict=True))
        known = [self._diagnosis(one, option, starts) for option, one in meant.items() if one]
        known.sort(key=lambda one: (-(one.score or 0), one.name))
        unknown = [Diagnosis(None, option, None) for option, one in meant.items() if not one]
        return judged([*known, *unknown]) if known else Differential(unknown, False, NO_OPTION)

    def _diagnosis(self, disease: RankedDisease, name: str, starts: dict[str, int]) -> Diagnosis:
        reasons, against = (
            [self.ground(match, disease, starts) for match in matches]
            for matches in (disease.matches, disease.against)
        )
        source = Source("", disease.name, "", "")
        return Diagnosis(
            disease.id,
            name,
            round(math.log(max(disease.score, _LEAST_SHARE)), 3),
            reasons,
            against,
            unconfirmed=any(one.status == "unconfirmed" for one in (*reasons, *against)),
            echoes=[Echo(*_offsets(one, starts), one.text, source) for one in disease.like_its_name],
        )

    def ground(self, match: SymptomMatch, disease: RankedDisease, starts: dict[str, int]) -> Ground:
        sources = [Source(table, table, "", "") for table in match.tables]
        explanation = f"{match.name} is listed as a symptom of {disease.name}"
        unit = None if match.status == "imported" else self._units.get(match.unit)
        if self._atlas and unit is not None:
            explanation, sources = self._atlas.value(unit, "explanation"), self._atlas.sources(unit) + sources
        return Ground(
            *_offsets(match, starts),
            match.text,
            "" if unit is None else match.unit,
            explanation,
            Concept(match.finding, match.name),
            "symptom",
            match.status,
            None if unit is None else match.confidence,
            "same" if match.similarity == 1 else "paraphrase",
            sources,
        )


def _offsets(words: Words, starts: dict[str, int]) -> tuple[int, int]:
    start = starts[words.text] if words.start is None else words.start
    return start, start + len(words.text)
