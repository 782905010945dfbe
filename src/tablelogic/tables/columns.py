"""A column's type, settled from all of its cells."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from functools import cached_property, partial
from typing import Any, TypeVar

from tablelogic.errors import shorten, tell
from tablelogic.tables.dates import DATE_ORDERS, MONTHS, UNKNOWN, Date, read_date, zone_of
from tablelogic.tables.numbers import (
    MAX_NUMBER_LENGTH,
    PLAIN_NUMBER,
    Quantity,
    read_duration,
    read_number,
    write_duration,
    write_number,
)

T = TypeVar("T")

EMPTY_CELLS = frozenset({"", "-", "--", "–", "—", "n/a", "#n/a"})
# Among numbers these mean "no value"; among words they may be a country's code or a real answer.
_EMPTY_UNLESS_TEXT = frozenset({"na", "nan", "nat", "null", "none", "?", "tba", "tbd", "unknown", "."})
_FAR_YEAR = 2045
_MOSTLY = 0.7


class ColumnType(StrEnum):
    NUMBER = "number"
    DATE = "date"
    DURATION = "duration"
    TEXT = "text"


def text_key(text: str) -> str:
    """Texts are equal when their keys are: case and spacing do not count."""
    folded = text.casefold()
    return "".join((folded if folded.isascii() else unicodedata.normalize("NFKC", folded)).split())


@dataclass(frozen=True)
class Conventions:
    """What the user said about a table's spelling, and what the rest of the table shows."""

    date_order: str | None = None
    decimal: str | None = None
    missing: frozenset[str] = frozenset()
    settle_decimal: Callable[[], str | None] = lambda: None
    """The decimal mark that the table's other columns show, if they agree."""
    semicolons: bool = False
    """Whether the file has semicolons between cells, as files with decimal commas do."""


@dataclass(frozen=True, eq=False)
class Column:
    """Cells as written, and their values: a Decimal, a Date or a text key, and None where a cell is empty."""

    name: str
    cells: Sequence[str] = field(repr=False)
    type: ColumnType
    values: Sequence[Any] = field(repr=False)
    convention: str = ""
    """The decimal mark or date order, where the cells show one."""
    sample: Quantity | None = None
    """A cell that shows a number column's unit."""
    why_text: str = ""
    """For a column that nearly has another type: the cause, and how to mend it."""

    def read(self, text: str) -> Any:
        """A form's value as this column would hold it; None if it cannot."""
        if self.type is ColumnType.TEXT:
            return text_key(text)
        if self.type is ColumnType.DATE:
            return self._read_date(text)
        if self.type is ColumnType.DURATION:
            sign, unsigned = (-1, text[1:].strip()) if text.startswith("-") else (1, text)
            seconds = _read_seconds(unsigned)
            return None if seconds is None else sign * seconds
        quantity = read_number(text, self.convention or ".") or read_number(text, ".") or read_number(text, ",")
        unit = self.sample.unit if self.sample else ""
        return None if quantity is None or (unit and quantity.unit not in ("", unit)) else quantity.amount

    def _read_date(self, text: str) -> Date | None:
        if re.fullmatch(r"\d{4}", text):
            return Date(int(text))
        if text.lower() in MONTHS:
            return Date(month=MONTHS[text.lower()])
        if self.convention and (date := read_date(text, self.convention)):
            return date
        readings = {read_date(text, order) for order in DATE_ORDERS} - {None}
        return readings.pop() if len(readings) == 1 else None

    def write(self, amount: Decimal) -> str:
        """A computed amount in the column's own style, such that `read` gives it back."""
        if self.type is ColumnType.DURATION:
            return write_duration(amount, self._has_hours)
        digits = write_number(abs(amount), self.convention or ".", self._is_grouped)
        prefix, suffix = self.sample[1:] if self.sample and self.sample.suffix != "th" else ("", "")
        return f"{'-' if amount < 0 else ''}{prefix}{digits}{suffix}"

    @cached_property
    def _has_hours(self) -> bool:
        return any(cell.count(":") != 1 and read_duration(cell) for cell in self.cells)

    @cached_property
    def _is_grouped(self) -> bool:
        separator = "." if self.convention == "," else ","
        return any(separator in cell for cell in self.cells)


