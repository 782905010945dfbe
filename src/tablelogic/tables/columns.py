"""A typed column: its cells, their values, and how a form's value is read and written beside them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import time, timedelta
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from typing import Any

from tablelogic.language.matching import text_key
from tablelogic.tables.cells import unescape
from tablelogic.tables.dates import DATE_ORDERS, POSIX_LATEST_YEAR, digits_as_iso, read_date, read_time_of_day, zone_of
from tablelogic.tables.numbers import (
    Quantity,
    read_duration,
    read_number,
    spell_duration,
    write_duration,
    write_number,
)
from tablelogic.tables.periods import read_period, write_date
from tablelogic.tables.stats import ColumnStats
from tablelogic.tables.time_values import Date, Grain

HOURS_FIRST = "h:mm"
IN_WORDS = "words"
IN_DIGITS = "digits"


class ColumnType(StrEnum):
    NUMBER = "number"
    DATE = "date"
    DURATION = "duration"
    TEXT = "text"


class Stored(ABC):
    """A column's values where an engine holds them. To walk over them would fetch every row."""

    examples: "Column"

    @property
    @abstractmethod
    def stats(self) -> ColumnStats: ...


@dataclass(frozen=True, eq=False)
class Column:
    """Cells as written, and their values: a Decimal, a Date or a text key, and None where a cell is empty."""

    name: str
    cells: Sequence[str] = field(repr=False)
    type: ColumnType
    values: Sequence[Any] = field(repr=False)
    convention: str = ""
    """The decimal mark or date order, where the cells show one, or the way in which durations are written."""
    sample: Quantity | None = None
    """A cell that shows a number column's unit."""
    why_text: str = ""
    """For a column that nearly has another type: the cause, and how to mend it."""
    doubt: str = ""
    """For a column that was read in the likelier of two ways: which, and how to settle it."""
    notes: tuple[str, ...] = ()
    """What else the user must be told, such as which cells were left out."""
    ambiguous_keys: frozenset[str] = frozenset()
    """The text keys that several names share, which keep their spaces instead."""
    scales: tuple[str, ...] = ("k", "K")
    """The endings that multiply its numbers."""
    zone: timedelta | None = None
    """How far the clock of its times is ahead of UTC, if the cells say."""
    latest_year: int = POSIX_LATEST_YEAR
    flags: re.Pattern[str] | None = None
    """The notes that may end a cell, and are no part of its value."""

    @property
    def is_stored(self) -> bool:
        """Whether an engine holds its values."""
        return isinstance(self.values, Stored)

    @property
    def examples(self) -> "Column":
        """Cells that show every way in which it is written: all of them, unless an engine has it."""
        return self.values.examples if isinstance(self.values, Stored) else self

    @cached_property
    def stats(self) -> ColumnStats:
        return self.values.stats if isinstance(self.values, Stored) else ColumnStats(self.values, self.cells)

    @cached_property
    def first(self) -> Any:
        """Its first value; None if it is empty."""
        return next((value for value in self.examples.values if value is not None), None)

    @cached_property
    def grain(self) -> Grain | None:
        """The grain that all of its dates have; None for another type."""
        return self.first.grain if self.type is ColumnType.DATE and self.first else None

    @property
    def has_days(self) -> bool:
        """Whether it holds dates with a day and a year."""
        return self.grain in (Grain.DAY, Grain.MOMENT) and self.first.has_year

    def read(self, text: str) -> Any:
        """Return a form's value as this column would hold it, or None. A date keeps its own grain."""
        if self.type is ColumnType.TEXT:
            key = text_key(text := unescape(text))
            return spaced_key(text) if key in self.ambiguous_keys else key
        text = self.flags.sub("", text) if self.flags else text
        if self.type is ColumnType.DATE:
            text = digits_as_iso(text) or text if self.convention == IN_DIGITS else text
            date = self._read_date(text)
            if date and (date.grain, self.grain) == (Grain.MOMENT, Grain.DAY) and date.start.time() == time():
                return date.cut(Grain.DAY)
            return date and self.on_own_clock(date, zone_of(text))
        if self.type is ColumnType.DURATION:
            return read_seconds(text, self.convention == HOURS_FIRST)
        marks = (self._mark, ".", ",")
        quantity = next(filter(None, (read_number(text, mark, self.scales) for mark in marks)), None)
        unit = self.sample.unit if self.sample else ""
        return None if quantity is None or (unit and quantity.unit not in ("", unit)) else quantity.amount

    def write(self, value: Decimal | Date) -> str:
        """Write an amount in the column's own style, or a date in English, such that `read` gives it back."""
        if isinstance(value, Date):
            return write_date(value, self.zone)
        if self.type is ColumnType.DURATION:
            return self._write_duration(value)
        digits = write_number(value.copy_abs(), self._mark, self._is_grouped)
        prefix, suffix = self.sample[1:] if self.sample and self.sample.suffix != "th" else ("", "")
        if value < 0 and self._has_eras:
            return f"{digits} BC"
        if self.convention == IN_WORDS and digits == "1":
            suffix = suffix.removesuffix("s")
        return f"{'-' if value < 0 else ''}{prefix}{digits}{suffix}"

    def on_own_clock(self, date: Date, zone: timedelta | None) -> Date:
        """Move a time from that zone to this column's. Where either has no zone, it stays as it is."""
        return date if zone is None or self.zone is None else date.shifted(self.zone - zone)

    def _read_date(self, text: str) -> Date | None:
        period = read_period(text, self.latest_year)
        if period and period.grain is self.grain:  # 2011-12 is a month, except among split years
            return period
        if self.convention not in ("", IN_DIGITS) and (date := read_date(text, self.convention, self.latest_year)):
            return date
        readings = {read_date(text, order, self.latest_year) for order in DATE_ORDERS} - {None}
        if readings:
            return readings.pop() if len(readings) == 1 else None
        if self.grain is Grain.TIME_OF_DAY and text.isdecimal():
            return read_clock_digits(text)
        return period or read_time_of_day(text)

    def _write_duration(self, seconds: Decimal) -> str:
        if self.convention == IN_WORDS:
            return spell_duration(seconds)
        if self.convention == HOURS_FIRST:
            return write_duration(seconds, with_hours=True).removesuffix(":00")
        return write_duration(seconds, self._has_hours)

    @property
    def _mark(self) -> str:
        return "," if self.convention == "," else "."

    @cached_property
    def _has_hours(self) -> bool:
        return any(cell.count(":") != 1 and read_duration(cell) for cell in self.examples.cells)

    @cached_property
    def _has_eras(self) -> bool:
        return any(cell.upper().endswith(("BC", "BCE")) for cell in self.examples.cells)

    @cached_property
    def _is_grouped(self) -> bool:
        separator = "." if self.convention == "," else ","
        return any(separator in cell for cell in self.examples.cells)


