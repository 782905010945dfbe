"""How a column is read, where its header or the user's glossary says more than its cells do.

Each column is settled alone, so that a form gets the same answer whether or not the whole glossary was asked for.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice, pairwise
from statistics import median
from typing import Any

from tablelogic import lexicon
from tablelogic.glossary.amounts import names_a_total
from tablelogic.glossary.headers import Sense
from tablelogic.glossary.meanings import Role
from tablelogic.glossary.phrasing import phrase_of
from tablelogic.glossary.units import is_money, is_scale
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.conventions import ReadAs
from tablelogic.tables.durations import header_words
from tablelogic.tables.stats import filled_once

_CELLS_TRIED = 500
_MOMENTS = lexicon.words("reading.moments")
_HOURS = lexicon.words("reading.hours")
_TIMETABLE = lexicon.words("reading.timetable")
_MINUTES = lexicon.words("reading.minutes")
_NEVER_ZERO = lexicon.words("reading.never_zero")
_DATES = lexicon.words("reading.dates")
_SPANS = lexicon.words("reading.spans")
_DAY_DIGITS = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\.0)?"
_UNIX_TIME = r"1\d{9}(\d{3})?(\.\d+)?"  # from 2001 to 2033
_DAY_NUMBER = r"[34]\d{4}(\.\d+)?"  # from 1982 to 2036, as spreadsheets count
_CLOCK_DIGITS = r"(([01]?\d|2[0-4])?[0-5])?\d(\.0)?"
_CLOCK_READINGS = {"hours": ReadAs.HOURS, "minutes": ReadAs.MINUTES}


def reading_of(read: Callable[[ReadAs | None], Column], stated: Mapping[str, Any]) -> ReadAs | None:
    """Choose a column's reading. `read` gives the column under one, and `stated` is what the user says of it."""
    if "read_as" in stated:
        return ReadAs(stated["read_as"]) if stated["read_as"] else None
    column = read(None)
    if reading := _implied(column, stated.get("role"), stated.get("unit", "")):
        return reading
    is_date = stated.get("role") in (None, Role.TIME) and _has_date_digits(column, stated.get("role"))
    reading = ReadAs.DATE if is_date else _inferred(column, stated.get("role"))
    return reading if reading is ReadAs.TEXT or (reading and read(reading).type is not ColumnType.TEXT) else None


def pinned_reading(column: Column, role: Role, unit: str) -> str:
    """Return the `read_as` that keeps a printed glossary's role and unit from changing how numbers are read."""
    return ReadAs.NUMBER if column.type is ColumnType.NUMBER and _implied(column, role, unit) else ""


def _implied(column: Column, role: Role | None, unit: str) -> ReadAs | None:
    is_clock = column.type is ColumnType.DURATION or (column.type is ColumnType.DATE and _all(column, r"\d+:\d\d"))
    if role is Role.IDENTIFIER and _loses_its_spelling(column):
        return ReadAs.TEXT
    if role is Role.TIME and (
        column.type is ColumnType.DURATION or (_has_clock_digits(column) and not _names_a_date(column.name))
    ):
        return ReadAs.TIME_OF_DAY
    if is_clock and unit in _CLOCK_READINGS:
        return _CLOCK_READINGS[unit]
    if unit.lower() in ("k", "kelvin") and _all(column, r".*\d ?K"):
        return ReadAs.UNSCALED
    if (is_scale(unit) or is_money(unit)) and _is_shortened(column):
        return ReadAs.SCALED
    if role is Role.MEASURE and column.type is ColumnType.TEXT and _all(column, r"\d+"):
        return ReadAs.NUMBER
    return None


