"""The cascade: a model reviews what the rules validated, and if asked, what they nearly did."""

import functools
import itertools
import operator
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from dxgraph.language.reference.frames import STATED
from dxgraph.schema.reasons import Reason
from dxgraph.schema.settings import Role
from dxgraph.schema.tables import REJECTIONS, UNITS
from dxgraph.workers.candidates import Candidate
from dxgraph.workers.copies import is_copy
from dxgraph.workers.doubt import doubt
from dxgraph.workers.hubs import capped, pair_keys
from dxgraph.workers.llm import explainer
from dxgraph.workers.llm.asking import Asker, UnansweredError
from dxgraph.workers.llm.claims import Pair
from dxgraph.workers.llm.duplicates import without_duplicates
from dxgraph.workers.llm.explainer import Explanation, Shown
from dxgraph.workers.llm.outcomes import Row, is_unit, is_validated, rejected, unconfirmed, with_quotes
from dxgraph.workers.llm.validator import ModelValidator
from dxgraph.workers.referee import Referee, can_confirm
from dxgraph.workers.resources import Resources
from dxgraph.workers.retrieve import PassageSearch
from dxgraph.workers.revisit import Statements
from dxgraph.workers.support import Support
from dxgraph.workers.validate import Triangulation, triangulate

# The rules do not vouch for an open pair, so the model must be this sure of both its quotes.
SURE = 0.9

_PAIR = ["disease", "finding"]


def review(
    resources: Resources, asker: Asker, statements: pa.Table, units: pa.Table, rejections: pa.Table
) -> tuple[pa.Table, pa.Table]:
    """The same two tables, for some diseases, after the model's answers."""
    said = Statements(resources.lexicon, capped(statements))
    is_asked = pc.field("status") == "validated"
    nearly = rejections.schema.empty_table()
    if resources.settings.reopen:
        is_asked |= pc.field("reason") == Reason.DOUBTFUL.value
        in_two_articles = pc.list_value_length(pc.field("evidence")) > 1
        nearly = rejections.filter((pc.field("reason") == Reason.ONLY_IMPLIED.value) & in_two_articles)
    asked = [*units.filter(is_asked).to_pylist(), *nearly.to_pylist()]
    asked.sort(key=operator.itemgetter(*_PAIR, "relation"))
    rows: list[Row] = []
    for disease, group in itertools.groupby(asked, operator.itemgetter("disease")):
        rows += _Review(resources, asker, said, disease).of(list(group))
    new_units = pa.concat_tables(
        [units.filter(~is_asked), pa.Table.from_pylist(list(filter(is_unit, rows)), UNITS)]
    )
    # A pair whose two relations are both rejected has one rejection, and none if one stands.
    refused = {(row["disease"], row["finding"]): row for row in rows if not is_unit(row)}
    new_rejections = pa.Table.from_pylist(list(refused.values()), REJECTIONS)
    return new_units, pa.concat_tables([_less(rejections, nearly), _less(new_rejections, new_units)])


def _less(rows: pa.Table, others: pa.Table) -> pa.Table:
    return rows.filter(pc.invert(pc.is_in(pair_keys(rows), pair_keys(others).combine_chunks())))