def spaced_key(text: str) -> str:
    """Return a key like `text_key`, but with one space between words."""
    return " ".join(map(text_key, text.split()))


def _counting(unit: str) -> Column:
    return Column("", (), ColumnType.NUMBER, (), IN_WORDS, Quantity(Decimal(0), suffix=f" {unit}s"))


_ELAPSED = Column("", (), ColumnType.DURATION, (), IN_WORDS)
SPANS = {grain: _counting(grain.split()[-1]) for grain in Grain} | {Grain.MOMENT: _ELAPSED, Grain.TIME_OF_DAY: _ELAPSED}
"""For each grain, the column that reads and writes what `Date.minus` gives: "7 days", "20 minutes"."""


def read_seconds(text: str, hours_first: bool = False) -> Decimal | None:
    """Read a duration, or a bare number of seconds (of hours, if `hours_first`)."""
    sign, text = (-1, text[1:].strip()) if text.startswith("-") else (1, text)
    if re.fullmatch(r"\d{1,9}([.,]\d{1,9})?", text):
        return sign * Decimal(text.replace(",", ".")) * (3600 if hours_first else 1)
    seconds = read_duration(text, hours_first)
    return None if seconds is None else sign * seconds


def read_clock_digits(text: str) -> Date | None:
    """Read 911 as 9:11, as timetables have it. Their 2400 is midnight."""
    if not (match := re.fullmatch(r"(\d{1,4})(?:\.0)?", text)):
        return None
    hour, minute = divmod(int(match[1]), 100)
    return read_time_of_day(f"{0 if (hour, minute) == (24, 0) else hour}:{minute:02}")
