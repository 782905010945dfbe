"""Whether a column holds numbers or durations, and with what decimal mark, scale and unit."""

import re
from collections.abc import Collection, Sequence
from decimal import Decimal
from functools import partial
from itertools import pairwise

from tablelogic.tables.columns import HOURS_FIRST, Column, ColumnType, read_seconds
from tablelogic.tables.conventions import Conventions, ReadAs, first_difference, read_all
from tablelogic.tables.numbers import (
    CREDIT,
    LETTER_SCALES,
    MAX_NUMBER_LENGTH,
    PLAIN_NUMBER,
    Quantity,
    read_any_number,
    read_duration,
    read_number,
)

_DECIMAL_OPTION = "--decimal . or --decimal , (decimal= in Python)"
_GLOSSARY_OPTION = "set the column's read_as in a glossary (--glossary)"
_ALL_SCALES = tuple(gap + letter for key in LETTER_SCALES for letter in (key, key.upper()) for gap in ("", " "))
_CODE = re.compile(r"0(?!0+$)\d{2,}|\+\d{9,15}")  # a leading zero, or a telephone number
_VERSION = re.compile(r"\d\d?\.[12]?\d")
_TWO_PARTS = re.compile(r"([01]?\d|2[0-3]):[0-5]\d")
_CHOICES = re.compile(r"[1-9]\d?(,[1-9]\d?)*")
_LETTERED = re.compile(r"([\d.,]+) ?([kKMB])")


def as_numbers(name: str, cells: Sequence[str], filled: list[str], conventions: Conventions) -> Column | str:
    """Return the column, or why it only nearly holds numbers, or ""."""
    if not read_any_number(filled[0]):
        return ""
    if not conventions.reading:
        if any(_CODE.fullmatch(cell) for cell in filled if cell[0] in "0+"):
            return ""
        if not conventions.decimal and (version := _version(filled)):
            return f"{version!r} looks like a version number. If it is an amount, pass --decimal . (decimal= in Python)"
        if not conventions.decimal and (listed := list_of_choices(filled, conventions.delimiter)):
            return f"{listed!r} looks like a list of choices. If it is an amount, pass --decimal , (decimal= in Python)"
    if all(map(PLAIN_NUMBER.fullmatch, filled)) and conventions.decimal != ",":
        # The usual case, kept quick. Only "1.234" could be read in two ways.
        fractions = {len(cell) - cell.find(".") - 1 for cell in filled if "." in cell}
        if (fractions != {3} or conventions.decimal) and max(map(len, filled)) <= MAX_NUMBER_LENGTH:
            amounts = dict(zip(filled, map(Decimal, filled), strict=True))
            return Column(name, cells, ColumnType.NUMBER, list(map(amounts.get, cells)), "." if fractions else "")
    scales, doubt = _scales(filled, conventions.reading)
    readings = decimal_marks(filled, conventions.decimal or ".,", scales)
    if not readings:
        if read_all(filled, read_any_number):
            misfit = next(cell for cell in filled if not read_number(cell, conventions.decimal or "."))
            return f"{misfit!r} has another decimal mark than the rest. Write them all one way"
        return ""
    mark = next(iter(readings))
    if (cell := first_difference(readings)) is not None:
        settled = conventions.hints.decimal
        # "1,2" in another column may be a list, which is too little to make 1,250 small in a file of commas.
        is_contrary = settled == "," and "," in cell and conventions.delimiter != ";"
        if (is_contrary and conventions.delimiter == ",") or (not settled and conventions.delimiter == ";"):
            return (
                f"{cell!r} may have a decimal mark or a thousands separator. Name the decimal mark with "
                f"{_DECIMAL_OPTION}"
            )
        mark = settled or "."
        if is_contrary or (not settled and ("." in cell or conventions.delimiter not in ("", ","))):
            sign, role = (mark, "a decimal mark") if mark in cell else (",", "a thousands separator")
            doubt = f"the {sign!r} in {cell!r} is read as {role}. To settle it, pass {_DECIMAL_OPTION}"
    numbers = readings[mark]
    units = {number.unit: cell for cell, number in numbers.items() if number.prefix or number.suffix}
    if CREDIT in units and any(cell.lower().endswith("dr") for cell in filled):
        del units[CREDIT]  # CR and DR are then signs
    bare = [cell for cell, number in numbers.items() if number.amount and not number.unit]
    # "15" among "12 km" is in kilometres, but beside "12A", or one "6 months", it is anyone's guess.
    words = [unit for unit, cell in units.items() if unit.isalpha() and numbers[cell].suffix not in ("", "th")]
    if bare and words and (len(words[0]) == 1 or words[0] == CREDIT or 2 * len(bare) >= len(numbers)):
        units[""] = bare[0]
    if all(cell.startswith("(") for cell in filled):
        return f"{filled[0]!r} may be negative or just in brackets. Write a minus sign, or drop the brackets"
    if len(units) > 1:
        return "it mixes units ({!r}, {!r}). Convert them to one".format(*units.values()) + _flag_advice(units)
    sample = max((number for number in numbers.values() if number.unit), key=lambda n: len(n.suffix)) if units else None
    values = [number.amount if (number := numbers.get(cell)) else None for cell in cells]
    return Column(name, cells, ColumnType.NUMBER, values, mark, sample, doubt=doubt, scales=scales)


