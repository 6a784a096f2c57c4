"""What a patient would call a finding."""

import functools
import re
from pathlib import Path

from dxgraph.ingest.obo import builtin_hpo_path

_TERM = re.compile(r"^name: (.*)\n((?:.+\n)*)", re.MULTILINE)
_LAY_SYNONYM = re.compile(r'^synonym: "(.*)" EXACT layperson', re.MULTILINE)


def in_lay_words(name: str) -> str:
    """Its own name, if that is a lay one or none is known. Only an abbreviation keeps its capitals."""
    key = name.casefold()
    words = _own().get(key) or _of_hpo().get(key) or name
    first = words.partition(" ")[0]
    is_proper = first[1:] != first[1:].lower() or re.search(r"'s\b|\b(?:sign|syndrome|disease)$", words)
    return words if is_proper else words[:1].lower() + words[1:]


@functools.cache
def _own() -> dict[str, str]:
    lines = (Path(__file__).parent / "data" / "lay_words.txt").read_text("utf-8").splitlines()
    return {name: words for name, _, words in (line.partition(" = ") for line in lines if line[0] != "#")}


@functools.cache
def _of_hpo() -> dict[str, str]:
    """Of several synonyms, the one with the shortest words is taken for the plainest."""
    found = {}
    for name, lines in _TERM.findall(builtin_hpo_path().read_text("utf-8")):
        synonyms = _LAY_SYNONYM.findall(lines)
        if synonyms and name not in synonyms:
            found[name.casefold()] = min(synonyms, key=lambda one: (max(map(len, one.split())), len(one)))
    return found
