"""What a doctor's question and the patient's reply say together."""

from dxgraph.language.chinese.assertion import Verdict
from dxgraph.language.chinese.lists import pattern
from dxgraph.language.chinese.turns import Turns

_REACH = 200
_ASKS = r"<<asks whether>>|(?P<verb>\w)[不没](?P=verb)"
_REPLY = r"\W{0,3}(?:<<hesitation>>\W{0,3}){0,3}(?:(?P<no><<no>>)|(?P<yes><<yes>>))[的啊呀呢哦了过]?(?!\w)"


def answered(text: str, turns: Turns, start: int, end: int) -> Verdict | None:
    """None unless the span is in a doctor's question."""
    if not turns.is_doctors(start):
        return None
    first, last = turns.sentence(start)
    first, last = max(first, start - _REACH), min(last, end + _REACH)
    asks = pattern("cues", _ASKS).search(text, first, last)
    particle = pattern("cues", "(?:吗|(?<![什怎那这多])么|没有?)(?!\\w)").search(text, end, last)
    if not (asks or particle or text[last : last + 1] == "?" or "请问" in text[first:start]):
        return None
    cue = asks or particle
    unanswered: Verdict = ("hypothetical", [cue.span()] if cue else [])
    # In 头痛时有没有恶心, the headache is taken for granted.
    verb = asks or pattern("cues", "[有会]").search(text, first, last)
    granted = verb and verb.start() >= end and not (asks and asks["verb"] and asks.start() == end)
    reply = turns.after(start)
    if not cue or granted or not reply or reply.by_doctor:
        return unanswered
    said = pattern("cues", _REPLY).match(text, reply.start, reply.end)
    if not said:
        return unanswered
    if said["no"]:
        return "absent", [cue.span(), said.span("no")]
    turn = turns.at(start)
    several = text.count("?", max(turn.start, start - _REACH), min(turn.end, end + _REACH)) > 1
    one_of = several or pattern("cues", "<<offers a choice>>").search(text, first, last)
    return "possible" if one_of and "都" not in said["yes"] else "present", [cue.span(), said.span("yes")]
