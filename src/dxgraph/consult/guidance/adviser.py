"""The graph's advice: from a visit's words to diseases, to departments, to the hospital's own names."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dxgraph.consult.guidance.directory import Directory
from dxgraph.consult.guidance.pointers import Phrases, pointers_in
from dxgraph.consult.guidance.speech import speaks_chinese
from dxgraph.consult.guidance.suspects import Suspect, Suspects
from dxgraph.language.chinese import fold, is_chinese
from dxgraph.language.departments import Mapper, is_other, standard
from dxgraph.queries.graph import Graph, triple_tables, whole
from dxgraph.schema.guidance import Advice, Reason
from dxgraph.schema.tables import NODES
from dxgraph.schema.triples import DEPARTMENTS, SYMPTOM_LINKS, TREATED_IN, TripleTables
from dxgraph.schema.visits import Visit

# Against a word for one of a department's services, which is worth 1.
_DISEASES, _OWN_NAME = 2.0, 2.0
# Evidence of this weight goes to no department, so that a lone hint does not get a share of 1.
_DOUBT = 0.3
_MOST_REASONS = 5

# A department's name, a weight, and why.
Vote = tuple[str, float, Sequence[Reason]]


class Adviser:
    """Without a graph, only the words that point to departments count."""

    def __init__(self, graph: Graph | None) -> None:
        schemas = (NODES, SYMPTOM_LINKS, TREATED_IN, DEPARTMENTS)
        self.triples = (
            triple_tables(graph) if graph else TripleTables(*(one.empty_table() for one in schemas))
        )
        self.directory = Directory(self.triples)
        self._suspects = Suspects(self.triples, whole(graph)) if graph else None

    def advise(self, visit: Visit, departments: tuple[str, ...]) -> Advice:
        suspects = self._suspects.of(visit) if self._suspects else []
        votes = [*self._by_diseases(suspects, speaks_chinese(visit)), *_by_words(visit, departments)]
        scores, reasons = _counted(votes, mapper_of(departments), visit)
        diseases: dict[str, float] = defaultdict(float)
        for suspect in suspects:
            diseases[suspect.disease] += suspect.weight
        findings = (reason.finding.id for one in suspects for reason in one.reasons if reason.finding)
        return Advice(scores, reasons, dict(diseases), frozenset(findings))

    def _by_diseases(self, suspects: list[Suspect], in_chinese: bool) -> Iterator[Vote]:
        for suspect in suspects:
            for home in self.directory.homes.get(suspect.disease, ()) if suspect.reasons else ():
                shown = self.directory.name(home.department, in_chinese=in_chinese)
                reasons = [replace(one, department=shown, basis=home.basis) for one in suspect.reasons]
                yield self.directory.names[home.department], _DISEASES * suspect.weight * home.share, reasons


def _by_words(visit: Visit, departments: tuple[str, ...]) -> Iterator[Vote]:
    in_chinese = speaks_chinese(visit)
    for pointer in pointers_in(visit):
        known = standard(pointer.department)
        shown = known.chinese if known and in_chinese else pointer.department
        yield pointer.department, pointer.weight, [Reason("words", pointer.words, shown)]
    phrases, owners = _own_names(departments)
    named = {
        owners[phrase]: visit.text[start:end] for (start, end), phrase in phrases.found_in(visit.text).items()
    }
    for name, words in named.items():
        yield name, _OWN_NAME, [Reason("words", words, name)]


def _counted(
    votes: list[Vote], mapper: Mapper, visit: Visit
) -> tuple[dict[str, float], dict[str, tuple[Reason, ...]]]:
    weights: dict[str, float] = defaultdict(float)
    backing: dict[str, list[tuple[float, Sequence[Reason]]]] = defaultdict(list)
    for department, weight, reasons in votes:
        for name, fit in mapper.fit(department, visit.age, visit.sex).items():
            weights[name] += weight * fit
            backing[name].append((weight * fit, reasons))
    total = sum(weights.values()) + _DOUBT
    names = sorted(weights, key=lambda name: (-weights[name], name))
    return {name: round(weights[name] / total, 4) for name in names}, {
        name: _weightiest(backing[name]) for name in names
    }


def _weightiest(backing: list[tuple[float, Sequence[Reason]]]) -> tuple[Reason, ...]:
    """One reason for each of the visit's words. A triple says more than a bare word, so it comes first."""
    ranked = [one for _, some in sorted(backing, key=lambda pair: -pair[0]) for one in some]
    kept: dict[str, Reason] = {}
    for reason in ranked:
        if reason.words not in kept or (kept[reason.words].kind == "words" != reason.kind):
            kept[reason.words] = reason
    return tuple(kept.values())[:_MOST_REASONS]


@functools.lru_cache(maxsize=64)
def mapper_of(departments: tuple[str, ...]) -> Mapper:
    return Mapper(departments)


@functools.lru_cache(maxsize=64)
def _own_names(departments: tuple[str, ...]) -> tuple[Phrases, dict[str, str]]:
    """What a patient may call each department. "Surgery" is far more often what they had."""
    owners = {}
    for name in departments:
        known = standard(name)
        called = [name, name.removesuffix("专业"), *([known.name, *known.synonyms] if known else [])]
        if not is_other(name):
            owners |= {fold(one): name for one in called if is_chinese(one) or one.casefold() != "surgery"}
    return Phrases(filter(None, owners)), owners
