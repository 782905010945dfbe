"""Periods that are not calendar dates (years, quarters, weeks, fiscal years), and every date in a reader's English."""

import re
from datetime import datetime, timedelta
from typing import assert_never

from tablelogic.tables.dates import (
    DATE_ORDERS,
    MAX_DATE_LENGTH,
    MONTH_NAMES,
    MONTHS,
    POSIX_LATEST_YEAR,
    YEAR,
    full_year,
    read_date,
)
from tablelogic.tables.time_values import NO_YEAR, Date, Grain

_FOUR = r"(?P<year>[12]\d{3})"
_SHORT = r"(?P<year>[12]\d{3}|\d\d)"
_GAP = r"(?:,? |[-/_.]| - | of )?"
_QUARTER = r"(?:q|qtr ?|quarter )(?P<number>[1-4])"
_WEEK = r"(?:w|wk ?|week )(?P<number>\d\d?)"
_MONDAY_TO_SUNDAY = re.compile(r"(\d{4}-\d\d-\d\d)/(\d{4}-\d\d-\d\d)")  # as pandas writes a week
_SPELLINGS = [
    (grain, re.compile(pattern))
    for grain, pattern in (
        (Grain.QUARTER, rf"{_FOUR}{_GAP}{_QUARTER}"),
        (Grain.QUARTER, rf"{_QUARTER}(?:{_GAP}['’]?{_SHORT})?"),
        (Grain.QUARTER, rf"(?P<number>[1-4])(?:q|(?:st|nd|rd|th) quarter){_GAP}['’]?{_SHORT}"),
        (Grain.WEEK, rf"{_FOUR}{_GAP}{_WEEK}"),
        (Grain.WEEK, rf"{_WEEK}(?:,? |[-/]| of ){_FOUR}"),
        (Grain.FISCAL_YEAR, rf"(?:fy|fiscal(?: year)?)[ -]?['’]?{_SHORT}"),
        (Grain.SPLIT_YEAR, rf"(?:fy ?)?{_FOUR} ?[-/–] ?(?P<number>\d\d|\d{{4}})"),
        (Grain.SPLIT_YEAR, r"fy ?(?P<year>\d\d)[-/–](?P<number>\d\d)"),
        (Grain.YEAR, _FOUR),
    )
]


def read_period(text: str, latest_year: int = POSIX_LATEST_YEAR) -> Date | None:
    """Read the whole text as a year, a fiscal year, a quarter, an ISO week or a month's name, or return None."""
    if len(text) > MAX_DATE_LENGTH:
        return None
    text = text.lower()
    if month := MONTHS.get(text.removesuffix(".")):
        return Date(datetime(NO_YEAR, month, 1), Grain.MONTH, has_year=False)
    if (week := _MONDAY_TO_SUNDAY.fullmatch(text)) and (monday := read_date(week[1], DATE_ORDERS[0])):
        sunday = read_date(week[2], DATE_ORDERS[0])
        is_week = sunday and sunday.minus(monday) == 6 and monday.start.weekday() == 0
        return monday.cut(Grain.WEEK) if is_week else None
    for grain, pattern in _SPELLINGS:
        if match := pattern.fullmatch(text):
            year = full_year(match["year"], latest_year) if match["year"] else None
            return _period(grain, year, int(match.groupdict().get("number", 0)))
    return None


def header_period(header: str) -> Date | None:
    """Return the period that a header names, as in a table with years or months across the top, or None."""
    text = re.sub(r"^[XY](?=\d{4}$)| \[YR\d{4}\]$|(?<=^\d{4})\.0$", "", header.strip())  # R's, the World Bank's, floats
    if period := read_period(text):
        return period if period.grain is not Grain.YEAR or YEAR.fullmatch(text) else None
    readings = {read_date(text, order) for order in DATE_ORDERS} - {None}
    return readings.pop() if len(readings) == 1 else None


def write_date(date: Date, zone: timedelta | None = None) -> str:
    """Write a date such as "15 March 2015", "Q1 2020" or "11:00". `zone` is how far its clock is ahead of UTC."""
    start = date.start
    year = f" {start.year:04}" if date.has_year else ""
    month = MONTH_NAMES[start.month - 1].title() + year
    match date.grain:
        case Grain.YEAR:
            return str(start.year)
        case Grain.FISCAL_YEAR:
            return f"FY{start.year}"
        case Grain.SPLIT_YEAR:
            return f"{start.year}/{(start.year + 1) % 100:02}"
        case Grain.QUARTER:
            return f"Q{(start.month + 2) // 3}{year}"
        case Grain.MONTH:
            return month
        case Grain.WEEK:
            return "week {1} of {0}".format(*start.isocalendar())
        case Grain.DAY:
            return f"{start.day} {month}"
        case Grain.MOMENT:
            return f"{start.day} {month} at {_write_time(start, zone)}"
        case Grain.TIME_OF_DAY:
            return _write_time(start, zone)
        case _:
            assert_never(date.grain)


def _period(grain: Grain, year: int | None, number: int) -> Date | None:
    if year is None or grain is Grain.QUARTER:
        return Date(datetime(year or NO_YEAR, 3 * number - 2, 1), grain, year is not None)
    if grain is Grain.WEEK:
        try:
            return Date(datetime.fromisocalendar(year, number, 1), grain)
        except ValueError:
            return None
    if grain is Grain.SPLIT_YEAR and number not in (year + 1, (year + 1) % 100):
        return None
    return Date(datetime(year, 1, 1), grain)


def _write_time(at: datetime, zone: timedelta | None) -> str:
    time = at.time().isoformat("auto" if at.second or at.microsecond else "minutes")
    time = time.rstrip("0") if at.microsecond else time
    if zone is None:
        return time
    hours, minutes = divmod(abs(zone) // timedelta(minutes=1), 60)
    return f"{time} UTC{'-' if zone < timedelta(0) else '+'}{hours:02}:{minutes:02}" if zone else f"{time} UTC"
