"""A case with lists of symptoms, written out as one text, so that every reason has offsets."""

from dxgraph.language.chinese import is_chinese
from dxgraph.schema.visits import Visit


def in_chinese(case: Visit) -> bool:
    return is_chinese(" ".join([case.text, *case.present, *case.absent]))


def written(case: Visit) -> tuple[str, dict[str, int]]:
    """Its text, then a line for each listed symptom, the absent ones last; and where each of these starts."""
    denial, stop = ("无", "。") if in_chinese(case) else ("No ", ".")
    lines = [case.text] * bool(case.text)
    starts: dict[str, int] = {}
    length = len(case.text) + len(lines)
    for lead, phrases in (("", case.present), (denial, case.absent)):
        for phrase in phrases:
            starts.setdefault(phrase, length + len(lead))
            lines.append(lead + phrase + stop)
            length += len(lines[-1]) + 1
    return "\n".join(lines), starts