def as_durations(name: str, cells: Sequence[str], filled: list[str], conventions: Conventions) -> Column | str:
    """Return the column, or why it only nearly holds durations, or ""."""
    hours_first = conventions.reading is ReadAs.HOURS
    if not any(":" in cell for cell in filled) and read_duration(filled[0]) is None:
        return ""
    seconds = read_all(filled, partial(read_seconds, hours_first=hours_first))
    # A bare number counts seconds only beside clock times: "59.8" and "1:00.2".
    if not seconds or not (any(":" in cell for cell in filled) or read_all(filled, read_duration)):
        return ""
    bare = next((cell for cell in filled if cell.isdigit() and int(cell)), None)
    if bare and not conventions.reading and not any("." in cell or "," in cell for cell in filled):
        return f"{bare!r} may be hours, minutes or seconds. Write it as the other durations are written"
    doubt = ""
    if not conventions.reading and all(map(_TWO_PARTS.fullmatch, filled)):
        doubt = f"{filled[0]!r} is read as minutes and seconds. If it is hours or a time of day, {_GLOSSARY_OPTION}"
    values = list(map(seconds.get, cells))
    return Column(name, cells, ColumnType.DURATION, values, HOURS_FIRST if hours_first else "", doubt=doubt)


def decimal_marks(
    filled: Sequence[str], allowed: str = ".,", scales: Collection[str] = ()
) -> dict[str, dict[str, Quantity]]:
    """Return the numbers under each decimal mark that reads them all, or under "" if no cell has either mark."""
    marks = allowed if any("." in cell or "," in cell for cell in filled) else [""]
    readings = {mark: read_all(filled, partial(read_number, decimal=mark or ".", scales=scales)) for mark in marks}
    return {mark: numbers for mark, numbers in readings.items() if numbers}


def list_of_choices(filled: Sequence[str], delimiter: str) -> str | None:
    """Return a cell such as "1,3", if the cells list a survey's choices: decimals would not all rise to the right."""
    if not all(map(_CHOICES.fullmatch, filled)):
        return None
    lists = {cell: list(map(int, cell.split(","))) for cell in filled if "," in cell}
    is_rising = all(a < b for parts in lists.values() for a, b in pairwise(parts))
    are_halves = all(parts[-1] in (5, 25, 75) for parts in lists.values())
    is_enough = len(lists) >= (6 if delimiter in (";", "\t") else 2) and len(lists) < len(filled)
    return next(iter(lists)) if is_rising and is_enough and not are_halves else None


def _version(filled: list[str]) -> str | None:
    """Return a cell such as 3.10 beside 3.9: nobody pads one amount with a zero and not its neighbour."""
    if not all(map(_VERSION.fullmatch, filled)):
        return None
    short = {cell[:-2] for cell in filled if cell[-2] == "."}
    return next((cell for cell in filled if cell[-1] == "0" and cell[-3] == "." and cell[:-3] in short), None)


def _flag_advice(units: Collection[str]) -> str:
    flags = sorted(filter(None, units))
    if "" not in units or not all(flag.isalpha() and len(flag) <= 3 for flag in flags):
        return ""
    return f" or, if the letters are notes, pass {' '.join(f'--flag {flag}' for flag in flags)} (flags= in Python)"


def _scales(filled: list[str], reading: ReadAs | None) -> tuple[tuple[str, ...], str]:
    """Return the endings that multiply these numbers, and any doubt of it: K is also a kelvin, and 12B a seat."""
    if reading in (ReadAs.SCALED, ReadAs.UNSCALED):
        return _ALL_SCALES if reading is ReadAs.SCALED else (), ""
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
