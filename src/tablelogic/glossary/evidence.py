"""What a column's header and values show, each fact worked out once."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from itertools import pairwise
from typing import Any

from tablelogic.glossary.phrasing import Phrase, phrase_of
from tablelogic.tables.columns import Column, ColumnType

_CELLS_READ = 200


class Evidence:
    def __init__(self, column: Column, header: str) -> None:
        """`header` is the column's name as it is to be understood."""
        self.column = column
        self.header = column.name
        self.values: Sequence[Any] = column.values
        self.size = len(self.values)
        self.is_number = column.type is ColumnType.NUMBER
        self.is_text = column.type is ColumnType.TEXT
        self.phrase: Phrase = phrase_of(header, self.is_number or column.type is ColumnType.DURATION)
        self.counts: Counter[Any] = Counter(self.values)
        self.counts.pop(None, None)
        self.distinct = len(self.counts)
        self.filled = self.counts.total()

    def called(self, phrase: Phrase) -> "Evidence":
        """The same values under another header."""
        other = copy(self)
        other.phrase = phrase
        return other

    @cached_property
    def value_of(self) -> dict[str, Any]:
        return dict(zip(self.column.cells, self.values, strict=True))

    @cached_property
    def spellings(self) -> list[str]:
        """Some of the distinct filled cells, from all over the column."""
        cells = [cell for cell, value in self.value_of.items() if value is not None]
        return cells[:: 1 + len(cells) // _CELLS_READ]

    @cached_property
    def codes(self) -> list[int]:
        """For each row a small number that equal values share; 0 for an empty cell."""
        numbers = {value: number for number, value in enumerate([None, *self.counts])}
        return list(map(numbers.__getitem__, self.values))

    @cached_property
    def present(self) -> list[Any]:
        return [value for value in self.values if value is not None]

    @property
    def is_unique(self) -> bool:
        return self.distinct == self.size

    @cached_property
    def is_whole(self) -> bool:
        return self.is_number and all(value == value.to_integral_value() for value in self.counts)

    @cached_property
    def least(self) -> Any:
        return min(self.counts)

    @cached_property
    def greatest(self) -> Any:
        return max(self.counts)

    @cached_property
    def is_sorted(self) -> bool:
        return any(all(a <= b for a, b in pairwise(run)) for run in (self.present, self.present[::-1]))

    @cached_property
    def chance_of_a_match(self) -> float:
        """That two rows taken at random have the same value."""
        counts = [*self.counts.values(), self.size - self.filled]
        return sum(count * (count - 1) for count in counts) / max(1, self.size * (self.size - 1))

    def is_within(self, low: float, high: float) -> bool:
        return self.is_number and bool(self.counts) and low <= self.least and self.greatest <= high

    def share(self, test: Callable[[str], object]) -> float:
        """The share of its spellings that pass."""
        return sum(bool(test(cell)) for cell in self.spellings) / max(1, len(self.spellings))

    def spelling(self, value: Any) -> str:
        return self.column.cells[self.values.index(value)]

    def determines(self, other: "Evidence") -> bool:
        """Whether rows that agree here agree there, in so many cases that it is no accident."""
        if not 1 < other.distinct <= self.distinct or self.filled < self.size / 2:
            return False
        # Each repeat is a trial that an unrelated column would pass with its chance of a match.
        if other.chance_of_a_match ** (self.filled - self.distinct) > 0.001:
            return False
        seen: dict[int, int] = {}
        return all(seen.setdefault(a, b) == b for a, b in zip(self.codes, other.codes, strict=True) if a)
