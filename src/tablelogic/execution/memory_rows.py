"""The strict evaluator's back end for columns that Python holds: small tables, and the groups of any table."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from heapq import nlargest, nsmallest
from typing import Any

from tablelogic.execution import arithmetic
from tablelogic.execution.evaluator import TESTS
from tablelogic.execution.row_sets import Groups, Measure, RowSet, evenly_spaced, statistic_column
from tablelogic.execution.values import Values, by_shape, truncated_values
from tablelogic.language.operators import Relation, Statistic
from tablelogic.tables.columns import Column
from tablelogic.tables.stats import ColumnStats
from tablelogic.tables.time_values import Date


class MemoryRows(list[int], RowSet):
    __slots__ = ()

    def none(self) -> RowSet:
        return MemoryRows()

    def filled(self, column: Column) -> RowSet:
        values = column.values
        return MemoryRows([row for row in self if values[row] is not None])

    def empty(self, column: Column) -> RowSet:
        values = column.values
        return MemoryRows([row for row in self if values[row] is None])

    def compared(self, column: Column, relation: Relation, value: Any) -> RowSet:
        values, test = truncated_values(column, value), TESTS[relation]
        return MemoryRows([row for row in self if (own := values[row]) is not None and test(own, value)])

    def among(self, column: Column, values: Sequence[Any]) -> RowSet:
        found: set[int] = set()
        for alike in by_shape(values):
            own, wanted = truncated_values(column, alike[0]), set(alike)
            found.update([row for row in self if own[row] in wanted])
        return MemoryRows([row for row in self if row in found])

    def excluding(self, column: Column, values: Sequence[Any]) -> RowSet:
        own, excluded = truncated_values(column, values[0]), {None, *values}
        return MemoryRows([row for row in self if own[row] not in excluded])

    def sorted_by(self, column: Column, direction: int) -> RowSet:
        return MemoryRows(sorted(self.filled(column), key=column.values.__getitem__, reverse=direction > 0))

    def stats(self, column: Column) -> ColumnStats:
        return ColumnStats([column.values[row] for row in self])

    def count_filled(self, column: Column) -> int:
        return len(_values(self, column))

    def cells(self, column: Column) -> Values:
        return Values(list(dict.fromkeys(_values(self, column))), column, self)

    def value_at_rank(self, column: Column, direction: int, rank: int) -> Any:
        if rank > len(values := _values(self, column)):
            return None
        return (nlargest if direction > 0 else nsmallest)(rank, values)[-1]

    def statistic(self, family: Statistic, column: Column) -> Decimal | None:
        return arithmetic.statistic(family, amounts) if (amounts := _values(self, column)) else None

    def correlation(self, first: Column, second: Column) -> Decimal | None:
        return arithmetic.correlation(_values(self, first), _values(self, second))

    def has_trend(self, times: Column, column: Column, direction: int) -> bool:
        return arithmetic.has_trend(_values(self, times), _values(self, column), direction)

    def grouped(self, by: Column, measure: Measure | None) -> Groups:
        """Give each group the index of its first row, so that `by` serves as the column of keys."""
        by_key: dict[Any, list[int]] = {}
        keys = by.values
        for row in self:
            by_key.setdefault(keys[row], []).append(row)
        by_key.pop(None, None)
        groups = {rows[0]: rows for rows in by_key.values()}
        values: list[Decimal | None] = [None] * len(keys)
        for first, rows in groups.items():
            values[first] = Decimal(len(rows)) if measure is None else MemoryRows(rows).statistic(*measure)

        def members(chosen: Sequence[int]) -> RowSet:
            return MemoryRows([row for first in chosen for row in groups[first]])

        return Groups(MemoryRows(groups), by, statistic_column(measure, values), members)

    def periods(self, column: Column, shape: Date) -> Column:
        values = truncated_values(column, shape)
        texts = {period: column.write(period) for period in set(values) if period}
        return replace(column, cells=[texts.get(period, "") for period in values], values=values, zone=None)

    def spaced(self, number: int) -> Sequence[int]:
        return [self[index] for index in evenly_spaced(len(self), number)]


def _values(rows: Sequence[int], column: Column) -> list[Any]:
    values = column.values
    return [value for row in rows if (value := values[row]) is not None]
