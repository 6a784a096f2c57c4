"""A reason to think that a department sees a disease, and the choice among such reasons."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from dxgraph.language.departments.tree import GENETICS, INFECTIONS, NEONATOLOGY, ONCOLOGY, PEDIATRICS, lineage

# Strong clues bring in a department alone. Fair ones do if nothing is stronger, and weak ones only add.
STRONG, FAIR, WEAK = 3, 2, 1
MOST_DEPARTMENTS = 3
_MOST_OF_A_BASIS = 2
# Patients go to the organ's department first, where the clues are even, and to the geneticist last.
_SECOND = (INFECTIONS, NEONATOLOGY, ONCOLOGY, PEDIATRICS)
_TREAT_OWN_INFECTIONS = {"Dentistry", "Dermatology", "Eye and ENT", "Gynecology", "Urology"}


@dataclass(frozen=True, order=True)
class Clue:
    """`specialty` is a name in the built-in tree. The fields after `weight` are those of an origin."""

    specialty: str
    weight: int
    basis: Literal["corpus", "vocabulary", "name"]
    via: str = ""
    source: str = ""
    title: str = ""
    ref: str = ""
    quote: str = ""


def strongest(clues: Iterable[Clue]) -> list[Clue]:
    """A few for each department and basis, no two from one article, whatever order they came in."""
    kept: dict[tuple[str, str], dict[tuple[str, str, str], Clue]] = defaultdict(dict)
    for clue in sorted(clues, key=lambda clue: (-clue.weight, len(clue.quote), clue)):
        alike = kept[clue.specialty, clue.basis]
        if len(alike) < _MOST_OF_A_BASIS:
            alike.setdefault((clue.source, clue.title, clue.via), clue)
    return [clue for alike in kept.values() for clue in alike.values()]


def chosen(clues: Iterable[Clue]) -> dict[str, list[Clue]]:
    """The departments that see a disease, best first, each with its clues."""
    by_specialty: dict[str, list[Clue]] = defaultdict(list)
    for clue in strongest(clues):
        by_specialty[clue.specialty].append(clue)
    totals = {name: _total(own) for name, own in by_specialty.items()}
    needed = min(max([FAIR, *totals.values()]), STRONG)
    ranked = [name for name in totals if totals[name] >= needed]
    ranked.sort(key=lambda name: (name == GENETICS, -totals[name], name in _SECOND, name))
    if ranked and not _TREAT_OWN_INFECTIONS.isdisjoint(lineage(ranked[0])):
        ranked = [name for name in ranked if name != INFECTIONS]
    # An inherited disease that is no one organ's is the geneticist's.
    ranked = ranked or [name for name in totals if name == GENETICS]
    return {name: by_specialty[name] for name in ranked[:MOST_DEPARTMENTS]}


def _total(clues: list[Clue]) -> int:
    """Two classes count as one, since a vocabulary often says the same twice."""
    classes = [clue.weight for clue in clues if clue.basis == "vocabulary"]
    return max(classes, default=0) + sum(clue.weight for clue in clues if clue.basis != "vocabulary")
