"""What a department's name says: its specialties, and whom it admits."""

import functools
from dataclasses import dataclass

from dxgraph.language.departments.terms import Term, terms_of
from dxgraph.language.departments.tree import (
    BRANCHES,
    EMERGENCY,
    MEDICINE,
    OTHER,
    PEDIATRICS,
    SURGERY,
    TCM,
    Department,
    department,
    lineage,
    specialties,
)


@dataclass(frozen=True)
class Clinic:
    """A specialty, maybe as a branch of others: 小儿骨科 is Orthopedics `under` Pediatrics."""

    specialty: str
    under: frozenset[str] = frozenset()

    def is_in(self, name: str) -> bool:
        return any(name in lineage(one) for one in (self.specialty, *self.under))

    def admits(self, age: float | None, sex: str | None) -> bool:
        return all(specialties()[one].admits(age, sex) for one in (self.specialty, *self.under))


@dataclass(frozen=True)
class Meaning:
    """It is `exact` if the name means its one clinic, and nothing more or less."""

    clinics: tuple[Clinic, ...]
    exact: bool


def standard(name: str) -> Department | None:
    """The built-in department that a name means, as "Cardiologist" and "心内科" mean Cardiology."""
    meant = meaning(name)
    if not meant.exact:
        return None
    [clinic] = meant.clinics
    if not clinic.under:
        return department(clinic.specialty)
    branch, *more = clinic.under
    return department(clinic.specialty, branch) if branch in BRANCHES and not more else None


def admits(name: str, age: float | None, sex: str | None) -> bool:
    """False only if the name rules the patient out. `age` is in years."""
    clinics = meaning(name).clinics
    return not clinics or any(clinic.admits(age, sex) for clinic in clinics)


def is_emergency(name: str) -> bool:
    """Whether it takes emergencies of any kind, which an emergency dentist does not."""
    general = (EMERGENCY, MEDICINE, SURGERY)
    return any(one.is_in(EMERGENCY) and one.specialty in general for one in meaning(name).clinics)


def is_other(name: str) -> bool:
    return meaning(name).clinics == (Clinic(OTHER),)


@functools.lru_cache(maxsize=10_000)
def meaning(name: str) -> Meaning:
    clinics: list[Clinic] = []
    exact = True
    carried: frozenset[str] = frozenset()
    for terms in terms_of(name):
        named, lost = _specialties(terms)
        prefixes = _narrowest([term.specialty for term in terms if term.role == "prefix"])
        exact = exact and not lost and all(term.role not in ("covers", "unknown") for term in terms)
        if named:
            # The first word of "pediatric hematology and oncology" holds for both.
            carried = frozenset(prefixes) or carried
            clinics += [
                Clinic(one, frozenset(kind for kind in carried if kind not in lineage(one))) for one in named
            ]
        elif prefixes:
            first, *others = sorted(
                prefixes, key=lambda one: (one != EMERGENCY, one == TCM, one != PEDIATRICS)
            )
            clinics.append(Clinic(first, frozenset(others)))
    distinct = tuple(dict.fromkeys(clinics))
    return Meaning(distinct, exact and len(distinct) == 1)


def _specialties(terms: list[Term]) -> tuple[list[str], bool]:
    """Those that one part of a name stands for, and whether a word's meaning was lost on the way."""
    found = [term.specialty for term in terms if term.role in ("same", "covers")]
    if SURGERY in found:
        found = [specialties()[one].surgical or one for one in found]
    named = _narrowest(found)
    # Beside a specialty, "medicine" and "other" name no second one, and gynecologic imaging is for women.
    kept = [one for one in named if one not in (MEDICINE, SURGERY, OTHER)] or named
    kept = [one for one in kept if specialties()[one].sex != "any"] or kept
    lost = set(named) - set(kept)
    if not any(SURGERY in lineage(one) for one in kept):
        lost.discard(MEDICINE)
    return kept, bool(lost)


def _narrowest(names: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(names))
    return [one for one in distinct if not any(one != other and one in lineage(other) for other in distinct)]
