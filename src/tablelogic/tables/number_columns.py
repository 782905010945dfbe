"""Whether a column holds numbers or durations, and with what decimal mark, scale and unit."""

import re
from collections.abc import Collection, Sequence
from decimal import Decimal
from functools import partial

from tablelogic.tables.columns import HOURS_FIRST, Column, ColumnType, read_seconds
from tablelogic.tables.conventions import Conventions, Reading, first_difference, read_all
from tablelogic.tables.numbers import (
    LETTER_SCALES,
    MAX_NUMBER_LENGTH,
    PLAIN_NUMBER,
    Quantity,
    read_duration,
    read_number,
)

_DECIMAL_OPTION = "--decimal . or --decimal , (decimal= in Python)"
_GLOSSARY_OPTION = "give the column's unit in a glossary (--glossary)"
_ALL_SCALES = tuple(gap + letter for key in LETTER_SCALES for letter in (key, key.upper()) for gap in ("", " "))
_LETTERED = re.compile(r"([\d.,]+) ?([kKMB])")


def as_numbers(name: str, cells: Sequence[str], filled: list[str], conventions: Conventions) -> Column | str:
    """The column, or why it only nearly holds numbers, or ""."""
    if all(map(PLAIN_NUMBER.fullmatch, filled)) and conventions.decimal != ",":
        # The usual case, kept quick. Only "1.234" could be read in two ways.
        fractions = {len(cell) - cell.find(".") - 1 for cell in filled if "." in cell}
        if (fractions != {3} or conventions.decimal) and max(map(len, filled)) <= MAX_NUMBER_LENGTH:
            amounts = dict(zip(filled, map(Decimal, filled), strict=True))
            return Column(name, cells, ColumnType.NUMBER, list(map(amounts.get, cells)), "." if fractions else "")
    if not _read_either(filled[0]):
        return ""
    scales, doubt = _scales(filled, conventions.reading)
    readings = decimal_marks(filled, conventions.decimal or ".,", scales)
    if not readings:
        if read_all(filled, _read_either):
            misfit = next(cell for cell in filled if not read_number(cell, conventions.decimal or "."))
            return f"{misfit!r} has another decimal mark than the rest. Write them all one way"
        return ""
    mark = next(iter(readings))
    if (cell := first_difference(readings)) is not None:
        if settled := conventions.settle_decimal():
            mark = settled
        elif conventions.semicolons:
            return (
                f"{cell!r} may have a decimal mark or a thousands separator. Name the decimal mark with "
                f"{_DECIMAL_OPTION}"
            )
        elif "." in cell:
            doubt = f"the point in {cell!r} is read as a decimal mark. To settle it, pass {_DECIMAL_OPTION}"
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
    return Column(name, cells, ColumnType.NUMBER, values, mark, sample, doubt=doubt, scales=scales)


def as_durations(name: str, cells: Sequence[str], filled: list[str], conventions: Conventions) -> Column | str:
    """The column, or why it only nearly holds durations, or ""."""
    hours_first = conventions.reading is Reading.HOURS
    seconds = read_all(filled, partial(read_seconds, hours_first=hours_first))
    # A bare number counts seconds only beside clock times: "59.8" and "1:00.2".
    if not seconds or not (any(":" in cell for cell in filled) or read_all(filled, read_duration)):
        return ""
    bare = next((cell for cell in filled if cell.isdigit() and int(cell)), None)
    if bare and not conventions.reading and not any("." in cell or "," in cell for cell in filled):
        return f"{bare!r} may be hours, minutes or seconds. Write it as the other durations are written"
    return Column(name, cells, ColumnType.DURATION, list(map(seconds.get, cells)), HOURS_FIRST * hours_first)


def decimal_marks(
    filled: Sequence[str], allowed: str = ".,", scales: Collection[str] = ()
) -> dict[str, dict[str, Quantity]]:
    """The numbers under each decimal mark that reads them all; under "" if no cell has either mark."""
    marks = allowed if any("." in cell or "," in cell for cell in filled) else [""]
    readings = {mark: read_all(filled, partial(read_number, decimal=mark or ".", scales=scales)) for mark in marks}
    return {mark: numbers for mark, numbers in readings.items() if numbers}


def _read_either(cell: str) -> Quantity | None:
    return read_number(cell, ".") or read_number(cell, ",")


def _scales(filled: list[str], reading: Reading | None) -> tuple[tuple[str, ...], str]:
    """The endings that multiply these numbers, and any doubt of it: K is also a kelvin, and 12B a seat."""
    if reading in (Reading.SCALED, Reading.UNSCALED):
        return _ALL_SCALES if reading is Reading.SCALED else (), ""
    lettered = [match for cell in filled if cell[-1] in "kKMB" and (match := _LETTERED.fullmatch(cell))]
    letters = {match[2].upper() for match in lettered}
    if len(letters) > 1:
        return tuple(ending for ending in _ALL_SCALES if ending.strip() not in ("m", "b")), ""
    if not letters or len(lettered) < len(filled) or letters == {"B"} or lettered[0][2] == "k":
        return ("k", "K"), ""
    # Who counts in thousands goes on to millions: 2700K is no amount.
    if " " in filled[0] or (letters == {"K"} and any(match[1].isdigit() and len(match[1]) > 3 for match in lettered)):
        return (), ""
    size = "thousands" if letters == {"K"} else "millions"
    return ("k", "K", "M"), f"the letter in {filled[0]!r} is read as {size}. If it is a unit, {_GLOSSARY_OPTION}"
