"""Triangulation: finds, for an explaining passage, independent ones that confirm it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from dxgraph.language.reference.frames import STATED
from dxgraph.schema.reasons import Reason
from dxgraph.workers.copies import is_copy, same_article
from dxgraph.workers.support import Support

# Caps that keep the work on a much-cited pair bounded. What they keep is in a fixed order.
_EXPLAINERS_TRIED = 6
_ARTICLES_TRIED = 12
_STATEMENTS_PER_ARTICLE = 8
_CONFIRMATIONS_KEPT = 3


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
        return (
            "source" if any(one.publisher != self.explains.publisher for one in self.confirms) else "article"
        )


def triangulate(explainers: Sequence[Support], supports: Sequence[Support], finding: str) -> Triangulation:
    """Takes the first explainer that is plainly confirmed, or else the first that is confirmed at all."""
    by_article: dict[str, list[Support]] = defaultdict(list)
    for support in sorted(supports, key=lambda support: _preference(support, finding)):
        by_article[support.article].append(support)
    articles = [group[:_STATEMENTS_PER_ARTICLE] for group in by_article.values()][:_ARTICLES_TRIED]
    best = Triangulation(explainers[0], reason=Reason.ONE_ARTICLE)
    for explains in _first_of_each(explainers):
        own = [explains, *by_article[explains.article][:_STATEMENTS_PER_ARTICLE]]
        others = [group for group in articles if not same_article(group[0], explains)]
        confirms = _confirmations(explains, own, others)
        if confirms and confirms[0].strength >= STATED:
            return Triangulation(explains, confirms)
        if confirms and not best.confirms:
            best = Triangulation(explains, confirms)
        elif others and not best.confirms:
            best.reason = Reason.COPY
    return best


def _first_of_each(explainers: Sequence[Support]) -> list[Support]:
    """The best explainers, at most two from one article."""
    taken: dict[str, int] = defaultdict(int)
    kept = []
    for explains in explainers:
        taken[explains.article] += 1
        if taken[explains.article] <= 2:
            kept.append(explains)
    return kept[:_EXPLAINERS_TRIED]


def _confirmations(explains: Support, own: list[Support], others: list[list[Support]]) -> list[Support]:
    found = []
    for group in others:
        # An article that holds a copy of the explanation would let the original confirm itself through it.
        if not any(is_copy(explains, support) for support in group):
            independent = (support for support in group if not any(is_copy(support, mine) for mine in own))
            found += [support for support in [next(independent, None)] if support]
    plain = [support for support in found if support.strength >= STATED]
    ordered = sorted(plain, key=lambda support: support.publisher == explains.publisher) or found[:1]
    kept: list[Support] = []
    for support in ordered:
        if len(kept) < _CONFIRMATIONS_KEPT and not any(is_copy(support, earlier) for earlier in kept):
            kept.append(support)
    return kept


def _preference(support: Support, finding: str) -> tuple[object, ...]:
    return (
        support.strength < STATED,
        support.finding != finding,
        not support.on_topic,
        -support.strength,
        len(support.quote),
        support.position,
    )
