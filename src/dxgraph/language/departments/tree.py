"""The built-in departments, read from `data/departments.txt`."""

import functools
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from dxgraph.language.wordlists import phrases_in, section_lines

MEDICINE, SURGERY, GENERAL_PRACTICE = "Internal Medicine", "Surgery", "General Practice"
PEDIATRICS, NEONATOLOGY = "Pediatrics", "Neonatology"
EMERGENCY, TCM, OTHER = "Emergency Medicine", "Traditional Chinese Medicine", "Other"
GENETICS, INFECTIONS, ONCOLOGY = "Medical Genetics", "Infectious Diseases", "Oncology"

# Any specialty may have a branch of these kinds. How its name starts, in each language.
BRANCHES = {PEDIATRICS: ("Pediatric", "小儿"), TCM: ("TCM", "中医")}


@dataclass(frozen=True)
class Department:
    """`parents` are ids. `synonyms` start with the Chinese name."""

    id: str
    name: str
    chinese: str
    synonyms: tuple[str, ...]
    parents: tuple[str, ...]


@dataclass(frozen=True)
class Specialty:
    """A section of the data file, which explains the fields. It refers to others by name."""

    name: str
    chinese: str
    parents: tuple[str, ...]
    same: tuple[str, ...]
    covers: tuple[str, ...]
    prefixes: tuple[str, ...]
    close: tuple[str, ...]
    near: tuple[str, ...]
    surgical: str
    youngest: float
    too_old: float
    sex: str
    support: bool

    def admits(self, age: float | None, sex: str | None) -> bool:
        is_of_age = age is None or self.youngest <= age < self.too_old
        return is_of_age and (sex is None or self.sex in ("any", sex))


@functools.cache
def specialties() -> dict[str, Specialty]:
    sections = {
        name: dict(line.split(" = ", 1) for line in lines)
        for name, lines in section_lines("departments").items()
    }

    def listed(name: str, key: str) -> tuple[str, ...]:
        return tuple(phrases_in(sections[name].get(key, "")))

    def inherited(name: str, key: str, default: str) -> str:
        parents = listed(name, "in")
        return sections[name].get(key) or (inherited(parents[0], key, default) if parents else default)

    def specialty(name: str) -> Specialty:
        youngest, too_old = inherited(name, "ages", "0-").split("-")
        return Specialty(
            name,
            sections[name]["chinese"],
            parents=listed(name, "in"),
            same=listed(name, "same"),
            covers=listed(name, "covers"),
            prefixes=listed(name, "prefix"),
            close=listed(name, "close"),
            near=listed(name, "near"),
            surgical=sections[name].get("surgical", ""),
            youngest=float(youngest),
            too_old=float(too_old or math.inf),
            sex=inherited(name, "sex", "any"),
            support="support" in sections[name],
        )

    return {name: specialty(name) for name in sections}


@functools.cache
def lineage(name: str) -> dict[str, int]:
    """A specialty and all that it is part of, each with the fewest steps up to it."""
    steps = {name: 0}
    for parent in specialties()[name].parents:
        for above, more in lineage(parent).items():
            steps[above] = min(more + 1, steps.get(above, more + 1))
    return steps


def department(name: str, branch: str = "") -> Department:
    """A specialty as a department, or its branch of one of the kinds in `BRANCHES`."""
    specialty = specialties()[name]
    if not branch:
        # Bare stems such as "heart" and "心" serve to read names, and are none themselves.
        names = [one for one in specialty.same if one.endswith(("科", "ology", "ist", "ician"))]
        if name.endswith("ology") and " and " not in name:
            names.append(name.lower().removesuffix("y") + "ist")
        parents = tuple(map(_id, specialty.parents))
        return Department(_id(name), name, specialty.chinese, (specialty.chinese, *names), parents)
    english, chinese = BRANCHES[branch]
    full, chinese = f"{english} {name}", chinese + specialty.chinese
    is_surgical = branch == PEDIATRICS and name != SURGERY and SURGERY in lineage(name)
    parent = f"{english} {SURGERY}" if is_surgical else branch
    return Department(_id(full), full, chinese, (chinese,), (_id(parent),))


def with_ancestors(ids: Iterable[str]) -> list[Department]:
    """The built-in departments that have these ids, and all that they are part of, in order of id."""
    found: dict[str, Department] = {}
    waiting = list(ids)
    while waiting:
        if (id := waiting.pop()) not in found and id in _by_id():
            found[id] = _by_id()[id]
            waiting += found[id].parents
    return [found[id] for id in sorted(found)]


@functools.cache
def _by_id() -> dict[str, Department]:
    every = (department(name, branch) for branch in (*BRANCHES, "") for name in specialties())
    return {one.id: one for one in every}


def _id(name: str) -> str:
    return "DEPT:" + re.sub(r"[^a-z]+", "_", name.lower().replace("'", ""))
