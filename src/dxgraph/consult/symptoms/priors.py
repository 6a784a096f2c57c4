"""How likely each disease is before any symptom is heard, and who can have it."""

from collections import defaultdict

import numpy as np

from dxgraph.consult.arrays import Floats, Matrix, matrix
from dxgraph.consult.symptoms.catalogue import Catalogue
from dxgraph.language.chinese import is_chinese
from dxgraph.language.complaints.diseases import common_diseases, in_english, listed
from dxgraph.schema.visits import Sex

_LONGEST_KIND = 12
# The youngest and oldest who can have a disease with this notion in its name.
_AGES = {"新生儿": (0, 0.25), "小儿": (0, 18), "老年": (55, 200), "妊娠": (12, 58), "产后": (12, 58)}
_AGES |= {"更年期": (35, 200), "月经": (8, 62), "阳痿": (14, 200), "早泄": (14, 200), "前列腺": (14, 200)}
_SAID_IF_SO = ("新生儿", "小儿", "老年", "妊娠", "产后")


def subtypes(catalogue: Catalogue) -> Matrix:
    """A row for each disease, marking those whose names end with its own, as 急性胃炎 does with 胃炎."""
    by_name: dict[str, list[int]] = defaultdict(list)
    names = [shown[1].lower() for shown in catalogue.diseases.shown]
    for number, name in enumerate(names):
        by_name[name].append(number)
    pairs = [
        (kind, number)
        for number, name in enumerate(names)
        for cut in range(1, len(name) - 1)
        if not name.isascii() or name[cut - 1] == " "
        for kind in by_name.get(name[cut:], ())
    ]
    return matrix([kind for kind, _ in pairs], [one for _, one in pairs], 1, (len(names), len(names)))


def commonness(catalogue: Catalogue, narrower: Matrix) -> dict[str, Floats]:
    diseases = catalogue.diseases
    tables: list[set[str]] = [set() for _ in diseases.ids]
    for disease, (_, _, _, files) in zip(catalogue.disease, catalogue.rows, strict=True):
        tables[disease].update(files or ())
    translated = {english: name for name, english in in_english().items() if name in common_diseases()}
    chinese = [translated.get(shown[1], shown[1]) for shown in diseases.shown]
    findings = {name for own in catalogue.findings.names for name in own}
    length = [len(name) if is_chinese(name) else 2 * len(name.split()) + 1 for name in chinese]
    return {
        "tables": np.log1p([len(own) for own in tables]),
        "symptoms": np.log1p(np.diff(catalogue.starts)),
        "subtypes": np.log1p(narrower.sum(axis=1)),
        "name length": np.log(np.clip(length, 3, _LONGEST_KIND)),
        "only a symptom": np.array(
            [
                name in findings and meaning.is_only_a_symptom and name not in common_diseases()
                for name, meaning in zip(chinese, diseases.meanings, strict=True)
            ],
            float,
        ),
        "very common": np.array([name in listed("very common") for name in chinese], float),
        "common": np.array([name in listed("common") for name in chinese], float),
    }


class Eligibility:
    """Reads age and sex in the names of diseases."""

    def __init__(self, catalogue: Catalogue) -> None:
        diseases = catalogue.diseases
        notions = [meaning.core | meaning.settings for meaning in diseases.meanings]
        self._with = {notion: np.array([notion in own for own in notions], bool) for notion in _AGES}
        names = [" ".join(shown).lower() for shown in diseases.shown]

        def only(who: str) -> Floats:
            parts, words = listed(f"only {who}"), listed(f"names for {who}")
            return np.array(
                [
                    not parts.isdisjoint(own) or any(word in name for word in words)
                    for own, name in zip(notions, names, strict=True)
                ],
                bool,
            )

        women, men = only("women"), only("men")
        said_male = np.array([name.startswith(("男", "male ")) for name in names], bool)
        self._barred = {
            "male": np.logical_and(women, ~np.logical_or(men, said_male)),
            "female": np.logical_and(men, np.logical_not(women)) | said_male,
        }

    def features(
        self, age: float | None, sex: Sex | None, settings: set[str]
    ) -> tuple[Floats, dict[str, Floats]]:
        """Which are ruled out, and which are for a group that the patient is, or is not said to be, in."""
        barred = self._barred[sex].copy() if sex else np.zeros_like(self._barred["male"])
        unsaid, fitting = np.zeros(len(barred)), np.zeros(len(barred))
        for notion, (youngest, oldest) in _AGES.items():
            if age is not None and not youngest <= age <= oldest:
                barred |= self._with[notion]
            elif notion in _SAID_IF_SO:
                said = notion in settings or (age is not None and notion in ("新生儿", "小儿"))
                (fitting if said else unsaid)[self._with[notion]] = 1
        return barred, {"for the patient's group": fitting, "for another group": unsaid}
