"""The rows below a table's header, wherever they are held."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from operator import itemgetter
from typing import Any

from tablelogic.errors import warn
from tablelogic.tables.cells import rows_as_text
from tablelogic.tables.column_types import typed_column
from tablelogic.tables.columns import Column
from tablelogic.tables.conventions import EMPTY_CELLS, Conventions
from tablelogic.tables.limits import require_size
from tablelogic.tables.totals import Ledger, total_rows, warn_of_totals

Row = tuple[str, ...]

REPEATED_HEADER = "Rows that repeat the header are left out."
HEADER_CELLS = 2
"""Stacked tables repeat the header, and may spell its later cells another way."""


class Body(ABC):
    kept: Sequence[int]
    """Once it is settled, those of the `given` rows that hold data."""

    @property
    @abstractmethod
    def given(self) -> Sequence[Row]: ...

    @property
    @abstractmethod
    def cell_types(self) -> list[set[type]]:
        """For each column, the types of the cells that were not text."""

    @abstractmethod
    def keep_columns(self, indices: Sequence[int]) -> None: ...

    @abstractmethod
    def settle(self, header: Row, totals: str) -> Sequence[Row]:
        """The rows that hold data, which are all that `column` and `cells` then see."""

    @abstractmethod
    def column(self, index: int, name: str, conventions: Conventions) -> Column: ...

    @abstractmethod
    def cells(self, index: int) -> Iterable[str]:
        """Enough of a column's cells to show how it is written."""

    def prepare(self, columns: Sequence[Column]) -> None:  # noqa: B027
        """Before all of these are searched."""

    def working(self) -> AbstractContextManager[None]:
        """Around work that may take long."""
        return nullcontext()


class ListedBody(Body):
    def __init__(self, rows: Sequence[Iterable[Any]], width: int) -> None:
        require_size(len(rows), width)
        self._given, self._cell_types = rows_as_text(rows, width)

    @property
    def given(self) -> Sequence[Row]:
        return self._given

    @property
    def cell_types(self) -> list[set[type]]:
        return self._cell_types

    def keep_columns(self, indices: Sequence[int]) -> None:
        self._cell_types = [self._cell_types[at] for at in indices]
        self._given = [tuple(row[at] for at in indices) for row in self._given]

    def settle(self, header: Row, totals: str) -> Sequence[Row]:
        given = self._given
        kept = [index for index, row in enumerate(given) if not EMPTY_CELLS.issuperset(row)]
        if len(start := header[:HEADER_CELLS]) > 1 and any(row[:HEADER_CELLS] == start for row in given):
            warn(REPEATED_HEADER)
            kept = [index for index in kept if given[index][:HEADER_CELLS] != start]
        if totals != "keep" and (found := total_rows(header, Ledger([given[at] for at in kept]), totals == "drop")):
            warn_of_totals(given[kept[min(found)]], len(found))
            kept = [index for position, index in enumerate(kept) if position not in found]
        self.kept, self._rows = kept, [given[index] for index in kept]
        return self._rows

    def column(self, index: int, name: str, conventions: Conventions) -> Column:
        return typed_column(name, list(self.cells(index)), conventions)

    def cells(self, index: int) -> Iterable[str]:
        return map(itemgetter(index), self._rows)
