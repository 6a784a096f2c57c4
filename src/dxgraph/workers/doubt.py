"""How likely a statement is to have been misread as support for a pair.

The points follow the kinds of error that blind audits found most often.
"""

from dxgraph.language.lexicon import Lexicon
from dxgraph.language.reference.frames import STATED
from dxgraph.workers.support import Support

# The most that an explanation and its confirmation may have between them.
MOST_DOUBT = 4
# The most that a further confirmation may have.
PLAIN = 2
# An article on something else seldom mistakes a cause, but often ties an effect to its own topic,
# unless the sentence stands alone.
_ELSEWHERE = {"cause": 1, "risk": 1, "trigger": 1, "symptom": 2, "comorbidity": 2}


def doubt(lexicon: Lexicon, support: Support, finding: str) -> int:
    points = 0
    if support.strength < STATED:
        points += 2
    if support.finding != finding:
        points += 1 if support.inner == finding else 2
    topic = lexicon.topic(support.title)
    if not support.on_topic and not (topic and topic.id == support.finding):
        points += _ELSEWHERE.get(support.kind, 2 if support.wording else 3)
        if support.quote.count(":") > 1:  # in lists within lists, an item may belong to another heading
            points += 1
    return points
