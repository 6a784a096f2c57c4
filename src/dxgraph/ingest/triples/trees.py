"""A department's place in a tree, written in one cell."""

import re
from collections import Counter
from collections.abc import Iterable

from dxgraph.ingest.triples.words import HAN

# These always mark a path. "-" and "/" also occur in names, such as "Hematology-Oncology".
_ARROW = rf"-{{0,2}}>+|→|»|＞|::|\\| [-–—] |(?<=[{HAN}])\s?[-－–—]{{1,2}}\s?(?=[{HAN}])"
ARROWS = re.compile(_ARROW)


def path_marks(paths: Iterable[str]) -> re.Pattern[str]:
    """For a table of departments alone: also a mark before which its rows have a name in common."""
    rows = {path.strip() for path in paths}
    marks = [_ARROW]
    for mark in "/-._|":
        tops = Counter(row.partition(mark)[0].strip() for row in rows if mark in row)
        if 2 * sum(count for top, count in tops.items() if count > 1 or top in rows) > tops.total():
            marks.append(re.escape(mark))
    return re.compile("|".join(marks))
