"""Strict semantics: a claim is true only if its reader, looking at the table, would agree."""

from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from statistics import median
from typing import Any, NamedTuple

from tablelogic.errors import shorten
from tablelogic.execution.evaluator import TESTS, Evaluator, Rows
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Relation
from tablelogic.language.type_check import error_at
from tablelogic.tables.column_types import typed_column
from tablelogic.tables.columns import SPANS, Column, ColumnType, text_key
from tablelogic.tables.conventions import Conventions
from tablelogic.tables.dates import DATE_ORDERS, read_date
from tablelogic.tables.numbers import read_number
from tablelogic.tables.table import Table
from tablelogic.tables.time_values import Date

# Wide enough that sums of any cells that can be read are exact, whatever context the caller has set.
EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_STATISTICS: dict[Family, Callable[[list[Any]], Any]] = {
    Family.SUM: sum,
    Family.AVG: lambda amounts: sum(amounts) / len(amounts),
    Family.MEDIAN: median,
}
_MAX_DIFFERENCES = 1_000_000
_COUNTS = Column("", (), ColumnType.NUMBER, ())
_TEXTS = Column("", (), ColumnType.TEXT, ())


class Values(NamedTuple):
    """What a value may be: one for each distinct tied row, or none. A claim must hold for each."""

    options: Sequence[Any]
    column: Column
    rows: Rows = ()
    """Where they stand, if they are cells."""


class StrictEvaluator(Evaluator):
    """A value is `Values`, or a string while it is a literal that nothing has given a type."""

    def __init__(self, table: Table) -> None:
        super().__init__(table, table.rows)

    def number(self, count: int) -> Values:
        return Values([Decimal(count)], _COUNTS)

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

    def hop(self, rows: Rows, column: int) -> Values:
        typed = self.table.column(column)
        options = dict.fromkeys([typed.values[row] for row in rows])
        options.pop(None, None)
        return Values(list(options), typed, rows)

    def aggregate(self, node: Node, rows: Rows, column: int) -> Values:
        typed = self.table.column(column)
        if typed.type is ColumnType.DATE:
            raise error_at(node, f"the column {typed.name!r} holds dates, which cannot be added up")
        amounts = _ordered_values(node, typed, rows)
        with localcontext(EXACT):
            return Values([_STATISTICS[node.operator.family](amounts)] if amounts else [], typed)

    def extreme_rows(self, node: Node, rows: Rows, column: int) -> Rows:
        typed, rank = self.table.column(column), node.rank
        present = _ordered_values(node, typed, rows)
        if rank > len(present):
            return []
        if rank == 1:
            target = max(present) if node.direction > 0 else min(present)
        else:
            target = sorted(present, reverse=node.direction > 0)[rank - 1]
        values = typed.values
        return [row for row in rows if values[row] == target]

    def matching(self, node: Node, relation: Relation, rows: Rows, column: int) -> Rows:
        typed = self.table.column(column)
        ordered = relation is not Relation.EQ and relation is not Relation.NOT_EQ
        if ordered:
            _require_order(node, typed)
        wanted = self.evaluate(node.value)
        if isinstance(wanted, str):
            options = [_literal(node, wanted, typed, ordered)]
        elif wanted.column.type is typed.type:
            options = _on_clock_of(typed, wanted)
        elif ordered:
            raise error_at(node, f"a {typed.type} cannot be compared with a {wanted.column.type}")
        else:
            options = [_literal(node, text, typed, ordered) for text in _texts(wanted)]
        if not options:
            return []
        values = typed.values
        if typed.type is ColumnType.DATE and isinstance(options[0], Date):
            _require_parts(node, options[0], typed)
            cut = {date: date.within(options[0]) for date in set(values) if date}
            values = [cut.get(date) for date in values]
        # A cell must stand in the relation to each of several tied values.
        if relation is Relation.NOT_EQ:
            excluded = {None, *options}
            return [row for row in rows if values[row] not in excluded]
        if relation is Relation.EQ and len(set(options)) > 1:
            return []
        test, option = TESTS[relation], (max if relation.direction > 0 else min)(options)
        return [row for row in rows if (value := values[row]) is not None and test(value, option)]

    def quantify(self, node: Node, rows: Rows, column: int) -> bool:
        matches = len(self.matching(node, node.relation, rows, column))
        values = self.table.column(column).values
        filled = len([row for row in rows if values[row] is not None])
        return 0 < matches == filled if node.family is Family.ALL else 2 * matches > filled

    def compare(self, node: Node, left: Values | str, right: Values | str) -> bool:
        rounds = node.relation is Relation.ROUND_EQ
        lefts, rights, column = _aligned(node, left, right, ordered=node.direction != 0)
        if not lefts or not rights:
            return False
        if rounds and column.type in (ColumnType.NUMBER, ColumnType.DURATION):
            if isinstance(right, str) and isinstance(rights[0], Decimal):
                lefts = [EXACT.quantize(amount, rights[0]) for amount in lefts]
            elif isinstance(left, str) and isinstance(lefts[0], Decimal):
                rights = [EXACT.quantize(amount, lefts[0]) for amount in rights]
        return _holds(Relation.EQ if rounds else node.relation, lefts, rights)

    def difference(self, node: Node, left: Values | str, right: Values | str) -> Values:
        lefts, rights, column = _aligned(node, left, right, ordered=True)
        if len(lefts) * len(rights) > _MAX_DIFFERENCES:
            raise error_at(node, f"its sides stand for over {_MAX_DIFFERENCES:,} pairs of values. Narrow their rows.")
        if column.type is ColumnType.DATE:
            if not rights:
                return Values([], _COUNTS)
            spans = {first.minus(second) for first in lefts for second in rights}
            return Values(sorted(spans), SPANS[rights[0].grain])
        return Values(sorted({EXACT.subtract(first, second) for first in lefts for second in rights}), column)


