"""Triangulation: finds, for an explaining passage, independent ones that confirm it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from dxgraph.schema.reasons import Reason
from dxgraph.workers.copies import is_copy, same_article
from dxgraph.workers.doubt import MOST_DOUBT, PLAIN
from dxgraph.workers.support import Support

# Caps that keep the work on a much-cited pair bounded. What they keep is in a fixed order.
_EXPLAINERS_TRIED = 6
_ARTICLES_TRIED = 12
_STATEMENTS_PER_ARTICLE = 8
_CONFIRMATIONS_KEPT = 3

Doubt = Callable[[Support], int]


@dataclass(slots=True)
class Triangulation:
    """With no confirmation, `reason` says why."""

    explains: Support
    confirms: list[Support] = field(default_factory=list)
    reason: Reason | None = None

    @property
    def grade(self) -> str | None:
        if not self.confirms:
            return None
        elsewhere = any(one.publisher != self.explains.publisher for one in self.confirms)
        return "source" if elsewhere else "article"


def triangulate(explainers: Sequence[Support], supports: Sequence[Support], doubt: Doubt) -> Triangulation:
    """Takes the explainer and confirmation that leave least doubt; of equals, the first explainer."""
    if len(supports) == 1 and len(explainers) == 1 and supports[0] is explainers[0]:  # as for most pairs
        return Triangulation(explainers[0], reason=Reason.ONE_ARTICLE)
    by_article: dict[str, list[Support]] = defaultdict(list)
    for support in sorted(
        supports, key=lambda one: (doubt(one), -one.strength, len(one.quote), one.position)
    ):
        by_article[support.article].append(support)
    articles = [group[:_STATEMENTS_PER_ARTICLE] for group in by_article.values()][:_ARTICLES_TRIED]
    explainers = sorted(explainers, key=doubt)
    best, least = Triangulation(explainers[0], reason=Reason.ONE_ARTICLE), MOST_DOUBT + 1
    for explains in _two_of_each_article(explainers):
        if doubt(explains) >= least:
            break
        others = [group for group in articles if not same_article(group[0], explains)]
        found = _independent(explains, by_article[explains.article][:_STATEMENTS_PER_ARTICLE], others)
        found.sort(key=lambda one: (doubt(one), one.publisher == explains.publisher))
        if found and doubt(explains) + doubt(found[0]) < least:
            least = doubt(explains) + doubt(found[0])
            best = Triangulation(explains, _kept(explains, found, doubt))
        elif found and not best.confirms:
            best.reason = Reason.DOUBTFUL
        elif others and best.reason == Reason.ONE_ARTICLE:
            best.reason = Reason.COPY
    return best


def _two_of_each_article(explainers: Sequence[Support]) -> list[Support]:
    taken: dict[str, int] = defaultdict(int)
    kept = []
    for explains in explainers:
        taken[explains.article] += 1
        if taken[explains.article] <= 2:
            kept.append(explains)
    return kept[:_EXPLAINERS_TRIED]


def _independent(explains: Support, own: list[Support], others: list[list[Support]]) -> list[Support]:
    """From each other article, its best statement that is in its own words."""
    found: list[Support] = []
    for group in others:
        # An article that holds a copy of the explanation would let the original confirm itself through it.
        if not any(is_copy(explains, support) for support in group):
            fresh = (support for support in group if not any(is_copy(support, mine) for mine in own))
            found += filter(None, [next(fresh, None)])
    return found


def _kept(explains: Support, found: list[Support], doubt: Doubt) -> list[Support]:
    """The best confirmation, and further plain ones, other publishers' first."""
    first, *rest = found
    kept = [first]
    for support in sorted(rest, key=lambda one: one.publisher == explains.publisher):
        plain = doubt(support) <= PLAIN and doubt(explains) + doubt(support) <= MOST_DOUBT
        if plain and len(kept) < _CONFIRMATIONS_KEPT and not any(is_copy(support, one) for one in kept):
            kept.append(support)
    return kept
