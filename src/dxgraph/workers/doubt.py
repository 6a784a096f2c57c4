"""How likely a statement is to have been misread as support for a pair.

The points follow the kinds of error that blind audits found most often.
"""

from dxgraph.language.lexicon import Lexicon
from dxgraph.language.reference.frames import STATED
from dxgraph.language.wordlists import phrases
from dxgraph.workers.score_features import of_wording
from dxgraph.workers.support import Support

# The most that an explanation and its confirmation may have between them.
MOST_DOUBT = 12
# The most that a further confirmation may have.
PLAIN = 5
# An article on something else seldom mistakes a cause, but often ties an effect to its own topic,
# unless the sentence stands alone.
_ELSEWHERE = {"cause": 2, "risk": 2, "trigger": 2, "symptom": 4, "comorbidity": 4}
# One point each: they choose between quotes, and only together rule one out.
_WORDING = (
    "finding_found_by_search",
    "finding_in_other_words",
    "quote_has_negation",
    "quote_speaks_of_types",
    "title_has_another_name",
)
_QUALIFIERS = phrases("reference_words", "loose qualifier")


def doubt(lexicon: Lexicon, support: Support, finding: str) -> int:
    wording = of_wording(lexicon, finding, support)
    points = sum([wording[name] for name in _WORDING])
    if support.strength < STATED:
        points += 4 if support.on_topic or support.kind == "manifests" else 6
    if support.finding != finding:
        points += 2 if support.inner == finding else 4
    topic = lexicon.topic(support.title)
    if not support.on_topic and not (topic and topic.id == support.finding):
        points += _ELSEWHERE.get(support.kind, 4 if support.wording else 6)
        if support.quote.count(":") > 1:  # in lists within lists, an item may belong to another heading
            points += 2
    disease = lexicon.concepts[support.disease]
    # In another's article, a disease that is also a finding is often just one more item of a list.
    if not support.on_topic and disease.phenotype and support.relation == "symptom":
        points += 2
    return points + (MOST_DOUBT + 1) * _may_mean_a_subtype(support, disease.name.lower())


def _may_mean_a_subtype(support: Support, disease: str) -> bool:
    """True if the quote names the disease only as "chronic X" or the like, and the title does not."""
    *leads, _ = support.quote.lower().split(disease)
    before = {lead.rstrip().rpartition(" ")[2] for lead in leads}
    return bool(before) and before <= _QUALIFIERS and before.isdisjoint(support.title.lower().split())