def typed_column(name: str, cells: Sequence[str], conventions: Conventions) -> Column:
    """The first of date, number and duration that reads every filled cell, else text."""
    empty = EMPTY_CELLS | conventions.missing
    filled = filled_cells(cells, conventions.missing)
    why_text = ""
    for attempt in (_as_dates, _as_numbers, _as_durations) if filled else ():
        result = attempt(name, cells, filled, conventions)
        if isinstance(result, Column):
            return result
        if result and (not why_text or attempt is _as_numbers):
            why_text = result
            if attempt is _as_dates:
                break
    keys = {cell: key for cell in dict.fromkeys(cells) if (key := text_key(cell)) not in empty}
    why_text = why_text or _stray_cell(filled, cells)
    return Column(name, cells, ColumnType.TEXT, [keys.get(cell) for cell in cells], why_text=why_text)


def filled_cells(cells: Iterable[str], missing: Collection[str] = ()) -> list[str]:
    """The distinct cells that must be read for a column to have a type."""
    empty = EMPTY_CELLS | _EMPTY_UNLESS_TEXT | set(missing)
    return [cell for cell in dict.fromkeys(cells) if cell.casefold().replace(" ", "") not in empty]


def decimal_marks(filled: Sequence[str], allowed: str = ".,") -> dict[str, dict[str, Quantity]]:
    """The numbers under each decimal mark that reads them all; under "" if no cell has either mark."""
    if not any("." in cell or "," in cell for cell in filled):
        numbers = _read_all(filled, read_number)
        return {"": numbers} if numbers else {}
    return {mark: numbers for mark in allowed if (numbers := _read_all(filled, partial(read_number, decimal=mark)))}


def _read_all(filled: Iterable[str], read: Callable[[str], T | None]) -> dict[str, T] | None:
    values = {}
    for cell in filled:
        if (value := read(cell)) is None:
            return None
        values[cell] = value
    return values


def _first_difference(readings: Mapping[str, Mapping[str, Any]]) -> str | None:
    first, *others = readings.values()
    return next((cell for other in others for cell in first if first[cell] != other[cell]), None)


def _as_dates(name: str, cells: Sequence[str], filled: list[str], conventions: Conventions) -> Column | str:
    orders = [conventions.date_order] if conventions.date_order else DATE_ORDERS
    if not any(read_date(filled[0], order) for order in DATE_ORDERS):
        return ""
    read = partial(read_date, to_utc=len(set(map(zone_of, filled))) > 1)
    readings = {order: dates for order in orders if (dates := _read_all(filled, partial(read, order=order)))}
    if not readings:
        if _read_all(filled, lambda cell: read_date(cell, "dmy") or read_date(cell, "mdy")):
            misfit = next(cell for cell in filled if not read_date(cell, orders[0]))
            return f"{misfit!r} does not fit the day and month order of its other dates. Write them all one way"
        return ""
    if (cell := _first_difference(readings)) is not None:
        return f"{cell!r} may have the day or the month first. Pass --date-order dmy or mdy (date_order= in Python)"
    order, dates = next(iter(readings.items()))
    if cell := next((cell for cell, date in dates.items() if date.year > _FAR_YEAR and str(date.year) not in cell), ""):
        return f"the century of {cell!r} is unclear. Write the years with four digits"
    shapes = {(date.year == UNKNOWN, date.day == UNKNOWN): cell for cell, date in dates.items()}
    if len(shapes) > 1:
        return "its dates have different parts ({!r}, {!r}). Write them all in full".format(*shapes.values())
    if any(date.second != UNKNOWN for date in dates.values()):
        dates = {cell: date._replace(second=max(date.second, 0)) for cell, date in dates.items()}
    return Column(
        name, cells, ColumnType.DATE, [dates.get(cell) for cell in cells], order if len(readings) == 1 else ""
    )


