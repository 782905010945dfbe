"""Whether a column holds time, and at what grain, in what order, in which century and on which clock."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from functools import partial

from tablelogic.tables.columns import IN_DIGITS, Column, ColumnType, read_clock_digits
from tablelogic.tables.conventions import Conventions, ReadAs, first_difference, read_all
from tablelogic.tables.dates import (
    DATE_ORDERS,
    POSIX_LATEST_YEAR,
    YEAR_FIRST,
    digits_as_iso,
    read_any_date,
    read_date,
    read_time_of_day,
    zone_of,
)
from tablelogic.tables.periods import read_period
from tablelogic.tables.time_values import TIME_GRAINS, Date, Grain

Dates = dict[str, Date]

_ORDER_OPTION = "--date-order {} (date_order= in Python)"
_LIKE_A_VERSION = re.compile(r"\d\.\d\d?\.\d\d|\d\d\.\d\.\d\d")
_STARTS_WITH_A_YEAR = re.compile(r"\d{4}")
_PADDED_CLOCK = re.compile(r"\d\d:\d\d(:\d\d)?")
_YEARS_AHEAD = 10


def as_dates(name: str, cells: Sequence[str], filled: list[str], conventions: Conventions) -> Column | str:
    """Return the column, or why it only nearly holds dates, or ""."""
    latest_year = conventions.latest_year or POSIX_LATEST_YEAR
    order, dates = "", _times_of_day(filled, conventions.reading) or _periods(filled, latest_year)
    if not dates:
        found = _calendar_dates(filled, conventions, latest_year)
        if isinstance(found, str):
            return found
        order, dates = found
    if not conventions.latest_year and (cell := _unclear_century(dates)):
        return (
            f"the century of {cell!r} is unclear. Name the last year that two digits can mean, such as "
            f"--latest-year {datetime.now().year} (latest_year= in Python)"
        )
    zone, dates = _on_one_clock(dates)
    shapes = {date[1:]: cell for cell, date in dates.items()}
    if len(shapes) > 1:
        return "its dates have different parts ({!r}, {!r}). Write them all in full".format(*shapes.values())
    return Column(name, cells, ColumnType.DATE, list(map(dates.get, cells)), order, zone=zone, latest_year=latest_year)


def as_digit_dates(name: str, cells: Sequence[str], filled: list[str], conventions: Conventions) -> Column | str:
    if not (written := read_all(filled, digits_as_iso)):
        return ""
    column = as_dates(name, [written.get(cell, "") for cell in cells], list(written.values()), conventions)
    return replace(column, cells=cells, convention=IN_DIGITS) if isinstance(column, Column) else column


def as_years(name: str, cells: Sequence[str], filled: list[str], conventions: Conventions) -> Column | str:
    years = read_all(filled, lambda cell: read_period(cell.removesuffix(".0")))
    if not years or any(year.grain is not Grain.YEAR for year in years.values()):
        return ""
    return Column(name, cells, ColumnType.DATE, list(map(years.get, cells)))


def shown_order(filled: list[str]) -> str | None:
    """Return the order of day and month, if these cells are dates that allow only one."""
    orders = [order for order in DATE_ORDERS if filled and all(read_date(cell, order) for cell in filled)]
    return orders[0] if len(orders) == 1 and not any(map(_LIKE_A_VERSION.fullmatch, filled)) else None


def _times_of_day(filled: list[str], reading: ReadAs | None) -> Dates | None:
    if reading is ReadAs.TIME_OF_DAY:
        return read_all(filled, lambda cell: read_time_of_day(cell) or read_clock_digits(cell))
    if not (times := read_all(filled, read_time_of_day)):
        return None
    if any(cell.lower().endswith(("m", "m.")) or zone_of(cell) is not None for cell in filled):
        return times
    # 14:30 alone may be minutes and seconds. A clock pads its morning hours, and runs on into the afternoon. If it has
    # the small hours, where durations crowd, it also has the late ones.
    first, last = min(times.values()).start.hour, max(times.values()).start.hour
    is_a_day = first < 10 and last > (12 if first >= 6 else 20)
    return times if is_a_day and all(map(_PADDED_CLOCK.fullmatch, filled)) else None


def _periods(filled: list[str], latest_year: int) -> Dates | None:
    first = read_period(filled[0], latest_year)
    if not first or first.grain is Grain.YEAR or (len(filled) == 1 and read_date(filled[0], DATE_ORDERS[0])):
        return None  # bare years are numbers until something says otherwise, and 2011-12 alone is a month
    return read_all(filled, partial(read_period, latest_year=latest_year))


def _calendar_dates(filled: list[str], conventions: Conventions, latest_year: int) -> tuple[str, Dates] | str:
    """Return the order, if it matters, and the dates; or why there are none."""
    read, given_order = partial(read_date, latest_year=latest_year), conventions.date_order
    all_orders = (*DATE_ORDERS, YEAR_FIRST)
    if not any(read(filled[0], order) for order in all_orders):
        return ""
    orders = [given_order] if given_order else all_orders
    if all(map(_STARTS_WITH_A_YEAR.match, filled)):
        dates = read_all(filled, partial(read, order=YEAR_FIRST))
        return (given_order or "", dates) if dates else ""
    readings = {order: dates for order in orders if (dates := read_all(filled, partial(read, order=order)))}
    if not readings:
        if read_all(filled, partial(read_any_date, latest_year=latest_year)):
            misfit = next(cell for cell in filled if not read(cell, orders[0]))
            return f"{misfit!r} does not fit the day and month order of its other dates. Write them all one way"
        return ""
    # Days that are misread as years scatter over three decades, so the year is first only if that draws them together.
    spans = {order: max(dates.values()).start - min(dates.values()).start for order, dates in readings.items()}
    if YEAR_FIRST in spans and any(spans.get(order, timedelta.max) <= spans[YEAR_FIRST] for order in DATE_ORDERS):
        firsts = {date.month for date in readings[YEAR_FIRST].values() if date.day == 1}
        if len(firsts) < max(3, len(filled)):  # or if it gives the firsts of a year's months
            del readings[YEAR_FIRST]
    if first_difference(readings):
        settled = _monthly(readings) or (YEAR_FIRST not in readings and conventions.hints.date_order)
        readings = {settled: readings[settled]} if settled else readings
    if (cell := first_difference(readings)) is not None:
        first = "the year first or last" if YEAR_FIRST in readings else "the day or the month first"
        return f"{cell!r} may have {first}. Pass {_ORDER_OPTION.format(' or '.join(readings))}"
    order, dates = next(iter(readings.items()))
    if not given_order and order != "dmy" and (cell := next(filter(_LIKE_A_VERSION.fullmatch, filled), "")):
        return f"{cell!r} looks like a version number. If it is a date, pass {_ORDER_OPTION.format(order)}"
    return order if len(readings) == 1 else "", dates


def _monthly(readings: dict[str, Dates]) -> str | None:
    """Return the order that gives the first of each month over several years, and not 1 to 12 January of each."""
    for order, dates in readings.items():
        if len(set(dates.values())) > 12 and all(date.day == 1 for date in dates.values()):
            return order
    return None


def _unclear_century(dates: Dates) -> str | None:
    """Return a cell whose two digits give a year far ahead, or any year ahead in a column that starts before 2000."""
    years = [date.start.year for date in dates.values()]
    last_likely = datetime.now().year + (_YEARS_AHEAD if min(years) >= 2000 else 0)
    ahead = (cell for cell, year in zip(dates, years, strict=True) if year > last_likely and str(year) not in cell)
    return next((cell for cell in ahead if dates[cell].grain is not Grain.WEEK), None)


def _on_one_clock(dates: Dates) -> tuple[timedelta | None, Dates]:
    """Move times to UTC unless they share a zone. A day among moments is its midnight."""
    if not any(date.grain in TIME_GRAINS for date in dates.values()):
        return None, dates
    if all(date.has(Grain.DAY) and date.start.time() == time() for date in dates.values()):
        return None, {cell: date.cut(Grain.DAY) for cell, date in dates.items()}  # days, as databases export them
    zones = {cell: zone_of(cell) for cell, date in dates.items() if date.grain is not Grain.DAY}
    dates = dates | {cell: date._replace(grain=Grain.MOMENT) for cell, date in dates.items() if cell not in zones}
    if len(shared := set(zones.values())) == 1:
        return shared.pop(), dates
    return timedelta(0), {cell: date.shifted(-(zones.get(cell) or timedelta(0))) for cell, date in dates.items()}
