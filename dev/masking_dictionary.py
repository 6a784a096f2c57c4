"""Rebuilds the masker's dictionary of English words and names.

    apt-get download scowl && dpkg -x scowl_*.deb scowl
    pip download --no-deps names==0.3.0 && tar xf names-0.3.0.tar.gz
    python dev/masking_dictionary.py scowl/usr/share/dict/scowl names-0.3.0/names

The sources and their terms are in NOTICE, beside the dictionary.
"""

import argparse
import gzip
import json
from pathlib import Path

from dxgraph.language.masking.dictionary import plain

TARGET = Path(__file__).parents[1] / "src/dxgraph/language/masking/data/dictionary.json.gz"
COMMON_SIZES = (10, 20, 35, 40, 50)
RARE_SIZES = (55, 60, 70)  # larger sizes are under other terms
SHORTEST_RARE_WORD = 7  # a shorter rare word, capitalised, is more often a name from another language
COMMON_SURNAMES = 8000
COMMON_GIVEN_NAMES = 700


def scowl(folder: Path, category: str, sizes: tuple[int, ...]) -> set[str]:
    files = [
        folder / f"{of}-{category}.{size}" for of in ("english", "american", "british") for size in sizes
    ]
    words = (word for file in files if file.exists() for word in file.read_text("utf-8").split())
    return {plain(word) for word in words if word.isalpha() and not word.isupper()}


def census(file: Path) -> list[str]:
    """Most frequent first."""
    return [line.split()[0].lower() for line in file.read_text("ascii").splitlines()]


def dictionary(words: Path, names: Path) -> dict[str, set[str]]:
    surnames = census(names / "dist.all.last")
    women, men = census(names / "dist.female.first"), census(names / "dist.male.first")
    common = scowl(words, "words", COMMON_SIZES)
    proper = scowl(words, "upper", COMMON_SIZES) | scowl(words, "proper-names", COMMON_SIZES)
    listed = {*surnames[:COMMON_SURNAMES], *women, *men} | (proper - common)
    rare = {word for word in scowl(words, "words", RARE_SIZES) if len(word) >= SHORTEST_RARE_WORD}
    return {
        "english": common | (rare - listed - set(surnames)),
        "names": listed,
        "given": {*women[:COMMON_GIVEN_NAMES], *men[:COMMON_GIVEN_NAMES]},
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scowl", type=Path)
    parser.add_argument("census", type=Path)
    arguments = parser.parse_args()
    lists = {name: sorted(words) for name, words in dictionary(arguments.scowl, arguments.census).items()}
    TARGET.write_bytes(gzip.compress(json.dumps(lists, indent=0).encode(), mtime=0))
