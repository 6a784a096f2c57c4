"""Hospital departments: a built-in tree, and how any hospital's own names stand to it."""

from dxgraph.language.departments.mapper import Mapper
from dxgraph.language.departments.names import admits, is_emergency, is_other, standard
from dxgraph.language.departments.tree import Department, with_ancestors

__all__ = [
    "Department",
    "Mapper",
    "admits",
    "is_emergency",
    "is_other",
    "standard",
    "with_ancestors",
]
