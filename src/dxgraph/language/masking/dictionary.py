"""English words and people's names, in lower case and without accents. Sources are in `data/NOTICE`."""

import functools
import gzip
import json
import unicodedata
from importlib import resources
from typing import NamedTuple

from dxgraph.language.wordlists import phrases


class Dictionary(NamedTuple):
    """`names` are of people and places, and `given` the commonest first names."""

    english: frozenset[str]
    names: frozenset[str]
    given: frozenset[str]


def listed(section: str) -> frozenset[str]:
    return phrases("masking", section)


def plain(word: str) -> str:
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.lower().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@functools.cache
def dictionary() -> Dictionary:
    lists = json.loads(
        gzip.decompress((resources.files(__package__) / "data/dictionary.json.gz").read_bytes())
    )
    given = listed("given name").union(lists["given"])
    return Dictionary(frozenset(lists["english"]), given.union(lists["names"]), given)
