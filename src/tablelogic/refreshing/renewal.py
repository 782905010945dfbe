"""Finds what a kept statement of `describe` becomes on new data.

A finding is searched for again, so that it faces the same tests as when it was new. A plain fact only gets new figures.
"""

from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cache

from tablelogic.claims.base import Claim, all_of, conjuncts
from tablelogic.claims.finding import Candidate, Finding, is_figure
from tablelogic.claims.proportion import Rate
from tablelogic.description import search
from tablelogic.description.focus import column_named, read_where
from tablelogic.description.plans import holds
from tablelogic.description.statement import Statement
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Role
from tablelogic.language.forms import Form, Node, call, compares_values, rewritten, texts_of
from tablelogic.language.matching import name_key, text_key
from tablelogic.language.operators import COUNT_COLUMN, Family, Kind
from tablelogic.language.type_check import type_check
from tablelogic.realization import realize
from tablelogic.refreshing.kept import Kept, Lapsed
from tablelogic.refreshing.points import first_claim, role_of
from tablelogic.search.actuals import so_far
from tablelogic.search.aggregates import TableAggregates
from tablelogic.search.pooling import Pool, pools_of
from tablelogic.search.stating import stated
from tablelogic.table import Table

_OF_ANY_SHAPE = ("trend", "peak", "difference")  # whose grain or wording may change with the data
_ONLY_IF_NOTABLE = (*_OF_ANY_SHAPE, "correlation", "outlier")
_COMBINING = (Family.SUM, Family.AVG, Family.MEDIAN, Family.GROUP, Family.EXTREME)


class Renewer:
    """Renews the statements of `describe`. Each search runs once."""

    def __init__(self, table: Table, kept: Sequence[Kept], stack: ExitStack) -> None:
        self._table, self._stack = table, stack
        self._evaluator = StrictEvaluator(self._table)
        named = (self._table._index_of(name) for one in kept for name in texts_of(one.root, Kind.COLUMN))
        self._columns = {self._table.header[index] for index in named if index is not None}
        self._searches = cache(self._searched)
        stack.enter_context(self._table._body.working())

    def renewed(self, old: Kept) -> Statement:
        """Return the statement on the new data.

        Raises:
            Lapsed: if it no longer holds.
            InputError: if it does not fit the table's columns.
        """
        for name in texts_of(old.root, Kind.COLUMN):
            if name != COUNT_COLUMN:
                column_named(self._table, name)
        type_check(old.root, self._table)
        claim, searches = first_claim(old.root), self._searches(old.request.where)
        is_tested = old.kind in _ONLY_IF_NOTABLE or (isinstance(claim, Rate) and claim.has("others"))
        root = max(
            self._found_again(old, claim, is_tested), key=lambda new: self._likeness(old.root, new), default=None
        )
        if root is None and is_tested:
            raise Lapsed(f"the new data shows no such {old.kind} beyond chance and within its groups")
        has_times = self._timeless(old.root) != old.root
        if root is None or (self._likeness(old.root, root) < 0 and not (is_tested or has_times)):
            _require_pooling(old.root, [aggregates.pool for aggregates, _ in searches], self._table)
            root = all_of([self._restated(part) for part in conjuncts(old.root)])
        if not holds(root, self._evaluator):
            raise Lapsed("it is false on the new data")
        return Statement(realize(Form(root), table=self._table), Form(root), old.kind, self._table, request=old.request)

    def _searched(self, where: tuple[str, ...]) -> list[tuple[TableAggregates, list[Candidate]]]:
        searches, conditions = [], read_where(self._evaluator, where)
        for pool in pools_of(self._table, [*conditions, *so_far(self._table, conditions)]):
            aggregates = self._stack.enter_context(closing(TableAggregates(self._evaluator, pool, self._columns)))
            searches.append((aggregates, search.candidates_in(aggregates)))
        return searches

    def _found_again(self, old: Kept, claim: Claim, is_tested: bool) -> Iterator[Node]:
        searches = self._searches(old.request.where)
        fixed = {name for aggregates, _ in searches for name in aggregates.pool.fixed}
        subject = self._subject(claim, old.kind, fixed)
        for aggregates, candidates in searches:
            for candidate in candidates:
                if is_tested and not (candidate.kind == old.kind and search.is_notable(candidate, aggregates)):
                    continue
                if not is_tested and candidate.kind in _ONLY_IF_NOTABLE:
                    continue
                if self._subject(candidate.finding, candidate.kind, fixed, is_tested) == subject:
                    yield from (draft.root for draft in search.drafts_of(candidate, self._evaluator))

    def _subject(self, claim: Claim, kind: str, fixed: Collection[str], is_tested: bool | None = None) -> Hashable:
        """Return what a claim is about, whatever its times, its figures and the group that it singles out."""
        if isinstance(claim, Finding):
            values = [claim.values()[name] for name in claim.needs]
        else:
            values = [part.left if is_figure(part) else part for part in claim.parts()]
        calls = [node for value in values for node in self._timeless(value).calls()]
        tests = [node for node in calls if node.family is Family.FILTER]
        is_by_group = isinstance(claim, Rate) and (claim.has("others") if is_tested is None else is_tested)
        if kind == "difference" or is_by_group:
            own = claim.test.column if isinstance(claim, Rate) else None
            tests = [test for test in tests if test.column in fixed or test.column == own]
        columns = {name_key(name) for value in values for name in texts_of(value, Kind.COLUMN)}
        operators = set() if kind in _OF_ANY_SHAPE else {node.text for node in calls}
        scope = {(name_key(test.column), test.text, text_key(test.value.text)) for test in tests}
        return type(claim) if not values else None, frozenset(columns), frozenset(operators), frozenset(scope)

    def _timeless(self, value: Node) -> Node:
        """Return the tree without the filters that only choose its times."""

        def without_times(node: Node) -> Node | None:
            is_of_time = node.family is Family.FILTER and role_of(self._table, node.column) is Role.TIME
            return self._timeless(node.rows) if is_of_time else None

        return rewritten(value, without_times)

    def _likeness(self, old: Node, new: Node) -> int:
        was, now = ({self._timeless(part.args[0]) for part in conjuncts(root)} for root in (old, new))
        return -len(was ^ now)

    def _restated(self, part: Node) -> Node:
        """Return the conjunct with its new figure or, if two values have changed places, its new direction."""
        if is_figure(part):
            if (figure := stated(part.left, self._evaluator)) is None:
                raise Lapsed("one of its figures has no single value now, as in a tie or where its rows are gone")
            return figure
        if compares_values(part) and part.direction and not self._evaluator.evaluate(part):
            return call(part.operator.opposite.name, *part.args)
        return part


def _require_pooling(root: Node, pools: Sequence[Pool], table: Table) -> None:
    """Refuse a form that combines cells which the new data does not let it combine, such as two currencies."""
    for node in root.calls(*_COMBINING):
        if "column" not in node.fields or role_of(table, node.column) is not Role.MEASURE:
            continue
        meaning, tested = table.glossary[node.column], {name_key(test.column) for test in node.calls(Family.FILTER)}
        is_sum = node.family is Family.SUM or node.operator.variant is Family.SUM
        if not any(
            (usable := pool.measures.get(meaning.header))
            and (not is_sum or usable.aggregate is meaning.aggregate)
            and tested.issuperset(name_key(one.column) for one in pool.conditions if one.relation)
            for pool in pools
        ):
            raise Lapsed(
                f"the new data has units, totals, repeats or cancelled rows in {meaning.header!r} "
                "that must not be pooled"
            )
