"""Tells a measurement from a number that identifies someone."""

import re

from dxgraph.language.masking.spans import follows

UNIT = (
    r"[ \xa0]?(?:%|°|×|/ ?(?:[µμumcdn]?[lL]|c?u?mm|min|h|d|day|kg|hpf|cu)(?![a-z])|(?i:[mµμunpk]?g|mcg"
    r"|[mµμudf]l"
    r"|[mµμunp]mol|meq|mosm|[mk]?iu|units?|[cm]m|mmhg|cc|k?cal|calories|c?gy|k?hz|ms|bpm|rpm|k?da|[km]?bp|kb"
    r"|copies|cells|cfu|per|steps|tabs?|tablets?|times)(?![A-Za-z-])|U\b)"
)
_UNIT = re.compile(UNIT)
_MEASURED = re.compile(
    r"(?i)\b(?:count|load|tit(?:er|re)|level|platelets?|plts?|[wr]bc|leu[ck]ocytes|hcg|cp?k|ferritin|dose"
    r"|range"
    r"|[rd]na|o?mim|pmid)s?\b(?:[\s:=<>(#]|of|was|is|were){0,8}\Z"
)


def is_quantity(text: str, start: int, end: int) -> bool:
    return bool(_UNIT.match(text, end)) or follows(_MEASURED, text, start)
