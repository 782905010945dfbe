"""The columns that groupings and periods make. They keep the table's row numbers: a group stands at its first row."""

from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

from tablelogic.execution.arithmetic import STATISTICS, readable
from tablelogic.execution.evaluator import Rows
from tablelogic.execution.values import require_amounts
from tablelogic.language.forms import Node
from tablelogic.language.operators import COUNT_COLUMN, Period
from tablelogic.language.type_check import error_at
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.time_values import Date, Grain

_GRAINS: dict[Any, Grain] = {
    Period.YEAR: Grain.YEAR,
    Period.QUARTER: Grain.QUARTER,
    Period.MONTH: Grain.MONTH,
    Period.DAY: Grain.DAY,
    Period.MONTH_OF_YEAR: Grain.MONTH,
}


class Groups(NamedTuple):
    members: dict[int, list[int]]
    """Each group's rows, under the first of them."""
    statistic: Column


def grouped(node: Node, rows: Rows, by: Column, column: Column | None) -> Groups:
    """Without a column, the groups are counted."""
    by_key: dict[Any, list[int]] = {}
    keys = by.values
    for row in rows:
        by_key.setdefault(keys[row], []).append(row)
    by_key.pop(None, None)
    members = {group[0]: group for group in by_key.values()}
    values: list[Decimal | None] = [None] * len(keys)
    if column is not None:
        require_amounts(node, column)
    for first, group in members.items():
        if column is None:
            values[first] = Decimal(len(group))
        elif amounts := [amount for row in group if (amount := column.values[row]) is not None]:
            values[first] = STATISTICS[node.operator.variant](amounts)
    return Groups(members, statistic_column(column, values))


def statistic_column(column: Column | None, values: list[Decimal | None]) -> Column:
    """Without a column, the values are the groups' sizes."""
    if column is None:
        return Column(COUNT_COLUMN, ["" if size is None else str(size) for size in values], ColumnType.NUMBER, values)
    return replace(column, cells=["" if one is None else column.write(readable(one)) for one in values], values=values)


def cut_to_period(node: Node, column: Column) -> Column:
    grain = _GRAINS[node.operator.variant]
    if column.type is not ColumnType.DATE:
        cause = f": {column.why_text}" if column.why_text else ""
        raise error_at(node, f"{node.text} needs dates, but {column.name!r} is a {column.type} column{cause}")
    dates = set(column.values) - {None}
    example = next(iter(dates))
    if not example.has(grain):
        raise error_at(node, f"the dates in {column.name!r} have no {grain}")
    shape = Date(example.start, grain, example.has_year and node.operator.variant is not Period.MONTH_OF_YEAR)
    periods = {date: date.within(shape) for date in dates}
    texts = {period: column.write(period) for period in set(periods.values())}
    values = list(map(periods.get, column.values))
    return replace(column, cells=[texts.get(period, "") for period in values], values=values, zone=None)
