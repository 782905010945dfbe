"""Values under strict semantics, and the conversion of two values, or a literal and a column, to one type."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from tablelogic.errors import shorten
from tablelogic.execution.evaluator import TESTS, Rows
from tablelogic.language.forms import Node
from tablelogic.language.matching import text_key
from tablelogic.language.operators import Relation
from tablelogic.language.type_check import error_at
from tablelogic.tables.column_types import typed_column
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.conventions import Conventions
from tablelogic.tables.dates import DATE_ORDERS, read_date
from tablelogic.tables.numbers import Quantity, read_number
from tablelogic.tables.time_values import Date

NUMBERS = Column("", (), ColumnType.NUMBER, ())
PERCENTAGES = Column("", (), ColumnType.NUMBER, (), sample=Quantity(Decimal(0), suffix="%"))
TEXTS = Column("", (), ColumnType.TEXT, ())


class Values(NamedTuple):
    """The result of a value's node: one option for each distinct tied value, or none. A claim must hold for each."""

    options: Sequence[Any]
    column: Column
    rows: Rows = ()
    """The rows that the options come from, if they are cells."""

    def texts(self) -> list[str]:
        """Return the non-empty cells or, for computed values, the options written in the column's style."""
        if not self.rows:
            return [self.column.write(option) for option in self.options]
        return [self.column.cells[row] for row in self.rows if self.column.values[row] is not None]


def require_order(node: Node, column: Column) -> None:
    """Refuse a column of text, which has no order."""
    if column.type is ColumnType.TEXT and column.first is not None:
        example = column.examples.stats.spelling(column.first)
        cause = column.why_text or f"it has cells such as {shorten(example, 40)!r}"
        raise error_at(node, f"{node.text} needs numbers, dates or durations, but {column.name!r} is text: {cause}.")


def require_amounts(node: Node, column: Column) -> None:
    """Refuse a column that holds neither numbers nor durations."""
    if column.type is ColumnType.DATE:
        done = "divided" if "left" in node.fields else "correlated" if "other" in node.fields else "added up"
        raise error_at(node, f"the column {column.name!r} holds dates, which cannot be {done}")
    require_order(node, column)


def read_literal(node: Node, text: str, column: Column, ordered: bool) -> Any:
    """Parse a literal as the column's type. One that does not parse stays text, and equals none of its cells."""
    value = column.read(text)
    if value is not None:
        return value
    if column.type is ColumnType.DATE and all(read_date(text, order) for order in DATE_ORDERS):
        raise error_at(node, f"{text!r} may have the day or the month first. Write it as YYYY-MM-DD.")
    if ordered or (column.type is ColumnType.NUMBER and column.sample and read_number(text)):
        unit = f" in {column.sample.unit}" if column.sample else ""
        raise error_at(node, f"{text!r} is not a {column.type}{unit}, so it cannot be compared with one")
    return text


def _require_parts(node: Node, date: Date, column: Column) -> None:
    """Refuse a date that has a part, such as a day, that the column's dates lack."""
    if part := column.first.lacks(date):
        raise error_at(
            node, f"the dates in {column.name!r} have no {part}, so they cannot be compared with one that has"
        )


def _on_clock_of(column: Column, values: Values) -> list[Any]:
    if column.type is not ColumnType.DATE:
        return list(values.options)
    return [column.on_own_clock(date, values.column.zone) for date in values.options]


def filter_values(node: Node, column: Column, wanted: Values | str, ordered: bool) -> list[Any]:
    """Return the values that a filter compares the column's cells with."""
    if isinstance(wanted, str):
        options = [read_literal(node, wanted, column, ordered)]
    elif wanted.column.type is column.type:
        options = _on_clock_of(column, wanted)
    elif ordered:
        raise error_at(node, f"a {column.type} cannot be compared with a {wanted.column.type}")
    else:
        options = [read_literal(node, text, column, ordered) for text in wanted.texts()]
    if options and isinstance(options[0], Date):
        _require_parts(node, options[0], column)
    return options


def shape_of(value: Any) -> Any:
    """Return a date's grain and whether it has a year, or None for any other value."""
    return (value.grain, value.has_year) if isinstance(value, Date) else None


def by_shape(values: Iterable[Any]) -> list[list[Any]]:
    """Group the values by `shape_of`, in order of appearance."""
    groups: dict[Any, list[Any]] = {}
    for value in values:
        groups.setdefault(shape_of(value), []).append(value)
    return list(groups.values())


def truncated_values(column: Column, wanted: Any) -> Sequence[Any]:
    """Return the column's values, with dates truncated to the parts that the wanted one has."""
    if not isinstance(wanted, Date) or shape_of(wanted) == shape_of(column.first):
        return column.values
    cut = {date: date.within(wanted) for date in set(column.values) if date}
    return list(map(cut.get, column.values))


def to_common_type(
    node: Node, left: Values | str, right: Values | str, ordered: bool
) -> tuple[Sequence[Any], Sequence[Any], Column]:
    """Return both sides as values of one type, and a column of that type. A literal takes the other side's type."""
    if isinstance(left, str):
        if isinstance(right, str):
            both = typed_column("the values", [left, right], Conventions(decimal="."))
            if ordered:
                require_order(node, both)
            first, second = ([] if value is None else [value] for value in both.values)
            return first, second, both
        rights, lefts, column = to_common_type(node, right, left, ordered)
        return lefts, rights, column

    column = left.column
    if ordered:
        require_order(node, column)
    if isinstance(right, str):
        rights = [read_literal(node, right, column, ordered)]
    elif not left.options or not right.options:
        return [], [], column
    elif right.column.type is column.type:
        units = {side.sample.unit for side in (column, right.column) if side.sample}
        if len(units) > 1:
            raise error_at(node, f"its sides have different units: {' and '.join(sorted(units))}")
        rights = _on_clock_of(column, right)
    elif ordered:
        require_order(node, right.column)
        raise error_at(node, f"a {column.type} cannot be compared with a {right.column.type}")
    else:
        return [text_key(text) for text in left.texts()], [text_key(text) for text in right.texts()], TEXTS
    if column.type is ColumnType.DATE and isinstance(rights[0], Date):
        _require_parts(node, rights[0], column)
        return [date.within(rights[0]) for date in left.options], rights, column
    return left.options, rights, column


def holds(relation: Relation, lefts: Sequence[Any], rights: Sequence[Any]) -> bool:
    """Return whether the relation holds for every pair."""
    if relation is Relation.EQ:
        return len({*lefts, *rights}) == 1
    if relation is Relation.NOT_EQ:
        return set(lefts).isdisjoint(rights)
    test = TESTS[relation]
    return test(min(lefts), max(rights)) and test(max(lefts), min(rights))
