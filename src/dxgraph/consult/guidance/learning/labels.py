"""A hospital's labels, and which of them spell one department in different ways."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from dxgraph.consult.guidance.learning.wording import Floats, tokens
from dxgraph.schema.errors import InputError
from dxgraph.schema.visits import Lesson

_MOST_LABELS = 500
_MOST_IN_AN_ANSWER = 20
# Words that say only that a name is a department's.
_TRIMMINGS = re.compile(r"专业|專業|门诊|門診|\b(?:the|department|dept|of|clinic|unit|service)s?\b")


class Labels:
    """The hospital's list and every label in an answer, in a fixed order."""

    def __init__(self, listed: Iterable[str], lessons: Sequence[Lesson]) -> None:
        on_list = set(listed)
        self.names = tuple(sorted(on_list.union(*(lesson.answer for lesson in lessons))))
        _check(self.names, lessons)
        self.off_list = np.array([name not in on_list for name in self.names])
        stems = [" ".join(tokens(spoken(name))).removesuffix(" 科") or name for name in self.names]
        # Each label's department, and each department's first label.
        _, self.first, self.department = np.unique(stems, return_index=True, return_inverse=True)
        self.has_twin = np.bincount(self.department)[self.department] > 1
        self._column = {name: column for column, name in enumerate(self.names)}
        self._membership = np.eye(len(self.first))[self.department]

    def marks(self, sets: Sequence[Collection[str]]) -> NDArray[np.bool_]:
        marks = np.zeros((len(sets), len(self.names)), bool)
        for row, names in enumerate(sets):
            marks[row, [self._column[name] for name in names if name in self._column]] = True
        return marks

    def pooled(self, by_label: Floats | NDArray[np.bool_]) -> Floats:
        """Sums each department's labels."""
        return by_label @ self._membership

    def advised(self, advice: Sequence[Mapping[str, float]]) -> Floats:
        """The advice for each label. One that is off the list gets that of its twin."""
        by_department = np.zeros((len(advice), len(self.first)))
        for row, scores in zip(by_department, advice, strict=True):
            for name, score in scores.items():
                if score > 0 and (column := self._column.get(name)) is not None:
                    row[self.department[column]] = max(row[self.department[column]], min(score, 1))
        return by_department[:, self.department]


def spoken(name: str) -> str:
    """As someone would say it in a dialogue."""
    words = tokens(_TRIMMINGS.sub(" ", unicodedata.normalize("NFKC", name).casefold()))
    return " ".join(word for word in words if word[0].isalnum())


def _check(names: Sequence[str], lessons: Sequence[Lesson]) -> None:
    if not 0 < len(names) <= _MOST_LABELS:
        raise InputError(
            f"The hospital's list and answers name {len(names):,} departments, and 1 to {_MOST_LABELS} "
            "can be learnt",
            "Check that each answer holds only names of departments",
        )
    if any(not 0 < len(set(lesson.answer)) <= _MOST_IN_AN_ANSWER for lesson in lessons):
        raise InputError(
            f"An answer names no department, or more than {_MOST_IN_AN_ANSWER}",
            "Give each row the few departments that were right for it",
        )
