"""Strict semantics: a claim is true only if its reader, looking at the table, would agree."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import product, starmap
from typing import Any, TypeVar, assert_never

from tablelogic.engines.body import EngineBody
from tablelogic.execution.arithmetic import EXACT, minus, quotient
from tablelogic.execution.evaluator import Evaluator, Rows
from tablelogic.execution.memory_rows import MemoryRows
from tablelogic.execution.row_sets import Groups, Measure, RowSet
from tablelogic.execution.values import (
    NUMBERS,
    PERCENTAGES,
    Values,
    filter_values,
    holds,
    require_amounts,
    require_order,
    to_common_type,
)
from tablelogic.language.forms import Node, grouping_of
from tablelogic.language.matching import name_key
from tablelogic.language.operators import Family, Period, Quotient, Relation
from tablelogic.language.type_check import error_at
from tablelogic.table import Table
from tablelogic.tables.columns import SPANS, Column, ColumnType
from tablelogic.tables.stats import ColumnStats
from tablelogic.tables.time_values import Date, Grain

_MAX_PAIRS = 1_000_000
_SomeRows = TypeVar("_SomeRows", bound=Rows)


class StrictEvaluator(Evaluator):
    """Evaluates forms on any table. It checks types and defines each operator; a `RowSet` does the work on rows.

    A value is `Values`, or a string while it is a literal that has no type yet.
    """

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._all_rows = _all_rows_of(table)
        self._groups: dict[Node, Groups] = {}
        self._periods: dict[tuple[Period, Column], Column] = {}

    def compute(self, node: Node) -> Any:
        match family := node.operator.family:
            case Family.AND:
                return False not in [self.evaluate(part) for part in node.args]  # each, for its errors
            case Family.COMPARE:
                return _compare(node, self.evaluate(node.left), self.evaluate(node.right))
            case Family.DIFF:
                return _difference(node, self.evaluate(node.left), self.evaluate(node.right))
            case Family.SHARE | Family.RATIO | Family.CHANGE:
                return _quotient(node, family, self.evaluate(node.left), self.evaluate(node.right))
            case Family.ONLY:
                return len(self.rows(node.rows)) == 1
            case Family.COUNT:
                return _amount(Decimal(len(self.rows(node.rows))))
            case Family.DISTINCT:
                return _amount(Decimal(self.stats(node.rows, node.column).distinct))
            case Family.FILTER:
                return self._matching(node)
            case Family.FILTER_IN:
                return self._members(node)
            case Family.FILTER_ALL:
                return self.rows(node.rows)
            case Family.FILTER_EMPTY:
                return self.rows(node.rows).empty(self._own_column(node))
            case Family.FILTER_FILLED:
                return self.rows(node.rows).filled(self._own_column(node))
            case Family.ALL | Family.MOST:
                matches, filled = len(self._matching(node)), self.rows(node.rows).count_filled(self._own_column(node))
                return 0 < matches == filled if family is Family.ALL else 2 * matches > filled
            case Family.HOP:
                return self.rows(node.rows).cells(self._own_column(node))
            case Family.EXTREME | Family.EXTREME_ROW:
                return self._extreme(node)
            case Family.TOP:
                return self._top(node)
            case Family.SUM | Family.AVG | Family.MEDIAN:
                rows, column = self.rows(node.rows), self._own_column(node, require_amounts)
                return _amount(rows.statistic(family, column), column)
            case Family.CORRELATION:
                rows, first, second = self._paired(node, node.column, node.field("other").text, require_amounts)
                return _amount(rows.correlation(first, second))
            case Family.TREND:
                rows, times, column = self._paired(node, node.by, node.column, require_order)
                return rows.has_trend(times, column, node.direction)
            case Family.GROUP:
                return self._groups_of(node).rows
            case Family.PERIOD:
                self._periods_of(node)  # for its errors
                return self.rows(node.rows)
            case _:
                assert_never(family)

    def rows(self, node: Node) -> RowSet:
        return self.evaluate(node) if node.args else self._all_rows

    def column(self, rows: Node, name: str) -> Column:
        """Return the named column as these rows have it: the table's, its periods, or a grouping's."""
        while rows.args:
            if rows.family is Family.PERIOD and name_key(name) == name_key(rows.column):
                return self._periods_of(rows)
            if rows.family is Family.GROUP and name_key(name) == name_key(rows.column):
                return self._groups_of(rows).statistic
            if rows.family is Family.GROUP and name_key(name) == name_key(rows.by):
                return self._groups_of(rows).keys
            rows = rows.rows
        return self.table.column(name)

    def header(self, rows: Node) -> Sequence[str]:
        """Return the names of the columns that these rows have."""
        grouping = grouping_of(rows)
        return (grouping.by, grouping.column) if grouping else self.table.header

    def stats(self, rows: Node, name: str) -> ColumnStats:
        """Return the statistics of the named column's values in these rows."""
        column = self.column(rows, name)
        return self.rows(rows).stats(column) if rows.args else column.stats

    def first_row(self, rows: Node, name: str, value: Any) -> int:
        """Return the first of these rows that has the value in the named column."""
        return self.rows(rows).cells_equal_to(self.column(rows, name), value).rows[0]

    def fetched(self, rows: _SomeRows) -> _SomeRows:
        """Return these rows of the table, after fetching their cells in one go."""
        self._all_rows.prefetch(rows)
        return rows

    def leading(self, rows: Node, name: str, direction: int, number: int) -> Rows:
        """Return up to `number` rows with the largest (direction 1) or the smallest values, in that order."""
        found = self.rows(rows)
        found.prefetch(leading := found.sorted_by(self.column(rows, name), direction)[:number])
        return leading

    def spaced(self, rows: Node, number: int) -> Rows:
        """Return up to `number` of these rows, evenly spaced."""
        found = self.rows(rows)
        found.prefetch(chosen := found.spaced(number))
        return chosen

    def listed(self, node: Node) -> list[Sequence[str]]:
        rows = self.rows(node)
        rows.prefetch(rows)
        if not node.calls(Family.GROUP, Family.PERIOD):
            cells = self.table.rows
            return [cells[row] for row in rows]
        columns = [self.column(node, name) for name in self.header(node)]
        return [tuple(column.cells[row] for column in columns) for row in rows]

    def plain(self, value: Values) -> Any:
        column = value.column
        if column in SPANS.values() or (column.type is ColumnType.DURATION and not value.rows):
            shown: list[Any] = [column.write(option) for option in value.options]
        elif column.type is ColumnType.NUMBER:
            shown = [int(option) if option == int(option) else float(option) for option in value.options]
        else:
            cells = {column.values[row]: column.cells[row] for row in reversed(list(value.rows))}
            shown = [cells[option] for option in value.options]
        return shown if len(shown) > 1 else next(iter(shown), None)

    def shown(self, rows: Rows, among: set[int] | None) -> Rows:
        return rows.evidence(among) if isinstance(rows, RowSet) else super().shown(rows, among)

    def sources(self, node: Node, rows: Rows, name: str) -> Iterator[tuple[Rows, str]]:
        if (grouping := grouping_of(node)) is None:
            yield rows, name
            return
        members = self._groups_of(grouping).members(rows)
        yield from self.sources(grouping.rows, members, grouping.by)
        if "column" in grouping.fields and name_key(name) == name_key(grouping.column):
            yield from self.sources(grouping.rows, members, name)

    def _own_column(self, node: Node, check: Callable[[Node, Column], None] | None = None) -> Column:
        """Return the column that the node works on, once it has passed the check."""
        column = self.column(node.rows, node.column)
        if check:
            check(node, column)
        return column

    def _matching(self, node: Node) -> RowSet:
        """Return the rows that pass the node's test. A cell must pass it against each of several tied values."""
        rows, relation = self.rows(node.rows), node.relation
        column = self._own_column(node, require_order if relation.direction else None)
        options = self._filter_values(node, column, node.value)
        if not options or (relation is Relation.EQ and len(set(options)) > 1):
            return rows.none()
        if relation is Relation.NOT_EQ:
            return rows.excluding(column, options)
        return rows.compared(column, relation, max(options) if relation.direction > 0 else min(options))

    def _members(self, node: Node) -> RowSet:
        rows, column = self.rows(node.rows), self._own_column(node)
        wanted = (self._filter_values(node, column, member) for member in node.values)
        return rows.among(column, [options[0] for options in wanted if len(set(options)) == 1])

    def _filter_values(self, node: Node, column: Column, value: Node) -> list[Any]:
        if not value.args:
            self.rows(node.rows).note_spellings(column, [value.text])
        return filter_values(node, column, self.evaluate(value), ordered=node.direction != 0)

    def _extreme(self, node: Node) -> RowSet | Values:
        rows, column = self.rows(node.rows), self._own_column(node, require_order)
        value = rows.value_at_rank(column, node.direction, node.rank)
        if node.family is Family.EXTREME_ROW:
            return rows.none() if value is None else rows.compared(column, Relation.EQ, value)
        return Values([], column) if value is None else rows.cells_equal_to(column, value)

    def _top(self, node: Node) -> RowSet:
        """Return the first rows by the node's column, or none if there are too few or a tie crosses the cut."""
        rows, column = self.rows(node.rows), self._own_column(node, require_order)
        last, following = (rows.value_at_rank(column, node.direction, rank) for rank in (node.rank, node.rank + 1))
        if last is None or last == following:
            return rows.none()
        relation = Relation.GREATER_EQ if node.direction > 0 else Relation.LESS_EQ
        return rows.compared(column, relation, last).sorted_by(column, node.direction)

    def _paired(
        self, node: Node, first: str, second: str, check: Callable[[Node, Column], None]
    ) -> tuple[RowSet, Column, Column]:
        """Return the rows that have a value in both named columns, and the columns."""
        rows, xs, ys = self.rows(node.rows), self.column(node.rows, first), self.column(node.rows, second)
        check(node, xs)
        check(node, ys)
        return rows.filled(xs).filled(ys), xs, ys

    def _groups_of(self, node: Node) -> Groups:
        if node not in self._groups:
            rows, by, family = self.rows(node.rows), self.column(node.rows, node.by), node.operator.statistic
            measure = None if family is None else Measure(family, self._own_column(node, require_amounts))
            self._groups[node] = rows.grouped(by, measure)
        return self._groups[node]

    def _periods_of(self, node: Node) -> Column:
        column = self._own_column(node)
        if (key := (node.operator.period, column)) not in self._periods:
            shape = _period_shape(node, column)
            self._periods[key] = self.rows(node.rows).periods(column, shape)
        return self._periods[key]


