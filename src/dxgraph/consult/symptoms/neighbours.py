"""What a disease may borrow from others, since a table gives it only a handful of symptoms."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from dxgraph.consult.arrays import Floats, Matrix, matrix
from dxgraph.consult.symptoms.catalogue import Catalogue
from dxgraph.language.complaints.glossary import glossary
from dxgraph.language.complaints.meaning import Meaning

_EACH_STEP_UP = 0.5
_NAME_IN_SYMPTOMS = 5


class Neighbours:
    def __init__(self, catalogue: Catalogue, narrower: Matrix, treated_in: pa.Table) -> None:
        diseases = catalogue.diseases
        self._kin = _averaging(narrower, 1) + 0.5 * _averaging(narrower.T.tocsr(), 0)
        departments = sorted(set(treated_in["department"].to_pylist()))
        number = {id: at for at, id in enumerate(departments)}
        sees = matrix(
            [number[id] for id in treated_in["department"].to_pylist()],
            [diseases.number[id] for id in treated_in["disease"].to_pylist()],
            1,
            (len(departments), len(diseases)),
        )
        self._seen_by, self._sees = _averaging(sees, 20), _averaging(sees.T.tocsr(), 0)
        known = glossary()
        places = [notion for notion, kind in known.kinds.items() if kind in ("part", "tissue")]
        self._place = {place: at for at, place in enumerate(places)}
        shape = (len(diseases), len(catalogue.findings))
        counts = matrix(catalogue.disease, catalogue.finding, 1, shape) @ self._places(
            catalogue.findings.meanings
        )
        counts += _NAME_IN_SYMPTOMS * self._places(diseases.meanings)
        totals = np.diff(catalogue.starts) + _NAME_IN_SYMPTOMS
        self._sited = (sparse.diags_array(1 / totals) @ counts).tocsr()

    def kin(self, fit: Floats) -> Floats:
        """The mean fit of a disease's subtypes, and of what it is a subtype of."""
        return np.asarray(self._kin @ fit)

    def department(self, fit: Floats) -> Floats:
        """The mean fit of all that a disease's departments see."""
        return np.asarray(self._sees @ (self._seen_by @ fit))

    def place(self, phrase: Meaning) -> Floats:
        """How much of a disease's name and symptoms are in the same part of the body."""
        where = np.zeros(len(self._place))
        for place, weight in _places_in(phrase).items():
            where[self._place[place]] = weight
        return np.asarray(self._sited @ where)

    def _places(self, meanings: list[Meaning]) -> Matrix:
        cells = [
            (row, self._place[place], weight)
            for row, meaning in enumerate(meanings)
            for place, weight in _places_in(meaning).items()
        ]
        rows, columns, weights = zip(*cells, strict=True) if cells else ((), (), ())
        return matrix(rows, columns, weights, (len(meanings), len(self._place)))


def _places_in(meaning: Meaning) -> dict[str, float]:
    weights = dict.fromkeys(meaning.tissues, _EACH_STEP_UP)
    for part in meaning.parts:
        for whole, steps in glossary().wholes[part].items():
            weights[whole] = max(weights.get(whole, 0), _EACH_STEP_UP**steps)
    return weights | dict.fromkeys(meaning.parts, 1.0)


def _averaging(members: Matrix, more: int) -> Matrix:
    """Takes the mean over each row's members, as if it had `more` that count for nothing."""
    return (sparse.diags_array(1 / np.maximum(members.sum(axis=1) + more, 1)) @ members).tocsr()
