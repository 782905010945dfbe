"""What the strict evaluator needs from a back end. `MemoryRows` and `SqlRows` are the two implementations."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

from tablelogic.execution.arithmetic import readable
from tablelogic.execution.values import Values
from tablelogic.language.operators import COUNT_COLUMN, Relation, Statistic
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.stats import ColumnStats
from tablelogic.tables.time_values import Date

EVIDENCE_ROWS = 100
"""The limit on the rows of each column that an engine gives as evidence."""


class RowSet(Sequence[int]):
    """The indices of some rows. The evaluator checks every type before it calls a method here.

    An empty cell passes no filter but `empty`. A date is compared on the parts that the given value has.
    """

    __slots__ = ()

    @abstractmethod
    def none(self) -> RowSet:
        """Return a set of the same kind with no rows."""

    @abstractmethod
    def filled(self, column: Column) -> RowSet:
        """Keep the rows whose cell has a value."""

    @abstractmethod
    def empty(self, column: Column) -> RowSet:
        """Keep the rows whose cell has no value."""

    @abstractmethod
    def compared(self, column: Column, relation: Relation, value: Any) -> RowSet:
        """Keep the rows whose cell stands in the relation to the value."""

    @abstractmethod
    def among(self, column: Column, values: Sequence[Any]) -> RowSet:
        """Keep the rows whose cell equals one of the values."""

    @abstractmethod
    def excluding(self, column: Column, values: Sequence[Any]) -> RowSet:
        """Keep the rows whose cell equals none of the values, of which there is at least one."""

    @abstractmethod
    def sorted_by(self, column: Column, direction: int) -> RowSet:
        """Sort the rows that have a value, from the largest if `direction` is 1. Ties keep their order."""

    @abstractmethod
    def stats(self, column: Column) -> ColumnStats:
        """Return the statistics of the column's values in these rows."""

    @abstractmethod
    def count_filled(self, column: Column) -> int: ...

    @abstractmethod
    def cells(self, column: Column) -> Values:
        """Return the column's distinct values in these rows, in order of appearance."""

    @abstractmethod
    def value_at_rank(self, column: Column, direction: int, rank: int) -> Any:
        """Return the value at a rank from 1, where equal values each take a place, or None if there are too few."""

    @abstractmethod
    def statistic(self, family: Statistic, column: Column) -> Decimal | None:
        """Return the exact statistic of the column's values, or None if there are none."""

    @abstractmethod
    def correlation(self, first: Column, second: Column) -> Decimal | None:
        """Return Pearson's r. Every row has a value in both columns."""

    @abstractmethod
    def has_trend(self, times: Column, column: Column, direction: int) -> bool:
        """Return whether the column follows the times in this direction. Every row has a value in both."""

    @abstractmethod
    def grouped(self, by: Column, measure: Measure | None) -> Groups:
        """Group the rows that have a value in `by`, in order of appearance. Without a measure, count them."""

    @abstractmethod
    def periods(self, column: Column, shape: Date) -> Column:
        """Return the whole column with its dates truncated to the parts that `shape` has."""

    @abstractmethod
    def spaced(self, number: int) -> Sequence[int]:
        """Return up to `number` evenly spaced rows."""

    def cells_equal_to(self, column: Column, value: Any) -> Values:
        """Return a value that the column is known to have, with the rows that it comes from."""
        return self.compared(column, Relation.EQ, value).cells(column)

    def evidence(self, among: set[int] | None) -> Sequence[int]:
        """Return those of these rows that are given as evidence; only the ones in `among`, if given."""
        return self if among is None else sorted(among.intersection(self))

    def prefetch(self, rows: Sequence[int]) -> None:
        """Fetch the cells of some of these rows in one go, if an engine holds them."""

    def note_spellings(self, column: Column, texts: Iterable[str]) -> None:
        """Record how a filter spells its values, for an engine that cannot normalize this column's texts."""


class Measure(NamedTuple):
    """What a grouping computes for each group."""

    family: Statistic
    column: Column


class Groups(NamedTuple):
    rows: RowSet
    """One index into `keys` and `statistic` for each group."""
    keys: Column
    statistic: Column
    members: Callable[[Sequence[int]], RowSet]
    """Returns the rows that some of the groups were made from."""


def statistic_column(measure: Measure | None, values: list[Decimal | None]) -> Column:
    """Return the groups' statistics as a column in the measure's style. Without a measure, they are sizes."""
    if measure is None:
        return Column(COUNT_COLUMN, ["" if size is None else str(size) for size in values], ColumnType.NUMBER, values)
    cells = ["" if value is None else measure.column.write(readable(value)) for value in values]
    return replace(measure.column, cells=cells, values=values)


def evenly_spaced(size: int, most: int) -> list[int]:
    """Return up to `most` evenly spaced indices below `size`."""
    return [index * size // min(size, most) for index in range(min(size, most))]
