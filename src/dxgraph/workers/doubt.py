"""How likely a statement is to have been misread as support for a pair.

The points come from blind audits: quotes with none were judged right about nine times in ten, and each
two points took away roughly another one in ten.
"""

from dxgraph.language.lexicon import Lexicon
from dxgraph.language.reference.frames import LEADS_TO, STATED
from dxgraph.workers.support import Support

# The most that an explanation and its confirmation may have between them.
MOST_DOUBT = 4
# The most that a further confirmation may have.
PLAIN = 2


def doubt(lexicon: Lexicon, support: Support, finding: str) -> int:
    points = 0
    if support.strength < STATED:
        points += 2
    if support.finding != finding:
        points += 1 if support.inner == finding else 2
    topic = lexicon.topic(support.title)
    if not support.on_topic and not (topic and topic.id == support.finding):
        # An article on something else often ties a symptom to its own topic, and less often a cause.
        points += 1 if support.kind in LEADS_TO else 2
    return points
