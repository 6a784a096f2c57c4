"""The built-in lists of diseases."""

import functools

from dxgraph.language.wordlists import section_lines


@functools.cache
def listed(section: str) -> frozenset[str]:
    return frozenset(" ".join(section_lines("complaints/diseases")[section]).split())


@functools.cache
def common_diseases() -> frozenset[str]:
    return listed("very common") | listed("common")


@functools.cache
def in_english() -> dict[str, str]:
    pairs = (line.split(" = ") for line in section_lines("complaints/diseases")["in english"])
    return {name: english for english, names in pairs for name in names.split()}
