"""What the lessons say about a visit: several views of its words, each scored for every department."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from dxgraph.consult.guidance.learning import ridge, wording
from dxgraph.consult.guidance.learning.labels import Labels, spoken
from dxgraph.consult.guidance.learning.term_odds import TermOdds
from dxgraph.consult.guidance.learning.wording import Floats, Weighting, counts
from dxgraph.schema.visits import Lesson, Visit

VIEWS = ("whole", "opening", "sequel", "facts")
# How much age and sex count beside the words.
_FACTS = 0.25
# Besides its departments, each view predicts an answer's form.
_FORMS = ("one", "two", "more", "size", "off_list", "other_spelling")

Views = Mapping[str, sparse.csr_matrix]


@dataclass(frozen=True)
class Evidence:
    """For some visits: named signs for each label, and the signs of an answer's size.

    `tried` is how many lessons have each label's department as their answer, or were advised to go there.
    """

    signs: dict[str, Floats]
    size_signs: Floats
    tried: Floats


class Witness:
    """Gives evidence from lessons. `coefficients` spare the solving, if they are known for these lessons."""

    def __init__(
        self, labels: Labels, lessons: Sequence[Lesson], coefficients: Mapping[str, Floats] | None = None
    ) -> None:
        self._labels, self._lessons = labels, lessons
        self.answers = labels.marks([lesson.answer for lesson in lessons])
        self._is_single = self.answers.sum(axis=1, keepdims=True) == 1
        self._departments = np.minimum(labels.pooled(self.answers), 1)
        self.advice = labels.advised([lesson.advice for lesson in lessons])
        leading = self.advice * (self.advice == self.advice.max(axis=1, keepdims=True))
        self._tried = np.maximum(self._departments[:, labels.department], leading)
        counted = _counted([lesson.visit for lesson in lessons])
        self._weightings = {view: Weighting(counted[view]) for view in VIEWS}
        self._names = self._name_terms()
        self._lesson_terms = counted["whole"]
        self.vectors = self._weighed(counted)
        self._odds = {view: TermOdds(self.vectors[view], self._departments) for view in ("whole", "opening")}
        self._left_out: dict[str, Floats] = {}
        if coefficients is None:
            coefficients, targets = {}, self._targets()
            for view in VIEWS:
                coefficients[view], self._left_out[view] = ridge.solve(self.vectors[view], targets)
        self.coefficients = {view: coefficients[view] for view in VIEWS}
        self._weights = {view: self.vectors[view].T @ coefficients[view] for view in VIEWS}

    def about(self, visits: Sequence[Visit], advice: Floats) -> tuple[Evidence, Floats]:
        """With each visit's similarity to each lesson."""
        counted = _counted(visits)
        vectors = self._weighed(counted)
        predicted = {view: vectors[view] @ self._weights[view] for view in VIEWS}
        odds = {view: odds.of(vectors[view]) for view, odds in self._odds.items()}
        evidence = self._evidence(visits, counted["whole"], advice, predicted, odds, None)
        return evidence, (self.vectors["whole"] @ vectors["whole"].T).T.toarray()

    def about_lessons(self, rows: slice) -> Evidence:
        """For each of these lessons, from all the others."""
        visits = [lesson.visit for lesson in self._lessons[rows]]
        predicted = {view: self._left_out[view][rows] for view in VIEWS}
        odds = {view: odds.left_out(rows) for view, odds in self._odds.items()}
        return self._evidence(visits, self._lesson_terms[rows], self.advice[rows], predicted, odds, rows)

    def _evidence(
        self,
        visits: Sequence[Visit],
        terms: sparse.csr_matrix,
        advice: Floats,
        predicted: Mapping[str, Floats],
        odds: Mapping[str, tuple[Floats, Floats]],
        own: slice | None,
    ) -> Evidence:
        labels, shape = self._labels, advice.shape

        def in_others(marks: Floats) -> Floats:
            return np.broadcast_to(marks.sum(axis=0) - (marks[own] if own else 0), shape)

        forms = {view: predicted[view][:, -len(_FORMS) :] for view in VIEWS}
        named = (terms.sign() @ self._names).toarray()[:, labels.department]
        spelling = labels.has_twin * np.where(labels.off_list, 1.0, -1.0)
        signs = {
            **{view: predicted[view][:, labels.department] for view in VIEWS},
            **{f"{view}_odds": odds[view][0][:, labels.department] for view in odds},
            **{f"{view}_telling": odds[view][1][:, labels.department] for view in odds},
            "advice": advice,
            "named": named,
            "named_in_full": named**4,
            "often_alone": _rate(in_others(1.0 * (self.answers & self._is_single))),
            "often_with_others": _rate(in_others(1.0 * (self.answers & ~self._is_single))),
            "off_list": np.broadcast_to(1.0 * labels.off_list, shape),
            "other_spelling": np.broadcast_to(1.0 * (labels.off_list & labels.has_twin), shape),
            "off_list_style": labels.off_list * forms["whole"][:, [-2]],
            "spelling_style": spelling * forms["whole"][:, [-1]],
            "spelling_style_of_sequel": spelling * forms["sequel"][:, [-1]],
            "spelling_of_complaint": spelling
            * np.array([not wording.sequel(one) for one in visits])[:, None],
        }
        leaders = [_leaders(signs[name][:, labels.first]) for name in ("whole", "opening", "sequel", "named")]
        shapes = np.reshape([_shape(one) for one in visits], (len(visits), len(_shape(Visit()))))
        size_signs = np.hstack([*forms.values(), *leaders, shapes])
        return Evidence(signs, size_signs, in_others(self._tried))

    def _targets(self) -> Floats:
        size = self.answers.sum(axis=1)
        off_list = self.answers & self._labels.off_list
        respelt = off_list & self._labels.has_twin
        forms = np.column_stack([size == 1, size == 2, size > 2, size, off_list.any(1), respelt.any(1)])
        centred = forms - forms.sum(axis=0) / max(len(forms), 1)
        return np.hstack([self._departments / np.sqrt(size)[:, None], centred])

    def _weighed(self, counted: Views) -> Views:
        vectors = {view: self._weightings[view].vectors(counted[view]) for view in VIEWS}
        lengths = np.sqrt(1 + _FACTS**2 * np.minimum(np.diff(counted["facts"].indptr), 1), dtype=np.float32)
        for view in ("whole", "opening"):
            joined = sparse.hstack([vectors[view], _FACTS * vectors["facts"]], format="csr")
            vectors[view] = (sparse.diags(1 / lengths) @ joined).astype(np.float32)
        return vectors

    def _name_terms(self) -> sparse.csr_matrix:
        """The share of each department's name that a term is. Rare terms that only it has count most."""
        names = counts([wording.terms(spoken(self._labels.names[first])) for first in self._labels.first])
        sharing = np.bincount(names.indices)[names.indices]
        names.data = self._weightings["whole"].rarity(names.indices).astype(float) ** 2 / sharing**2
        names.data /= np.repeat(np.asarray(names.sum(axis=1)).ravel(), np.diff(names.indptr))
        return names.T.tocsr()


