"""The rows below a table's header, and the operations on them that reading needs."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from decimal import Decimal
from itertools import pairwise
from numbers import Integral, Number
from operator import itemgetter
from typing import Any, NamedTuple

from tablelogic.tables.cells import rows_as_text
from tablelogic.tables.column_types import typed_column
from tablelogic.tables.columns import Column
from tablelogic.tables.conventions import Conventions
from tablelogic.tables.durations import Duration
from tablelogic.tables.limits import require_size
from tablelogic.tables.numbers import read_number
from tablelogic.tables.typed_table import arrow_array

Row = tuple[str, ...]
CellChoices = Mapping[int, Collection[str]]
"""Cells to look for, by the position of their column."""


class Amounts(NamedTuple):
    """The count, sum and range of some numbers."""

    size: int = 0
    total: Decimal = Decimal(0)
    least: Decimal = Decimal("Infinity")
    greatest: Decimal = Decimal("-Infinity")

    @classmethod
    def of(cls, cells: Iterable[str], decimal: str) -> Amounts:
        """Summarise the cells that are numbers."""
        found = [number.amount for cell in cells if (number := read_number(cell, decimal))]
        return cls(len(found), sum(found, Decimal(0)), min(found), max(found)) if found else cls()

    def merge(self, other: Amounts) -> Amounts:
        least, greatest = min(self.least, other.least), max(self.greatest, other.greatest)
        return Amounts(self.size + other.size, self.total + other.total, least, greatest)


class Body(ABC):
    """Rows in memory or in an engine. A body never changes, and decides nothing: `cleanup` does."""

    rows: Sequence[Row]
    given: Sequence[Row]
    """The rows before any were left out, where those are still at hand."""
    kept: Sequence[int]
    """The position of each of `rows` in `given`."""
    cell_types: list[set[type]]
    """For each column, the types of the cells that were not text."""

    @abstractmethod
    def select(self, columns: Sequence[int]) -> Body:
        """Return a body with only these columns."""

    @abstractmethod
    def without_matches(self, cells: CellChoices) -> Body:
        """Return a body without the rows that have one of the cells in every one of these columns."""

    @abstractmethod
    def without_rows(self, positions: Collection[int]) -> Body:
        """Return a body without these rows, and without any copy of them."""

    @abstractmethod
    def with_durations(self, durations: Sequence[Duration]) -> Body:
        """Return a body with a further column for each duration, whose ends are columns of this body."""

    @abstractmethod
    def find(self, cells: CellChoices, limit: int) -> list[int]:
        """Return the positions of the first rows that have one of the cells in any of these columns."""

    @abstractmethod
    def count_cells(self, column: int, pattern: str) -> Counter[str]:
        """Count the cells in which a regular expression is found, in any case. Every engine must know its syntax."""

    @abstractmethod
    def amounts_between(self, cuts: Sequence[int], column: int, decimal: str) -> list[Amounts]:
        """Summarise a column's numbers above the first of these rows, between each two, and below the last."""

    @abstractmethod
    def column(self, index: int, name: str, conventions: Conventions) -> Column: ...

    @abstractmethod
    def cells(self, index: int) -> Iterable[str]:
        """Return enough of a column's cells to show how it is written."""

    def array(self, column: Column) -> Any:
        """Return one of its columns as the typed table's Arrow array."""
        return arrow_array(column)

    def prepare(self, columns: Sequence[Column]) -> None:  # noqa: B027
        """Cache the parsed columns for repeated queries."""

    def working(self) -> AbstractContextManager[None]:
        """Show progress during work that may take long."""
        return nullcontext()

    def has_fractions(self, index: int) -> bool:
        """Return whether a column was given as typed numbers, whose decimal mark is then known."""
        return any(issubclass(kind, Number) and not issubclass(kind, Integral) for kind in self.cell_types[index])


class MemoryBody(Body):
    def __init__(self, given: Sequence[Row], cell_types: list[set[type]], kept: Sequence[int] | None = None) -> None:
        self.given, self.cell_types = given, cell_types
        self.kept = range(len(given)) if kept is None else kept
        self.rows = given if kept is None else [given[at] for at in kept]

    @classmethod
    def from_rows(cls, rows: Sequence[Iterable[Any]], width: int) -> MemoryBody:
        require_size(len(rows), width)
        return cls(*rows_as_text(rows, width))

    def select(self, columns: Sequence[int]) -> Body:
        given = [tuple(row[at] for at in columns) for row in self.given]
        return MemoryBody(given, [self.cell_types[at] for at in columns], self.kept)

    def without_matches(self, cells: CellChoices) -> Body:
        matches: Sequence[int] = range(len(self.rows))
        for column, choices in cells.items():
            matches = [at for at in matches if self.rows[at][column] in choices]
        return self.without_rows(matches)

    def without_rows(self, positions: Collection[int]) -> Body:
        if not (dropped := {self.rows[at] for at in positions}):
            return self
        return MemoryBody(self.given, self.cell_types, [at for at in self.kept if self.given[at] not in dropped])

    def with_durations(self, durations: Sequence[Duration]) -> Body:
        columns = [map(one.cell, one.start.values, one.end.values) for one in durations]
        cells, blank = dict(zip(self.kept, zip(*columns, strict=True), strict=True)), ("",) * len(durations)
        given = [row + cells.get(at, blank) for at, row in enumerate(self.given)]
        floats: set[type] = {float}
        return MemoryBody(given, self.cell_types + [floats] * len(durations), self.kept)

    def find(self, cells: CellChoices, limit: int) -> list[int]:
        found = {at for column in cells for at, cell in enumerate(self.cells(column)) if cell in cells[column]}
        return sorted(found)[:limit]

    def count_cells(self, column: int, pattern: str) -> Counter[str]:
        search = re.compile(pattern, re.IGNORECASE).search
        return Counter({cell: count for cell, count in Counter(self.cells(column)).items() if search(cell)})

    def amounts_between(self, cuts: Sequence[int], column: int, decimal: str) -> list[Amounts]:
        cells = list(self.cells(column))
        return [Amounts.of(cells[above + 1 : below], decimal) for above, below in pairwise([-1, *cuts, len(cells)])]

    def column(self, index: int, name: str, conventions: Conventions) -> Column:
        return typed_column(name, list(self.cells(index)), conventions)

    def cells(self, index: int) -> Iterable[str]:
        return map(itemgetter(index), self.rows)
