"""A column's parsed header and the statistics of its values, from which its meaning is inferred."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from typing import Any

from tablelogic.glossary.phrasing import Phrase, phrase_of
from tablelogic.tables.columns import Column, ColumnType


class Evidence:
    def __init__(self, column: Column) -> None:
        self.column = column
        self.header = column.name
        self.values: Sequence[Any] = column.values
        self.size = len(self.values)
        self.is_number = column.type is ColumnType.NUMBER
        self.is_text = column.type is ColumnType.TEXT
        self.phrase: Phrase = phrase_of(column.name, self.is_number or column.type is ColumnType.DURATION)
        self.stats = column.stats
        self.counts: Counter[Any] = self.stats.counts
        """Exact where there are few values."""
        self.filled = self.stats.filled

    def called(self, phrase: Phrase) -> "Evidence":
        """Return the same values under another header."""
        other = copy(self)
        other.phrase = phrase
        return other

    @property
    def spellings(self) -> list[str]:
        return self.stats.spellings

    @property
    def distinct(self) -> int:
        return self.stats.distinct

    @property
    def is_unique(self) -> bool:
        return self.stats.is_unique

    @property
    def is_whole(self) -> bool:
        return self.is_number and self.stats.is_whole

    @property
    def least(self) -> Any:
        return self.stats.least

    @property
    def greatest(self) -> Any:
        return self.stats.greatest

    @cached_property
    def is_sorted(self) -> bool:
        return self.stats.runs(1) or self.stats.runs(-1)

    @cached_property
    def chance_of_a_match(self) -> float:
        """The probability that two rows taken at random have the same value."""
        empty = self.size - self.filled
        return (self.stats.matches + empty * (empty - 1)) / max(1, self.size * (self.size - 1))

    def is_within(self, low: float, high: float) -> bool:
        return self.is_number and bool(self.counts) and low <= self.least and self.greatest <= high

    def share(self, test: Callable[[str], object]) -> float:
        """Return the share of a sample of its distinct cells that pass the test."""
        return sum(bool(test(cell)) for cell in self.spellings) / max(1, len(self.spellings))

    def spelling(self, value: Any) -> str:
        return self.stats.spelling(value)

    @cached_property
    def median(self) -> Any:
        return self.stats.at(self.filled // 2)

    def determines(self, other: "Evidence") -> bool:
        """Return whether this column's value fixes the other's, in too many rows for that to be chance."""
        if not 1 < other.stats.variety <= self.stats.variety or self.filled < self.size / 2 or self.is_unique:
            return False
        # Each repeat is a trial that an unrelated column would pass with its chance of a match.
        return (
            self.stats.determines(other.stats)
            and other.distinct <= self.distinct
            and other.chance_of_a_match ** (self.filled - self.distinct) <= 0.001
        )
