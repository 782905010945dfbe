"""Strict semantics: a claim is true only if its reader, looking at the table, would agree."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product, starmap
from typing import Any, assert_never

from tablelogic.execution.arithmetic import EXACT, QUOTIENTS, STATISTICS, correlation, has_trend, minus
from tablelogic.execution.derived import Groups, cut_to_period, grouped
from tablelogic.execution.evaluator import TESTS, Evaluator, Rows
from tablelogic.execution.values import (
    NUMBERS,
    PERCENTAGES,
    Values,
    aligned,
    as_fine_as,
    holds,
    require_amounts,
    require_order,
    shape_of,
    wanted_of,
)
from tablelogic.language.forms import Node, grouping_of
from tablelogic.language.matching import name_key
from tablelogic.language.operators import Family, Relation
from tablelogic.language.type_check import error_at
from tablelogic.table import Table
from tablelogic.tables.columns import SPANS, Column, ColumnType
from tablelogic.tables.stats import ColumnStats
from tablelogic.tables.time_values import Date

_MAX_PAIRS = 1_000_000


class StrictEvaluator(Evaluator[Column]):
    """A value is `Values`, or a string while it is a literal that nothing has given a type."""

    def __init__(self, table: Table) -> None:
        super().__init__(table, table.rows)
        self._groups: dict[Node, Groups] = {}
        self._periods: dict[tuple[str, Column], Column] = {}

    def column(self, rows: Node, name: str) -> Column:
        while rows.args:
            if rows.family in (Family.GROUP, Family.PERIOD) and name_key(name) == name_key(rows.column):
                return self._groups_of(rows).statistic if rows.family is Family.GROUP else self._period_of(rows)
            rows = rows.rows
        return self.table.column(name)

    def header(self, rows: Node) -> Sequence[str]:
        grouping = grouping_of(rows)
        return (grouping.by, grouping.column) if grouping else self.table.header

    def stats(self, rows: Node, name: str) -> ColumnStats:
        """Of the named column's values in these rows."""
        column = self.column(rows, name)
        return ColumnStats([column.values[row] for row in self.rows(rows)]) if rows.args else column.stats

    def first_row(self, rows: Node, name: str, value: Any) -> int:
        """The first of these rows that has the value in the named column."""
        values = self.column(rows, name).values
        return next(row for row in self.rows(rows) if values[row] == value)

    def fetched(self, rows: Rows) -> Rows:
        """These rows of the table, ready for their cells to be read one by one."""
        return rows

    def leading(self, rows: Node, name: str, direction: int, number: int) -> Rows:
        """The rows with the greatest or the least values, in that order."""
        values = self.column(rows, name).values
        filled = (row for row in self.rows(rows) if values[row] is not None)
        return sorted(filled, key=values.__getitem__, reverse=direction > 0)[:number]

    def spaced(self, rows: Node, number: int) -> Rows:
        found = self.rows(rows)
        return [found[place] for place in evenly_spaced(len(found), number)]

    def listed(self, node: Node) -> list[Sequence[str]]:
        if not node.calls(Family.GROUP, Family.PERIOD):
            return super().listed(node)
        columns = [self.column(node, name) for name in self.header(node)]
        return [tuple(column.cells[row] for column in columns) for row in self.rows(node)]

    def sources(self, node: Node, rows: Rows, name: str) -> Iterator[tuple[Rows, str]]:
        if (grouping := grouping_of(node)) is None:
            yield rows, name
            return
        groups = self._groups_of(grouping).members
        members = [member for row in rows for member in groups[row]]
        yield from self.sources(grouping.rows, members, grouping.by)
        if "column" in grouping.fields and name_key(name) == name_key(grouping.column):
            yield from self.sources(grouping.rows, members, name)

    def compute(self, node: Node) -> Any:
        match family := node.operator.family:
            case Family.GROUP:
                return list(self._groups_of(node).members)
            case Family.PERIOD:
                self._period_of(node)
                return self.rows(node.rows)
            case Family.MEDIAN:
                return self.aggregate(node, *self._cells(node))
            case Family.DISTINCT:
                return self.number(len(self.hop(*self._cells(node)).options))
            case Family.FILTER_IN:
                return self._members(node, *self._cells(node))
            case Family.FILTER_EMPTY | Family.FILTER_FILLED:
                rows, column = self._cells(node)
                values, is_empty = column.values, family is Family.FILTER_EMPTY
                return [row for row in rows if (values[row] is None) is is_empty]
            case Family.TOP:
                return self._top(node, *self._cells(node))
            case Family.SHARE | Family.RATIO | Family.CHANGE:
                return self._quotient(node, self.evaluate(node.left), self.evaluate(node.right))
            case Family.CORRELATION:
                r = correlation(*self._series(node, node.column, node.field("other").text))
                return Values([] if r is None else [r], NUMBERS)
            case Family.TREND:
                return has_trend(*self._series(node, node.by, node.column), node.direction)
            case (
                Family.AND | Family.COMPARE | Family.DIFF | Family.ONLY | Family.COUNT | Family.FILTER
                | Family.FILTER_ALL | Family.ALL | Family.MOST | Family.HOP | Family.EXTREME_ROW | Family.EXTREME
                | Family.SUM | Family.AVG
            ):  # fmt: skip
                return super().compute(node)
            case _:
                assert_never(family)

    def number(self, count: int) -> Values:
        return Values([Decimal(count)], NUMBERS)

    def plain(self, value: Values) -> Any:
        column = value.column
        if column in SPANS.values() or (column.type is ColumnType.DURATION and not value.rows):
            shown: list[Any] = [column.write(option) for option in value.options]
        elif column.type is ColumnType.NUMBER:
            shown = [int(option) if option == int(option) else float(option) for option in value.options]
        else:
            cells = {column.values[row]: column.cells[row] for row in reversed(value.rows)}
            shown = [cells[option] for option in value.options]
        return shown if len(shown) > 1 else next(iter(shown), None)

    def hop(self, rows: Rows, column: Column) -> Values:
        values = column.values
        options = dict.fromkeys([values[row] for row in rows])
        options.pop(None, None)
        return Values(list(options), column, rows)

    def aggregate(self, node: Node, rows: Rows, column: Column) -> Values:
        require_amounts(node, column)
        amounts = _filled(column, rows)
        return Values([STATISTICS[node.family](amounts)] if amounts else [], column)

    def extreme_rows(self, node: Node, rows: Rows, column: Column) -> Rows:
        require_order(node, column)
        present, rank = _filled(column, rows), node.rank
        if rank > len(present):
            return []
        if rank == 1:
            target = max(present) if node.direction > 0 else min(present)
        else:
            target = sorted(present, reverse=node.direction > 0)[rank - 1]
        values = column.values
        return [row for row in rows if values[row] == target]

    def matching(self, node: Node, relation: Relation, rows: Rows, column: Column) -> Rows:
        if relation.direction:
            require_order(node, column)
        options = wanted_of(node, column, self.evaluate(node.value), ordered=relation.direction != 0)
        if not options:
            return []
        values = as_fine_as(options[0], column)
        # A cell must stand in the relation to each of several tied values.
        if relation is Relation.NOT_EQ:
            excluded = {None, *options}
            return [row for row in rows if values[row] not in excluded]
        if relation is Relation.EQ and len(set(options)) > 1:
            return []
        test, option = TESTS[relation], (max if relation.direction > 0 else min)(options)
        return [row for row in rows if (value := values[row]) is not None and test(value, option)]

    def quantify(self, node: Node, rows: Rows, column: Column) -> bool:
        matches, filled = len(self.matching(node, node.relation, rows, column)), self.filled(rows, column)
        return 0 < matches == filled if node.family is Family.ALL else 2 * matches > filled

    def filled(self, rows: Rows, column: Column) -> int:
        return len(_filled(column, rows))

    def among(self, rows: Rows, column: Column, members: Sequence[Any]) -> Rows:
        """The rows whose value is one of these, as far as a date's parts go."""
        by_shape: dict[Any, set[Any]] = {}
        for member in members:
            by_shape.setdefault(shape_of(member), set()).add(member)
        found: set[int] = set()
        for alike in by_shape.values():
            values = as_fine_as(next(iter(alike)), column)
            found.update([row for row in rows if values[row] in alike])
        return [row for row in rows if row in found]

    def compare(self, node: Node, left: Values | str, right: Values | str) -> bool:
        rounds = node.relation is Relation.ROUND_EQ
        lefts, rights, column = aligned(node, left, right, ordered=node.direction != 0)
        if not lefts or not rights:
            return False
        if rounds and column.type in (ColumnType.NUMBER, ColumnType.DURATION):
            if isinstance(right, str) and isinstance(rights[0], Decimal):
                lefts = [EXACT.quantize(amount, rights[0]) for amount in lefts]
            elif isinstance(left, str) and isinstance(lefts[0], Decimal):
                rights = [EXACT.quantize(amount, lefts[0]) for amount in rights]
        return holds(Relation.EQ if rounds else node.relation, lefts, rights)

    def difference(self, node: Node, left: Values | str, right: Values | str) -> Values:
        lefts, rights, column = _operands(node, left, right)
        if column.type is not ColumnType.DATE:
            return Values(sorted(set(starmap(minus, product(lefts, rights)))), column)
        spans = sorted(set(starmap(Date.minus, product(lefts, rights))))
        return Values(spans, SPANS[rights[0].grain] if rights else NUMBERS)

    def _quotient(self, node: Node, left: Values | str, right: Values | str) -> Values:
        lefts, rights, column = _operands(node, left, right)
        require_amounts(node, column)
        quotients: set[Any] = set(starmap(QUOTIENTS[node.family], product(lefts, rights)))
        return Values(
            [] if None in quotients else sorted(quotients), NUMBERS if node.family is Family.RATIO else PERCENTAGES
        )

    def _members(self, node: Node, rows: Rows, column: Column) -> Rows:
        wanted = (wanted_of(node, column, self.evaluate(member), ordered=False) for member in node.values)
        return self.among(rows, column, [options[0] for options in wanted if len(set(options)) == 1])

    def _top(self, node: Node, rows: Rows, column: Column) -> Rows:
        require_order(node, column)
        values, size = column.values, node.rank
        ranked = sorted(
            [row for row in rows if values[row] is not None], key=values.__getitem__, reverse=node.direction > 0
        )
        is_clear = len(ranked) == size or (len(ranked) > size and values[ranked[size - 1]] != values[ranked[size]])
        return ranked[:size] if is_clear else []

    def _series(self, node: Node, *names: str) -> tuple[list[Any], list[Any]]:
        """Two columns' values, in the rows that have both."""
        rows, columns = self.rows(node.rows), [self.column(node.rows, name) for name in names]
        for column in columns:
            (require_order if node.family is Family.TREND else require_amounts)(node, column)
        xs, ys = (column.values for column in columns)
        rows = [row for row in rows if xs[row] is not None and ys[row] is not None]
        return [xs[row] for row in rows], [ys[row] for row in rows]

    def _groups_of(self, node: Node) -> Groups:
        if node not in self._groups:
            rows, by = self.rows(node.rows), self.column(node.rows, node.by)
            column = self.column(node.rows, node.column) if "column" in node.fields else None
            self._groups[node] = grouped(node, rows, by, column)
        return self._groups[node]

    def _period_of(self, node: Node) -> Column:
        column = self.column(node.rows, node.column)
        if (node.text, column) not in self._periods:
            self._periods[node.text, column] = self._cut_to_period(node, column)
        return self._periods[node.text, column]

    def _cut_to_period(self, node: Node, column: Column) -> Column:
        return cut_to_period(node, column)


def evenly_spaced(size: int, most: int) -> list[int]:
    return [index * size // min(size, most) for index in range(min(size, most))]


def _filled(column: Column, rows: Rows) -> list[Any]:
    values = column.values
    return [value for row in rows if (value := values[row]) is not None]


def _operands(node: Node, left: Values | str, right: Values | str) -> tuple[Sequence[Any], Sequence[Any], Column]:
    lefts, rights, column = aligned(node, left, right, ordered=True)
    if len(lefts) * len(rights) > _MAX_PAIRS:
        raise error_at(node, f"its sides stand for over {_MAX_PAIRS:,} pairs of values. Narrow their rows.")
    return lefts, rights, column
