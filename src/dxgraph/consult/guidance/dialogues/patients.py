"""The ages and sexes that a disease, a symptom or a department fits."""

import functools
import re
import tomllib
from importlib import resources
from typing import NamedTuple

from dxgraph.language.departments import admits
from dxgraph.schema.visits import Sex

NEWBORN_DAYS = 10


class Patient(NamedTuple):
    """`years` is 0 for a newborn."""

    years: int
    sex: Sex

    @property
    def age(self) -> float:
        return self.years or round(NEWBORN_DAYS / 365, 3)


_SEXES: tuple[Sex, ...] = ("female", "male")
_EVERYONE = frozenset(Patient(years, sex) for years in range(91) for sex in _SEXES)


@functools.cache
def _limits() -> list[tuple[re.Pattern[str], frozenset[Patient]]]:
    limits = []
    for rule in tomllib.loads((resources.files(__package__) / "data/patients.toml").read_text("utf-8"))[
        "only"
    ]:
        youngest, oldest = rule.get("ages", (0, 90))
        fitting = (
            one
            for one in _EVERYONE
            if youngest <= one.years <= oldest and rule.get("sex", one.sex) == one.sex
        )
        limits.append((re.compile(rule["names"], re.IGNORECASE), frozenset(fitting)))
    return limits


def who_can_have(name: str) -> frozenset[Patient]:
    limits = [fitting for names, fitting in _limits() if names.search(name)]
    return _EVERYONE.intersection(*limits) if limits else _EVERYONE


@functools.lru_cache(maxsize=2_000)
def who_can_attend(department: str) -> frozenset[Patient]:
    return frozenset(one for one in _EVERYONE if admits(department, one.age, one.sex))
