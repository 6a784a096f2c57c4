"""Which of the graph's departments sees each disease."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from dxgraph.language.chinese import is_chinese
from dxgraph.language.departments import is_other
from dxgraph.schema.triples import TripleTables

# A department that sees less of its family's diseases than this is only a heading, as internal medicine is.
_LEAST_OWN = 0.1


@dataclass(frozen=True)
class Home:
    """A department of a disease. The `share`s of a disease's homes add up to 1."""

    department: str
    share: float
    basis: tuple[str, ...]


class Directory:
    """`homes` leaves out a department where the disease also has a part of it.

    `names` are by id, and `in_use` are those of the departments that see a disease.
    """

    def __init__(self, triples: TripleTables) -> None:
        rows = {row["id"]: row for row in triples.departments.to_pylist()}
        self.names: dict[str, str] = {id: row["name"] for id, row in rows.items()}
        self._chinese: dict[str, str] = {
            id: next(filter(is_chinese, [row["name"], *row["synonyms"]]), row["name"])
            for id, row in rows.items()
        }
        self._above = {id: _ancestors(id, {id: row["parents"] for id, row in rows.items()}) for id in rows}
        origins: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for row in triples.treated_in.to_pylist():
            origins[row["disease"]][row["department"]] = [origin["basis"] for origin in row["origins"]]
        self.homes = {disease: self._narrowest(bases) for disease, bases in origins.items()}
        self.in_use = sorted({self.names[home.department] for own in self.homes.values() for home in own})

    def _narrowest(self, bases: dict[str, list[str]]) -> list[Home]:
        broader = {above for id in bases for above in self._above[id]}
        own = {id: basis for id, basis in bases.items() if id not in broader} or bases
        total = sum(max(len(basis), 1) for basis in own.values())
        return [Home(id, max(len(basis), 1) / total, tuple(sorted(set(basis)))) for id, basis in own.items()]

    def name(self, id: str, *, in_chinese: bool) -> str:
        return self._chinese[id] if in_chinese else self.names[id]

    def own_list(self, *, in_chinese: bool) -> tuple[str, ...]:
        """The departments of a hospital that had just those of the graph."""
        own = Counter(home.department for homes in self.homes.values() for home in homes)
        family = own.copy()
        for id, count in own.items():
            family.update(dict.fromkeys(self._above[id], count))
        kept = (id for id in own if own[id] >= _LEAST_OWN * family[id] and not is_other(self.names[id]))
        return tuple(sorted({self.name(id, in_chinese=in_chinese) for id in kept}))


def _ancestors(id: str, parents: dict[str, list[str]]) -> set[str]:
    found, waiting = set(), list(parents[id])
    while waiting:
        if (one := waiting.pop()) not in found:
            found.add(one)
            waiting += parents.get(one, ())
    return found - {id}
