"""Statistics of one column's values. engines/stats.py computes the same for a table that an engine holds."""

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
"""The largest number of distinct values that an engine fetches in full."""
FIRST_ROWS = 500
SPELLINGS = 200
_SPREAD_ROWS = 120


def stride(size: int) -> int:
    """Return the step between the rows of an evenly spaced sample."""
    return 1 + size // _SPREAD_ROWS


class ColumnStats:
    """Statistics of a column, computed on first use. Empty cells are None, and count only towards `size`."""

    def __init__(self, values: Sequence[Any], cells: Sequence[str] = ()) -> None:
        self.values, self.cells = values, cells

    @property
    def size(self) -> int:
        return len(self.values)

    @cached_property
    def counts(self) -> Counter[Any]:
        """Count each value, in order of appearance. Past `FEW_VALUES`, an engine counts only a sample."""
        counts = Counter(self.values)
        counts.pop(None, None)
        return counts

    @cached_property
    def filled(self) -> int:
        """Return the number of rows that have a value."""
        return self.counts.total()

    @property
    def distinct(self) -> int:
        return len(self.counts)

    @property
    def variety(self) -> int:
        """Return `distinct`, capped at `FEW_VALUES` + 1. That is much cheaper for an engine."""
        return min(self.distinct, FEW_VALUES + 1)

    @property
    def is_unique(self) -> bool:
        """Return whether every row has a value of its own."""
        return self.distinct == self.size

    @cached_property
    def matches(self) -> int:
        """Return the number of ordered pairs of rows that have the same value."""
        return sum(count * (count - 1) for count in self.counts.values())

    @cached_property
    def least(self) -> Any:
        return min(self.counts, default=None)

    @cached_property
    def greatest(self) -> Any:
        return max(self.counts, default=None)

    @cached_property
    def is_whole(self) -> bool:
        """Return whether all values are integers."""
        return all(value == value.to_integral_value() for value in self.counts)

    @property
    def total(self) -> Any:
        return sum(value * count for value, count in self.counts.items())

    def count(self, value: Any) -> int:
        return self.counts[value]

    def at(self, index: int) -> Any:
        """Return the value at `index` in ascending order."""
        values, ends = self._cumulative_counts
        return values[bisect_right(ends, index)]

    def ends(self, direction: int, number: int) -> list[tuple[Any, int]]:
        """Return the largest (direction 1) or the smallest distinct values, each with its count."""
        return [(one, self.counts[one]) for one in (nlargest if direction > 0 else nsmallest)(number, self.counts)]

    def binned(self, low: Any, high: Any, bins: int) -> Counter[int]:
        """Return a histogram with equally wide bins from `low` to `high`."""
        found: Counter[int] = Counter()
        for value, count in self.counts.items():
            found[min(int((value - low) * bins / (high - low)), bins - 1)] += count
        return found

    def commonest(self, number: int) -> list[tuple[Any, int]]:
        return self.counts.most_common(number)

    @property
    def singles(self) -> tuple[int, list[Any]]:
        """Return the number of values that occur only once, and the first `FEW_VALUES` of them."""
        singles = [value for value, count in self.counts.items() if count == 1]
        return len(singles), singles[:FEW_VALUES]

    def runs(self, direction: int) -> bool:
        """Return whether the values are sorted: ascending if `direction` is 1, else descending. Ties are allowed."""
        return is_sorted(self.values, direction)

    def spelling(self, value: Any) -> str:
        """Return the first cell that has the value."""
        return self.cells[self.values.index(value)]

    def spell(self, values: Sequence[Any]) -> list[str]:
        """Return the `spelling` of each value."""
        firsts = first_cells(self.cells, self.values)
        return [firsts[value] for value in values]

    @cached_property
    def spellings(self) -> list[str]:
        """Return a sample of the distinct non-empty cells, from all over the column."""
        cells = self._filled_cells()
        if self.variety <= FEW_VALUES:
            return cells[:: 1 + len(cells) // SPELLINGS]
        spread = zip(self.cells[:: stride(self.size)], self.values[:: stride(self.size)], strict=True)
        return list(dict.fromkeys([*cells[: SPELLINGS // 2], *(cell for cell, value in spread if value is not None)]))

    def starting_with(self, beginnings: Iterable[str]) -> dict[str, Any]:
        """Map each cell of a text column that has one of these prefixes, in any case, to its value."""
        starts = re.compile("|".join(map(re.escape, beginnings)), re.IGNORECASE).match
        return {cell: value for cell, value in zip(self.cells, self.values, strict=True) if value and starts(cell)}

    def determines(self, other: ColumnStats) -> bool:
        """Return whether rows that share a value in this column also share one in the other."""
        return determines(self.values, other.values)

    def keys_among(self, choices: Sequence[Sequence[ColumnStats]]) -> Iterable[Sequence[ColumnStats]]:
        """Yield those combinations of this table's columns that identify every row, in the given order."""
        return (key for key in choices if first_clash([one.values for one in key]) is None)

    def first_clash(self, others: Sequence[ColumnStats]) -> tuple[int, int] | None:
        """Return the first pair of rows that agree in this column and the others, or None."""
        return first_clash([one.values for one in (self, *others)])

    def side_by_side(self, places: Sequence[ColumnStats], measure: ColumnStats) -> Iterable[tuple[Any, ...]]:
        """Yield each row's values of this column, the measure and the places. An engine samples the places."""
        return zip(*(one.values for one in (self, measure, *places)), strict=True)

    def _filled_cells(self) -> list[str]:
        return filled_once(self.cells, self.values)

    @cached_property
    def _cumulative_counts(self) -> tuple[list[Any], list[int]]:
        values = sorted(self.counts)
        return values, list(accumulate(map(self.counts.__getitem__, values)))


def filled_once(cells: Sequence[str], values: Sequence[Any]) -> list[str]:
    """Return the distinct cells that have a value."""
    return [cell for cell, value in dict(zip(cells, values, strict=True)).items() if value is not None]


def first_cells(cells: Sequence[str], values: Sequence[Any]) -> dict[Any, str]:
    """Map each value to the first cell that has it."""
    return dict(zip(values[::-1], cells[::-1], strict=True))


def is_sorted(values: Iterable[Any], direction: int) -> bool:
    steps = pairwise(value for value in values if value is not None)
    return all(a <= b if direction > 0 else a >= b for a, b in steps)


def determines(values: Iterable[Any], others: Iterable[Any]) -> bool:
    seen: dict[Any, Any] = {}
    return all(seen.setdefault(a, b) == b for a, b in zip(values, others, strict=True) if a is not None)


def first_clash(columns: Sequence[Iterable[Any]]) -> tuple[int, int] | None:
    """Return the first pair of rows that agree in all of these columns, or None."""
    firsts: dict[tuple[Any, ...], int] = {}
    for row, values in enumerate(zip(*columns, strict=True)):
        if (first := firsts.setdefault(values, row)) != row:
            return first, row
    return None