def _require_order(node: Node, column: Column) -> None:
    if column.type is ColumnType.TEXT and any(value is not None for value in column.values):
        example = next(cell for cell, value in zip(column.cells, column.values, strict=True) if value is not None)
        cause = column.why_text or f"it has cells such as {shorten(example, 40)!r}"
        raise error_at(node, f"{node.text} needs numbers, dates or durations, but {column.name!r} is text: {cause}.")


def _ordered_values(node: Node, column: Column, rows: Rows) -> list[Any]:
    _require_order(node, column)
    values = column.values
    return [value for row in rows if (value := values[row]) is not None]


def _literal(node: Node, text: str, column: Column, ordered: bool) -> Any:
    """What cannot be read as the column's type equals none of its cells, and has no order among them."""
    value = column.read(text)
    if value is not None:
        return value
    if column.type is ColumnType.DATE and all(read_date(text, order) for order in DATE_ORDERS):
        raise error_at(node, f"{text!r} may have the day or the month first. Write it as YYYY-MM-DD.")
    if ordered or (column.type is ColumnType.NUMBER and column.sample and read_number(text)):
        unit = f" in {column.sample.unit}" if column.sample else ""
        raise error_at(node, f"{text!r} is not a {column.type}{unit}, so it cannot be compared with one")
    return text


def _texts(values: Values) -> list[str]:
    if not values.rows:
        return [values.column.write(option) for option in values.options]
    return [values.column.cells[row] for row in values.rows if values.column.values[row] is not None]


def _require_parts(node: Node, date: Date, column: Column) -> None:
    """A date may have fewer parts than a column's, and is then compared on those. It may not have more."""
    if part := next(value for value in column.values if value).lacks(date):
        raise error_at(
            node, f"the dates in {column.name!r} have no {part}, so they cannot be compared with one that has"
        )


def _on_clock_of(column: Column, values: Values) -> list[Any]:
    if column.type is not ColumnType.DATE:
        return list(values.options)
    return [column.on_own_clock(date, values.column.zone) for date in values.options]


def _aligned(
    node: Node, left: Values | str, right: Values | str, ordered: bool
) -> tuple[Sequence[Any], Sequence[Any], Column]:
    """Both sides as values of one type. A literal takes the type of the other side."""
    if isinstance(left, str):
        if isinstance(right, str):
            both = typed_column("the values", [left, right], Conventions(decimal="."))
            if ordered:
                _require_order(node, both)
            return *([value] * (value is not None) for value in both.values), both  # type: ignore[return-value]
        rights, lefts, column = _aligned(node, right, left, ordered)
        return lefts, rights, column

    column = left.column
    if ordered:
        _require_order(node, column)
    if isinstance(right, str):
        rights = [_literal(node, right, column, ordered)]
    elif not left.options or not right.options:
        return [], [], column
    elif right.column.type is column.type:
        units = {side.sample.unit for side in (column, right.column) if side.sample}
        if len(units) > 1:
            raise error_at(node, f"its sides have different units: {' and '.join(sorted(units))}")
        rights = _on_clock_of(column, right)
    elif ordered:
        _require_order(node, right.column)
        raise error_at(node, f"a {column.type} cannot be compared with a {right.column.type}")
    else:
        return [text_key(text) for text in _texts(left)], [text_key(text) for text in _texts(right)], _TEXTS
    if column.type is ColumnType.DATE and isinstance(rights[0], Date):
        _require_parts(node, rights[0], column)
        return [date.within(rights[0]) for date in left.options], rights, column
    return left.options, rights, column


def _holds(relation: Relation, lefts: Sequence[Any], rights: Sequence[Any]) -> bool:
    """Whether the relation holds for every pair."""
    if relation is Relation.EQ:
        return len({*lefts, *rights}) == 1
    if relation is Relation.NOT_EQ:
        return set(lefts).isdisjoint(rights)
    test = TESTS[relation]
    return test(min(lefts), max(rights)) and test(max(lefts), min(rights))
