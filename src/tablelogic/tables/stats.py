"""What a column's values show when all of them are looked at. An engine answers the same for a table that it holds."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from heapq import nlargest, nsmallest
from itertools import accumulate, pairwise
from typing import Any

FEW_VALUES = 1_000
"""Up to so many, a column's different values are all known."""
FIRST_ROWS = 500
SPELLINGS = 200
_SPREAD_ROWS = 120


def stride(size: int) -> int:
    """The step between the rows that stand for all of a table where a guess is enough."""
    return 1 + size // _SPREAD_ROWS


class ColumnStats:
    def __init__(self, values: Sequence[Any], cells: Sequence[str] = ()) -> None:
        self.values, self.cells = values, cells

    @property
    def size(self) -> int:
        return len(self.values)

    @cached_property
    def counts(self) -> Counter[Any]:
        """In the order in which the values first occur. Past `FEW_VALUES`, an engine gives those of a sample."""
        counts = Counter(self.values)
        counts.pop(None, None)
        return counts

    @cached_property
    def filled(self) -> int:
        return self.counts.total()

    @property
    def distinct(self) -> int:
        return len(self.counts)

    @property
    def variety(self) -> int:
        """`distinct`, counted no further than one past `FEW_VALUES`, which spares an engine much work."""
        return min(self.distinct, FEW_VALUES + 1)

    @property
    def is_unique(self) -> bool:
        return self.distinct == self.size

    @cached_property
    def matches(self) -> int:
        """How many ordered pairs of rows have the same value."""
        return sum(count * (count - 1) for count in self.counts.values())

    @cached_property
    def least(self) -> Any:
        return min(self.counts, default=None)

    @cached_property
    def greatest(self) -> Any:
        return max(self.counts, default=None)

    @cached_property
    def is_whole(self) -> bool:
        return all(value == value.to_integral_value() for value in self.counts)

    @property
    def total(self) -> Any:
        return sum(value * count for value, count in self.counts.items())

    def count(self, value: Any) -> int:
        return self.counts[value]

    def at(self, place: int) -> Any:
        """The value that has so many before it, once they are sorted."""
        values, ends = self._in_order
        return values[bisect_right(ends, place)]

    def ends(self, direction: int, number: int) -> list[tuple[Any, int]]:
        """The greatest or the least values, each with its count."""
        return [(one, self.counts[one]) for one in (nlargest if direction > 0 else nsmallest)(number, self.counts)]

    def binned(self, low: Any, high: Any, bins: int) -> Counter[int]:
        """How many values lie in each of so many equal stretches."""
        found: Counter[int] = Counter()
        for value, count in self.counts.items():
            found[min(int((value - low) * bins / (high - low)), bins - 1)] += count
        return found

    def commonest(self, number: int) -> list[tuple[Any, int]]:
        return self.counts.most_common(number)

    @property
    def singles(self) -> tuple[int, list[Any]]:
        """How many values occur just once, and the first `FEW_VALUES` of them."""
        singles = [value for value, count in self.counts.items() if count == 1]
        return len(singles), singles[:FEW_VALUES]

    def runs(self, direction: int) -> bool:
        """Whether no value steps back from the one above it."""
        return is_run(self.values, direction)

    def spelling(self, value: Any) -> str:
        """The value as its first cell has it."""
        return self.cells[self.values.index(value)]

    def spell(self, values: Sequence[Any]) -> list[str]:
        firsts = dict(zip(reversed(self.values), reversed(self.cells), strict=True))
        return [firsts[value] for value in values]

    @cached_property
    def spellings(self) -> list[str]:
        """Some of the distinct filled cells, from all over the column."""
        cells = self._filled_cells()
        if self.variety <= FEW_VALUES:
            return cells[:: 1 + len(cells) // SPELLINGS]
        spread = zip(self.cells[:: stride(self.size)], self.values[:: stride(self.size)], strict=True)
        return list(dict.fromkeys([*cells[: SPELLINGS // 2], *(cell for cell, value in spread if value is not None)]))

    def starting_with(self, beginnings: Iterable[str]) -> dict[str, Any]:
        """The cells of a text column that begin in one of these ways, in any case, and their values."""
        starts = re.compile("|".join(map(re.escape, beginnings)), re.IGNORECASE).match
        return {cell: value for cell, value in zip(self.cells, self.values, strict=True) if value and starts(cell)}

    def determines(self, other: ColumnStats) -> bool:
        """Whether rows that have the same value here have the same there."""
        return settles(self.values, other.values)

    def keys_among(self, choices: Sequence[Sequence[ColumnStats]]) -> Iterable[Sequence[ColumnStats]]:
        """Those sets of this table's columns, in order, in which no two rows are alike."""
        return (key for key in choices if first_clash([one.values for one in key]) is None)

    def first_clash(self, others: Sequence[ColumnStats]) -> tuple[int, int] | None:
        """The first row that repeats an earlier one in this column and the others, after that earlier one."""
        return first_clash([one.values for one in (self, *others)])

    def side_by_side(self, places: Sequence[ColumnStats], measure: ColumnStats) -> Iterable[tuple[Any, ...]]:
        """Rows of this column's value, the measure's and those of the places. An engine gives only some places'."""
        return zip(*(one.values for one in (self, measure, *places)), strict=True)

    def _filled_cells(self) -> list[str]:
        return filled_once(self.cells, self.values)

    @cached_property
    def _in_order(self) -> tuple[list[Any], list[int]]:
        values = sorted(self.counts)
        return values, list(accumulate(map(self.counts.__getitem__, values)))


def filled_once(cells: Sequence[str], values: Sequence[Any]) -> list[str]:
    return [cell for cell, value in dict(zip(cells, values, strict=True)).items() if value is not None]


def is_run(values: Iterable[Any], direction: int) -> bool:
    steps = pairwise(value for value in values if value is not None)
    return all(a <= b if direction > 0 else a >= b for a, b in steps)


def settles(values: Iterable[Any], others: Iterable[Any]) -> bool:
    seen: dict[Any, Any] = {}
    return all(seen.setdefault(a, b) == b for a, b in zip(values, others, strict=True) if a is not None)


def first_clash(columns: Sequence[Iterable[Any]]) -> tuple[int, int] | None:
    firsts: dict[tuple[Any, ...], int] = {}
    for row, values in enumerate(zip(*columns, strict=True)):
        if (first := firsts.setdefault(values, row)) != row:
            return first, row
    return None