def _all_rows_of(table: Table) -> RowSet:
    """Choose the back end. A table in memory never loads sqlglot."""
    if not isinstance(table._body, EngineBody):
        return MemoryRows(range(len(table.rows)))
    from tablelogic.execution.sql_rows import SqlRows

    return SqlRows(table._body.source)


def _period_shape(node: Node, column: Column) -> Date:
    """Return a date with the parts that the node's period keeps. Refuse a column that lacks them."""
    if column.type is not ColumnType.DATE:
        cause = f": {column.why_text}" if column.why_text else ""
        raise error_at(node, f"{node.text} needs dates, but {column.name!r} is a {column.type} column{cause}")
    has_year = column.first.has_year
    match period := node.operator.period:
        case Period.YEAR | Period.QUARTER | Period.MONTH | Period.DAY:
            grain = Grain(period)
        case Period.MONTH_OF_YEAR:
            grain, has_year = Grain.MONTH, False
        case _:
            assert_never(period)
    if not column.first.has(grain):
        raise error_at(node, f"the dates in {column.name!r} have no {grain}")
    return Date(column.first.start, grain, has_year)


def _amount(amount: Decimal | None, column: Column = NUMBERS) -> Values:
    return Values([] if amount is None else [amount], column)


def _compare(node: Node, left: Values | str, right: Values | str) -> bool:
    rounds = node.relation is Relation.ROUND_EQ
    lefts, rights, column = to_common_type(node, left, right, ordered=node.direction != 0)
    if not lefts or not rights:
        return False
    if rounds and column.type in (ColumnType.NUMBER, ColumnType.DURATION):
        if isinstance(right, str) and isinstance(rights[0], Decimal):
            lefts = [EXACT.quantize(amount, rights[0]) for amount in lefts]
        elif isinstance(left, str) and isinstance(lefts[0], Decimal):
            rights = [EXACT.quantize(amount, lefts[0]) for amount in rights]
    return holds(Relation.EQ if rounds else node.relation, lefts, rights)


def _difference(node: Node, left: Values | str, right: Values | str) -> Values:
    lefts, rights, column = _operands(node, left, right)
    if column.type is not ColumnType.DATE:
        return Values(sorted(set(starmap(minus, product(lefts, rights)))), column)
    spans = sorted(set(starmap(Date.minus, product(lefts, rights))))
    return Values(spans, SPANS[rights[0].grain] if rights else NUMBERS)


def _quotient(node: Node, family: Quotient, left: Values | str, right: Values | str) -> Values:
    lefts, rights, column = _operands(node, left, right)
    require_amounts(node, column)
    quotients: set[Any] = set(starmap(partial(quotient, family), product(lefts, rights)))
    return Values([] if None in quotients else sorted(quotients), NUMBERS if family is Family.RATIO else PERCENTAGES)


def _operands(node: Node, left: Values | str, right: Values | str) -> tuple[Sequence[Any], Sequence[Any], Column]:
    lefts, rights, column = to_common_type(node, left, right, ordered=True)
    if len(lefts) * len(rights) > _MAX_PAIRS:
        raise error_at(node, f"its sides stand for over {_MAX_PAIRS:,} pairs of values. Narrow their rows.")
    return lefts, rights, column