def _counted(visits: Sequence[Visit]) -> Views:
    parts = {"whole": wording.whole, "opening": wording.opening, "sequel": wording.sequel}
    views = {view: counts([wording.terms(part(one)) for one in visits]) for view, part in parts.items()}
    return views | {"facts": counts([wording.facts(one) for one in visits])}


def _rate(times: Floats) -> Floats:
    return np.asarray(np.log((times + 0.3) / (times.mean(axis=1, keepdims=True) + 0.3)) / 4)


def _leaders(scores: Floats) -> Floats:
    return -np.sort(-np.pad(scores, ((0, 0), (0, 2))), axis=1)[:, :3]


def _shape(visit: Visit) -> list[float]:
    """Long dialogues that list many complaints tend to have several departments."""
    opening, sequel, staff = (
        wording.tokens(part(visit)) for part in (wording.opening, wording.sequel, wording.staff)
    )
    turns = len(visit.turns)
    return [
        *np.log1p([len(opening) + len(sequel), len(opening), len(sequel), len(staff), turns]),
        *np.log1p(
            [opening.count(",") + opening.count("、"), staff.count("?"), staff.count("。") + staff.count(".")]
        ),
        turns <= 1,
        turns == 2,
        not sequel,
        bool(turns and visit.text[visit.turns[-1][1] :].strip()),
        visit.age is None,
    ]
