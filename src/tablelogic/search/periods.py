"""Calendar arithmetic on the periods that a table's dates fall into."""

from datetime import datetime, timedelta
from typing import assert_never

from tablelogic.tables.time_values import Date, Grain


def shifted(period: Date, steps: int) -> Date:
    """Return the period of the same grain that lies so many periods later, or earlier if `steps` is negative."""
    match period.grain:
        case Grain.YEAR | Grain.FISCAL_YEAR | Grain.SPLIT_YEAR:
            return _months_later(period, 12 * steps)
        case Grain.QUARTER:
            return _months_later(period, 3 * steps)
        case Grain.MONTH:
            return _months_later(period, steps)
        case Grain.WEEK:
            return period._replace(start=period.start + timedelta(weeks=steps))
        case Grain.DAY:
            return period._replace(start=period.start + timedelta(days=steps))
        case Grain.MOMENT | Grain.TIME_OF_DAY:
            return period._replace(start=period.start + timedelta(microseconds=steps))
        case _:
            assert_never(period.grain)


def _months_later(period: Date, months: int) -> Date:
    year, month = divmod(12 * period.start.year + period.start.month - 1 + months, 12)
    return period._replace(start=datetime(year, month + 1, 1))
