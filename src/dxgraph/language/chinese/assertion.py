"""Whether a span is denied, doubted or only supposed."""

import functools
import re
from bisect import bisect_right

from dxgraph.language.chinese.lists import any_of, pattern, words
from dxgraph.language.chinese.turns import Offsets, Turns

Verdict = tuple[str, list[Offsets]]

_KINDS = ("no cue", "denies", "denies the next word", "possible", "hypothetical", "turns")
_REACH = 80
_LONGEST_ITEM = 10
_JOINER = r"(?:[、/]|或者?|以?及|和|与|跟)"
_NEXT_WORD = rf"<<fillers>>{{0,4}}(?:\w{{1,6}}{_JOINER}){{0,8}}"
_DENIED_AFTER = (
    rf"(?:(?:{_JOINER}\w{{1,6}}){{1,8}}?(?=[都均]))?(?:等?的?(?:症状|情况|现象))?[: ]?<<adverbs>>{{0,3}}"
    r"(?P<cue><<denies what is before>>)[了的过啊呢]?(?!\w)"
)
_DOUBTED_AFTER = r"的?(?P<cue><<doubts what is before>>)"
_IS_IT = r"(?<![但就只还总老可于])是"


class Assertions:
    def __init__(self, text: str, turns: Turns) -> None:
        self._text, self._turns = text, turns
        finder, self._kinds = _cues()
        self._cues = [cue for cue in finder.finditer(text) if self._kinds[cue[0]] != "no cue"]
        self._ends = [cue.end() for cue in self._cues]

    def at(self, start: int, end: int) -> Verdict:
        text = self._text
        if after := pattern("cues", _DENIED_AFTER).match(text, end):
            return "absent", [after.span("cue")]
        if after := pattern("cues", _DOUBTED_AFTER).match(text, end):
            return "possible", [after.span("cue")]
        first, last = self._turns.clause(start)
        first = max(first, start - _REACH)
        open_to_denial = True
        for at in range(bisect_right(self._ends, start) - 1, -1, -1):
            cue = self._cues[at]
            kind = self._kinds[cue[0]]
            if cue.start() < first:
                break
            if kind in ("possible", "hypothetical"):
                if pattern("cues", "<<ends doubt>>").search(text, cue.end(), start):
                    break
                return kind, [cue.span()]
            if kind == "turns":
                # In 没有出现 the verb belongs to the denial.
                lead = self._cues[at - 1] if at else cue
                if not pattern("cues", "<<fillers>>{1,4}").fullmatch(text, lead.end(), cue.end()):
                    open_to_denial = False
            elif open_to_denial and self._denies(cue, start):
                return "absent", [cue.span()]
        asks = text[end:last] in ("吗", "么", "了吗", "吧")
        if asks and (verb := pattern("cues", _IS_IT).search(text, first, start)):
            return "possible", [verb.span(), (last - 1, last)]
        return "present", []

    def _denies(self, cue: re.Match[str], start: int) -> bool:
        text = self._text
        if pattern("cues", "[不没]").fullmatch(cue[0]) and text[cue.start() - 1 : cue.start()] == text[start]:
            return False  # 疼不疼 asks
        if pattern("cues", "<<fillers>>{0,4}:? ?").fullmatch(text, cue.end(), start):
            return True
        # 没有胃口 and 没吃药 are complete, and say nothing of what follows.
        if pattern("cues", "<<fillers>>{0,4}<<lacked>>(?!<<makes a symptom>>)").match(text, cue.end()):
            return False
        if self._kinds[cue[0]] == "denies the next word":
            if cue[0] == "不" and not pattern("cues", "<<denied by bu>>").match(text, cue.end()):
                return False
            return bool(pattern("cues", _NEXT_WORD).fullmatch(text, cue.end(), start))
        return all(len(item) <= _LONGEST_ITEM for item in re.split(_JOINER, text[cue.end() : start]))


@functools.cache
def _cues() -> tuple[re.Pattern[str], dict[str, str]]:
    kinds = {word: kind for kind in _KINDS for word in words("cues", kind)}
    return re.compile(any_of(kinds)), kinds