class _Review:
    def __init__(self, resources: Resources, asker: Asker, said: Statements, disease: str) -> None:
        self._lexicon, self._asker, self._said, self._disease = resources.lexicon, asker, said, disease
        self._roles = resources.settings.model_roles
        self._validator = ModelValidator(asker, resources.settings.min_yes)
        self._search = PassageSearch(self._lexicon, resources.retriever, disease, said.stretches(disease))
        self._referee = Referee(self._lexicon, disease, self._search)

    def of(self, rows: Sequence[Row]) -> list[Row]:
        rows = [self._decided(row) for row in rows]
        if "validator" not in self._roles:
            return rows
        return without_duplicates(self._lexicon, self._validator, rows)

    def _decided(self, row: Row) -> Row:
        self._asker.for_records = row["records"] > 0
        pair = Pair.of(self._lexicon, row["finding"], row["finding_name"], self._disease)
        if not is_validated(row):
            try:
                return self._reopened(row, pair) or row
            except UnansweredError:
                return row | {"reason": Reason.UNANSWERED}
        quotes = [self._support(row, one) for one in row["evidence"] if one["role"] != "contradicts"]
        try:
            return self._checked(row, pair, quotes)
        except UnansweredError:
            return unconfirmed(self._lexicon, row, quotes[0], Reason.UNANSWERED)

    def _checked(self, unit: Row, pair: Pair, quotes: list[Support]) -> Row:
        """Quotes that the validator turns down go. One that is left may take over the explaining."""
        roles: list[Role] = ["extractor"] if "extractor" in self._roles and unit["records"] else []
        explains = quotes[0]
        if "validator" in self._roles:
            kept = list(itertools.compress(quotes, self._validator.accepts(pair, unit["relation"], quotes)))
            able = [one for one in kept if one is explains or _can_explain(one, unit)]
            if not able:
                return rejected(unit, Reason.UNSUPPORTED)
            confirms = [one for one in kept if one is not able[0]]
            if able[0] is not explains:
                explains = able[0]
                unit = unit | {"explanation": explainer.plain_sentence(explains, pair)}
                confirms = self._independent(pair, explains, confirms)
            if len(kept) < len(quotes):
                unit = with_quotes(self._lexicon, unit, explains, confirms)
            roles.append("validator")
        if "explainer" in self._roles and is_validated(unit):
            explained = self._explained(pair, [explains])
            agrees = isinstance(explained, Explanation) and explained.relation == unit["relation"]
            # Where no validator has said yes, the explainer must.
            if explained == Reason.ABSTAINED or not (agrees or "validator" in roles):
                unit = unconfirmed(self._lexicon, unit, explains, Reason.MODEL_DOUBTS)
                roles.append("explainer")
            elif isinstance(explained, Explanation) and self._is_sound(pair, explained):
                unit = unit | {"explanation": explained.sentence}
                roles.append("explainer")
            elif "validator" not in roles:
                roles.append("explainer")
        return unit | {"made_by": self._asker.made_by(*roles)}

    def _independent(self, pair: Pair, explains: Support, quotes: Sequence[Support]) -> list[Support]:
        """Those that the rules would take as confirming a new explainer."""
        candidate = self._said.candidate(self._disease, pair.finding)
        own = [one for one in _supports(candidate, explains.relation) if one.article == explains.article]
        doubted = functools.partial(doubt, self._lexicon, finding=pair.finding)
        allowed = []
        for quote in quotes:
            others = [one for one in _supports(candidate, explains.relation) if one.article == quote.article]
            is_free = not any(is_copy(explains, one) for one in others)
            allowed += triangulate([explains], [explains, *own, quote], doubted).confirms if is_free else []
        return allowed

    def _reopened(self, row: Row, pair: Pair) -> Row | None:
        """A validated unit, if the model is sure of two quotes that the rules found too doubtful."""
        candidate = self._said.candidate(self._disease, pair.finding)
        candidate.stated += self._search.supports(candidate)
        own = sorted([*candidate.stated, *candidate.contained], key=functools.partial(self._order, pair))
        own = [one for one in own if one.relation == row["relation"] or not is_unit(row)]
        best = {one.article: one for one in reversed(own)}
        options = [one for one in own if best[one.article] is one][: explainer.PASSAGES_SHOWN]
        options = [one for one in options if _confirmations(candidate, one)]
        if candidate.denials or not options:
            return None
        explained = self._explained(pair, options)
        if isinstance(explained, Reason):
            return None
        explains, relation = explained.support, explained.relation
        if relation != explains.relation:
            return None
        quotes = [explains, *_confirmations(candidate, explains)]
        verdicts = self._validator.accepts(pair, relation, quotes, least=SURE)
        if not (verdicts[0] and (confirms := list(itertools.compress(quotes[1:], verdicts[1:])))):
            return None
        [unit] = self._referee.units(candidate, {relation: Triangulation(explains, confirms)})
        # Its own sentence does not state the relation plainly, or the rules would have taken it.
        plain = explainer.plain_sentence(replace(explains, wording="", kind=explainer.KINDS[relation]), pair)
        return unit | {
            "explanation": explained.sentence if self._is_sound(pair, explained) else plain,
            "records": row["records"],
            "made_by": self._asker.made_by("explainer", "validator"),
        }

    def _explained(self, pair: Pair, options: Sequence[Support]) -> Explanation | Reason:
        shown = [Shown(one.passage, one.title, one.quote, functools.partial(_whole, one)) for one in options]
        return explainer.explanation(pair, shown, self._asker.ask(explainer.question(pair, shown)))

    def _is_sound(self, pair: Pair, explained: Explanation) -> bool:
        is_bounded = explained.is_faithful and explained.relation == explained.support.relation
        judge: Role = "validator" if "validator" in self._roles else "explainer"
        return is_bounded and self._validator.restates(pair, explained, judge)

    def _order(self, pair: Pair, support: Support) -> tuple[object, ...]:
        return doubt(self._lexicon, support, pair.finding), len(support.quote), support.position

    def _support(self, unit: Row, evidence: Row) -> Support:
        """The statement behind a quote. One sentence can make many."""
        return min(
            self._by_place[evidence["passage"], evidence["start"], evidence["end"]],
            key=lambda one: (
                one.denied or not can_confirm(one, unit["relation"]),
                unit["finding"] != one.finding,
                unit["finding"] != one.inner,
                -one.strength,
                one.position,
            ),
        )

    @functools.cached_property
    def _by_place(self) -> dict[tuple[str, int, int], list[Support]]:
        found: dict[tuple[str, int, int], list[Support]] = {}
        for one in self._said.of(self._disease):
            found.setdefault((one.passage, one.start, one.end), []).append(one)
        return found


def _whole(support: Support, start: int, end: int, relation: str) -> Support:
    """Any part of a statement cites all of it, so that a "not" cannot be cut off."""
    return support


def _can_explain(support: Support, unit: Row) -> bool:
    is_named = unit["finding"] in (support.finding, support.inner)
    is_stated = support.strength >= STATED and support.kind != "manifests"
    return is_named and is_stated and support.relation == unit["relation"]


def _confirmations(candidate: Candidate, explains: Support) -> list[Support]:
    """The rules still say what is independent, though their doubts no longer count."""
    return triangulate([explains], _supports(candidate, explains.relation), lambda one: 0).confirms


def _supports(candidate: Candidate, relation: str) -> list[Support]:
    everything = (*candidate.stated, *candidate.contained, *candidate.narrower)
    return [one for one in everything if can_confirm(one, relation)]
