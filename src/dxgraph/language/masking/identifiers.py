"""Record, insurance, account and device numbers, and the values that a row is known by."""

import re
from collections.abc import Iterator, Sequence

from dxgraph.language.masking.dictionary import dictionary, listed
from dxgraph.language.masking.quantities import is_quantity
from dxgraph.language.masking.spans import Span, follows, matches

_CODE = r"(?<![^\W_])(?=[A-Za-z_/-]{0,16}+\d)[A-Za-z\d]++(?:[-/._][A-Za-z\d]++){0,8}"
# A labelled number may come in groups, but the next group is not the start of a date or an age.
_LABELLED = re.compile(
    rf"(?:\b[A-Z]{{1,3}} (?<!\bA )(?<!MRN )(?<!NHS )(?<!SSN )(?<!ID ))?{_CODE}"
    r"(?: (?:\d++(?:-\d{3,}+){0,2}|[A-Z]{1,3}\d++|[A-D]|(?<=[A-Z]\d\d )[A-Z]{3})(?![\w/:-]| ?y)){0,5}"
)
_ALWAYS, _NUMBERED = ("|".join(sorted(listed(section))) for section in ("id label", "id label with number"))
_LABEL = re.compile(
    rf"(?i)(?:\b(?=[a-z]{{2}}|s/)(?:(?:{_ALWAYS})\b|(?:{_NUMBERED})\.? ?(?:#|:|no\b|num\b|number|code|ref\b))"
    r"(?:[\s:=#.()*\"|-]|no|number|is|was|of|ending|in){0,10}|\bnumber(?: is|:) |#)\Z"
)
_SHORT = re.compile(
    r"(?i)\d\d?(?:[ -]?(?:y[a-z/-]*|[mf])|[ /-]\d\d?)?|[\d.]{1,5}-\d+\.\d+|\d+\.\d\d?|[a-z]\d\d"
)
_DIGIT = re.compile(r"\d")
_CODES = re.compile(_CODE)
_FIXED = re.compile(
    r"\b(?:\d{3}[- ]\d\d[- ]\d{4}|[Xx]{3}-[Xx]{2}-\d{4}|[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]|\d{4}(?: \d{4}){3}"
    r"|\d{4} \d{5} \d|(?:[\dA-Fa-f]{2}[:-]){5}[\dA-Fa-f]{2}|[\dA-Fa-f]{8}(?:-[\dA-Fa-f]{4}){3}-[\dA-Fa-f]{12}"
    r"|\d[A-Z][A-Z\d]\d-?[A-Z][A-Z\d]\d-?[A-Z]{2}\d\d)\b"
)
_LONG_NUMBER = re.compile(
    r"\d{7}|[A-Za-z][-_]?\d{5}|\d{5}-?[A-Z]|\d{4}-\d++-\d|\d-\d++-\d{4}|^[A-Z]{1,5}-?\d{2,4}-\d{4}"
    r"|^\d{6}$|^(?=.{10})(?:[A-Z]++\d++){3}"
)
# Variants, transcripts, positions on a chromosome, and ontology terms.
_SCIENTIFIC = re.compile(
    r"(?:rs|[NX][MPCGR]_|ENS[GTP]|LRG_|chr|NCT|[cgmnpr]\.)\w|\d++\.\d++(?:[-/]|$)|\d{1,2}[pq]\d|.*(?:del"
    r"|dup|ins)"
    r"|(?:[ACGT]-?)?\d{3,5}[ACGT]$|[ACGT]-\d{3,5}-[ACGT]$|(?:\d{1,4}0[-/]){1,4}\d{1,4}0$|\d{3,4}000$"
)
_SCIENTIFIC_BEFORE = re.compile(r"(?:\b(?:chr\w{1,2}|HP|DOID|MONDO|ORPHA|1): ?|[pq][\d.]{2,6} ?\(|[<>$£€])\Z")
_SHORTEST_KNOWN = 3
_SHORTEST_KNOWN_NUMBER = 4


def find_labelled(text: str) -> Iterator[Span]:
    at = 0
    while match := _LABELLED.search(text, at):
        start, end = match.span()
        if _is_long_enough(match[0]) and follows(_LABEL, text, start) and not is_quantity(text, start, end):
            yield Span(start, end, "ID")
            at = end
        else:
            at = start + 1  # the first group may itself be the label


def _is_long_enough(code: str) -> bool:
    """Not "#12", "ref 3.5-5.1" or the "45yo" of "ID: 45yo"."""
    return len(_DIGIT.findall(code)) > 1 and not _SHORT.fullmatch(code)


def find_unlabelled(text: str) -> Iterator[Span]:
    yield from matches(_FIXED, text, "ID")
    for span in matches(_CODES, text, "ID"):
        code = text[span.start : span.end]
        if (
            _LONG_NUMBER.search(code[:64])
            and not _SCIENTIFIC.match(code[:24])
            and not follows(_SCIENTIFIC_BEFORE, text, span.start)
            and not is_quantity(text, span.start, span.end)
        ):
            yield span


def find_known(text: str, known: Sequence[str]) -> Iterator[Span]:
    for value in filter(_is_distinctive, map(str.strip, known)):
        pattern = re.compile(rf"(?i)(?<![^\W_])(?<!\d[.,]){re.escape(value)}(?![^\W_]|[.,]\d)")
        for span in matches(pattern, text, "ID"):
            if not value.isdigit() or not is_quantity(text, span.start, span.end):
                yield span


def _is_distinctive(value: str) -> bool:
    """An id such as "120" or "fever" would take a reading or a finding with it."""
    if value.isdigit():
        return len(value) >= _SHORTEST_KNOWN_NUMBER
    english, names, _ = dictionary()
    word = value.lower()
    return sum(map(str.isalnum, value)) >= _SHORTEST_KNOWN and (word not in english or word in names)
