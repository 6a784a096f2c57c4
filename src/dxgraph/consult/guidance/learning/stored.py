"""Learning into a workspace's banks, and opening what was learnt there."""

from collections.abc import Iterable
from dataclasses import dataclass

from dxgraph.consult.guidance.learning.labels import Labels
from dxgraph.consult.guidance.learning.learner import Learner
from dxgraph.kb.banks import Banks, Hospital
from dxgraph.kb.workspace import Workspace
from dxgraph.schema.visits import Lesson

# Raise it when a change to this package would fit other numbers. Stored fits are then made again.
_METHOD = 3


@dataclass(frozen=True)
class Learnt:
    """What became of the lessons given, and the size of each bank afterwards.

    `left_out` are those that tombstones cover.
    """

    hospital: Hospital
    added: int
    replaced: int
    unchanged: int
    left_out: int
    experiences: int
    reflections: int


def learn(
    workspace: Workspace, departments: Iterable[str], lessons: Iterable[Lesson], name: str = ""
) -> Learnt:
    """Adds lessons to the banks of the hospital that has these departments, and fits all that it has."""
    listed = tuple(departments)
    hospital, intake = Banks(workspace).add(listed, lessons, name, check=lambda every: Labels(listed, every))
    learner = open_learner(workspace, hospital)
    reflections = len(learner.mistakes)
    return Learnt(hospital, *intake, len(learner.arrays["guesses"]) - reflections, reflections)


def open_learner(workspace: Workspace, hospital: Hospital) -> Learner:
    """Fits again if the lessons have changed since the last fit."""
    banks = Banks(workspace)
    lessons, edition = banks.edition(hospital)
    arrays = banks.fit(hospital, edition, _METHOD)
    learner = Learner(hospital.departments, lessons, arrays)
    if arrays is None and lessons:
        banks.keep_fit(hospital, edition, _METHOD, learner.arrays)
    return learner