def _inferred(column: Column, role: Role | None) -> ReadAs | None:
    phrase = phrase_of(column.name, True)
    is_moment = role is None and not phrase.unit and phrase.has(_MOMENTS) and phrase.words[-1] in _MOMENTS | {"time"}
    if is_moment and phrase.has(_TIMETABLE) and _has_clock_digits(column):  # an opening balance may be 1200 too
        return ReadAs.TIME_OF_DAY
    if column.type is ColumnType.TEXT and not column.why_text:
        return None
    if role is None and column.type is ColumnType.NUMBER and phrase.head == "version" and _loses_its_spelling(column):
        return ReadAs.TEXT
    if column.type is ColumnType.NUMBER and phrase.head in _NEVER_ZERO and _has_zeros_apart(column):
        return ReadAs.NONZERO
    if _all(column, r"\d+:\d\d"):
        if is_moment or (role is None and phrase.head == "time" and _spans_a_day(column)):
            return ReadAs.TIME_OF_DAY
        if role is not Role.TIME:
            is_span = phrase.has(_MINUTES) or (column.type is ColumnType.DATE and phrase.head in ("duration", "length"))
            by_name = ReadAs.HOURS if phrase.has(_HOURS) else ReadAs.MINUTES if is_span else None
            return _CLOCK_READINGS.get(phrase.unit, by_name)
    if "temperature" in phrase.words and _all(column, r"\d+ ?K"):
        return ReadAs.UNSCALED
    if names_a_total(phrase) and _is_shortened(column):
        return ReadAs.SCALED
    return None


def _first_cells(column: Column) -> Iterator[str]:
    examples = column.examples
    filled = (cell for cell, value in zip(examples.cells, examples.values, strict=True) if value is not None)
    return islice(filled, _CELLS_TRIED)


def _all(column: Column, pattern: str) -> bool:
    return any(_first_cells(column)) and all(map(re.compile(pattern).fullmatch, _first_cells(column)))


def _loses_its_spelling(column: Column) -> bool:
    """Return whether numbers or dates would lose part of the cells. "27217.0" is only how a frame saves 27217."""
    if column.type is not ColumnType.NUMBER:
        return column.type is not ColumnType.TEXT
    is_plain = re.compile(r"(0|[1-9]\d*)(\.0)?").fullmatch
    return not all(map(is_plain, filled_once(column.examples.cells, column.examples.values)))


def _is_shortened(column: Column) -> bool:
    """Return whether the cells are numbers such as 5M and 300k."""
    return any(cell[-1] in "kKmMbB" for cell in _first_cells(column)) and _all(column, r"(?i)[\d.,]+ ?[kmb]?")


def _has_clock_digits(column: Column) -> bool:
    """Return whether the cells are times such as 911 and 1430. No amount skips from 59 to 100 in each hundred."""
    values = list(map(float, _first_cells(column))) if _all(column, _CLOCK_DIGITS) else [0]
    return max(values) > 400 and not 1800 <= min(values) <= max(values) <= 2100


def _has_date_digits(column: Column, role: Role | None) -> bool:
    """Return whether numbers are dates. Only 20240131 shows that by itself, once the months and days vary."""
    if column.type is not ColumnType.NUMBER:
        return False
    words = header_words(column.name)
    is_named = role is Role.TIME or words[:1] == ["date"] or not _DATES.isdisjoint(words[-1:])
    if _all(column, _DAY_DIGITS):
        cells = set(_first_cells(column))
        return is_named or (len(cells) >= 12 and len({cell[4:6] for cell in cells}) > 1)
    # Day numbers are as large as many amounts, such as "sales to date" or "revenue per day".
    is_surely_named = is_named and _SPANS.isdisjoint(words)
    return (is_named and _all(column, _UNIX_TIME)) or (is_surely_named and _all(column, _DAY_NUMBER))


def _has_zeros_apart(column: Column) -> bool:
    """Return whether 0 recurs, and lies many of their usual steps below the other values."""
    if column.stats.least != 0 or column.stats.count(0) < 2 or len(values := sorted(column.stats.counts)) < 20:
        return False
    apart = max(5 * median(b - a for a, b in pairwise(values)), median(values) / 20)
    return bool(values[1] > apart and column.stats.ends(-1, 2)[1][0] > apart)  # the counts may be a sample's


def _spans_a_day(column: Column) -> bool:
    """Return whether many cells reach past noon and stop short of 24:00, as race times seldom would."""
    hours = [int(cell.partition(":")[0]) for cell in _first_cells(column)]
    return len(hours) >= 50 and 12 < max(hours) < 24 and min(hours) < 12


def _names_a_date(header: str) -> bool:
    return phrase_of(header, True).grammar.sense is Sense.DATE