def _as_numbers(name: str, cells: Sequence[str], filled: list[str], conventions: Conventions) -> Column | str:
    if all(map(PLAIN_NUMBER.fullmatch, filled)) and conventions.decimal != ",":
        # The usual case, kept quick. Only "1.234" could be read in two ways.
        fractions = {len(cell) - cell.find(".") - 1 for cell in filled if "." in cell}
        if fractions != {3} and max(map(len, filled)) <= MAX_NUMBER_LENGTH:
            amounts = dict(zip(filled, map(Decimal, filled), strict=True))
            return Column(name, cells, ColumnType.NUMBER, list(map(amounts.get, cells)), "." if fractions else "")
    readings = decimal_marks(filled, conventions.decimal or ".,")
    if not readings:
        if _read_all(filled, lambda cell: read_number(cell, ".") or read_number(cell, ",")):
            misfit = next(cell for cell in filled if not read_number(cell, conventions.decimal or "."))
            return f"{misfit!r} has another decimal mark than the rest. Write them all one way"
        return ""
    mark = next(iter(readings))
    if (cell := _first_difference(readings)) is not None:
        option = "--decimal . or --decimal , (decimal= in Python)"
        if settled := conventions.settle_decimal():
            mark = settled
        elif conventions.semicolons:
            return f"{cell!r} may have a decimal mark or a thousands separator. Name the decimal mark with {option}"
        elif "." in cell:
            tell(f"Column {name!r}: the point in {cell!r} is read as a decimal mark. To settle it, pass {option}.")
    numbers = readings[mark]
    units = {number.unit: cell for cell, number in numbers.items() if number.prefix or number.suffix}
    # "15" beside "12 km" is in kilometres, but beside "12M" or "12A" it is anyone's guess.
    if any(len(unit) == 1 and unit.isalpha() for unit in units):
        units.update(("", cell) for cell, number in numbers.items() if number.amount and not number.suffix)
    if all(cell.startswith("(") for cell in filled):
        return f"{filled[0]!r} may be negative or just in brackets. Write a minus sign, or drop the brackets"
    if len(units) > 1:
        return "it mixes units ({!r}, {!r}). Convert them to one".format(*units.values())
    sample = max((number for number in numbers.values() if number.unit), key=lambda n: len(n.suffix)) if units else None
    values = [number.amount if (number := numbers.get(cell)) else None for cell in cells]
    return Column(name, cells, ColumnType.NUMBER, values, mark, sample)


def _as_durations(name: str, cells: Sequence[str], filled: list[str], conventions: Conventions) -> Column | str:
    seconds = _read_all(filled, _read_seconds)
    # A bare number counts seconds only beside clock times: "59.8" and "1:00.2".
    if not seconds or not (any(":" in cell for cell in filled) or _read_all(filled, read_duration)):
        return ""
    bare = next((cell for cell in filled if cell.isdigit() and int(cell)), None)
    if bare and not any("." in cell or "," in cell for cell in filled):
        return f"{bare!r} may be hours, minutes or seconds. Write it as the other durations are written"
    return Column(name, cells, ColumnType.DURATION, [seconds.get(cell) for cell in cells])


def _read_seconds(text: str) -> Decimal | None:
    if re.fullmatch(r"\d{1,9}([.,]\d{1,9})?", text):
        return Decimal(text.replace(",", "."))
    return read_duration(text)


def _stray_cell(filled: Sequence[str], cells: Sequence[str]) -> str:
    """Names the cell that keeps a column of mostly numbers, dates or durations from being one."""
    readers: dict[str, Callable[[str], object]] = {
        "date": lambda cell: read_date(cell, "dmy") or read_date(cell, "mdy"),
        "number": lambda cell: read_number(cell, ".") or read_number(cell, ","),
        "duration": lambda cell: read_duration(cell) is not None,
    }
    sample = filled[:200]
    for kind, read in readers.items():
        fitting = sum(bool(read(cell)) for cell in sample)
        mostly = fitting >= max(2, min(_MOSTLY * len(sample), len(sample) - 1))
        if mostly and (stray := next((cell for cell in filled if not read(cell)), None)):
            return (
                f"{shorten(stray, 40)!r} in row {cells.index(stray) + 1} is not a {kind}. Correct it or, if it stands "
                "for no value, name it with --missing (missing= in Python)"
            )
    return ""
