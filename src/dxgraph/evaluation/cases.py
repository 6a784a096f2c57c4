"""Cases with known diagnoses, as the tasks on diagnosis use them."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Case:
    """Any of `diagnoses` is right. `differential` gives the observations that support each diagnosis.

    `group` names its file. `category` holds every name that counts as being of the right category.
    """

    group: str
    id: str
    text: str
    diagnoses: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    differential: dict[str, list[str]] = field(default_factory=dict)
    category: list[str] = field(default_factory=list)
