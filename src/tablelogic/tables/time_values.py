"""A value of a date column: the start of a period, and how long that period is."""

from datetime import datetime, timedelta
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple, assert_never

UNKNOWN = -1
NO_YEAR = 2000  # where dates without a year stand: a leap year, so that 29 February exists
TO_THURSDAY = timedelta(days=3)


class Grain(StrEnum):
    YEAR = "year"
    FISCAL_YEAR = "fiscal year"
    """FY2021. When it began is not known, so it starts on 1 January 2021."""
    SPLIT_YEAR = "split year"
    """2020/21, a season or a fiscal year. It starts on 1 January 2020."""
    QUARTER = "quarter"
    MONTH = "month"
    WEEK = "week"
    DAY = "day"
    MOMENT = "moment"
    TIME_OF_DAY = "time of day"


TIME_GRAINS = (Grain.MOMENT, Grain.TIME_OF_DAY)
_CALENDAR = (Grain.YEAR, Grain.QUARTER, Grain.MONTH, Grain.WEEK, Grain.DAY, Grain.MOMENT)  # from coarse to fine


class Date(NamedTuple):
    """The dates of a column have one grain and one clock, so they sort as their starts do."""

    start: datetime
    """Without a zone. A time of day stands on 1 January of `NO_YEAR`."""
    grain: Grain
    has_year: bool = True

    @property
    def year(self) -> int:
        return self.start.year if self.has_year else UNKNOWN

    @property
    def month(self) -> int:
        return self.start.month if self.has(Grain.MONTH) else UNKNOWN

    @property
    def day(self) -> int:
        return self.start.day if self.has(Grain.DAY) else UNKNOWN

    def has(self, grain: Grain) -> bool:
        """Return whether it can be cut down to this grain."""
        if grain is self.grain:
            return True
        if grain is Grain.TIME_OF_DAY:
            return self.grain is Grain.MOMENT
        if grain in (Grain.YEAR, Grain.WEEK) and not self.has_year:
            return False
        if self.grain in (Grain.FISCAL_YEAR, Grain.SPLIT_YEAR):
            return grain is Grain.YEAR
        return {grain, self.grain} <= set(_CALENDAR) and _CALENDAR.index(grain) < _CALENDAR.index(self.grain)

    def cut(self, grain: Grain) -> "Date":
        """Return the period of this grain that it lies in. A week lies where its Thursday does, as in ISO 8601."""
        if grain is self.grain:
            return self
        if not self.has(grain):
            raise ValueError(f"a {self.grain} does not lie in one {grain}")
        at = self.start + TO_THURSDAY if self.grain is Grain.WEEK else self.start
        match grain:
            case Grain.TIME_OF_DAY:
                return Date(at.replace(NO_YEAR, 1, 1), grain, has_year=False)
            case Grain.YEAR | Grain.FISCAL_YEAR | Grain.SPLIT_YEAR:
                start = datetime(at.year, 1, 1)
            case Grain.QUARTER:
                start = datetime(at.year, at.month - (at.month - 1) % 3, 1)
            case Grain.MONTH:
                start = datetime(at.year, at.month, 1)
            case Grain.WEEK:
                start = datetime.fromordinal(at.toordinal() - at.weekday())
            case Grain.DAY | Grain.MOMENT:
                start = datetime(at.year, at.month, at.day)
            case _:
                assert_never(grain)
        return Date(start, grain, self.has_year)

    def lacks(self, other: "Date") -> str:
        """Name the part that `other` has and this date lacks, which makes `within` impossible, or return ""."""
        if other.has_year and not self.has_year:
            return "year"
        return "" if self.has(other.grain) else "time" if other.grain is Grain.MOMENT else other.grain

    def within(self, other: "Date") -> "Date":
        """Return this date, cut down to the parts that `other` has."""
        date = self.cut(other.grain)
        if date.has_year and not other.has_year:
            return Date(date.start.replace(year=NO_YEAR), date.grain, has_year=False)
        return date

    def shifted(self, by: timedelta) -> "Date":
        """Move a time to a clock that is `by` ahead. A date without a time stays."""
        if not by or self.grain not in TIME_GRAINS:
            return self
        by = min(max(by, datetime.min - self.start), datetime.max - self.start)  # databases write "never" as 9999-12-31
        return Date(self.start + by, Grain.MOMENT, self.has_year).within(self)

    def minus(self, other: "Date") -> Decimal:
        """Return the difference in periods of their common grain, or for times in seconds."""
        mine, theirs = self.start, other.start
        months = 12 * (mine.year - theirs.year) + mine.month - theirs.month
        match self.grain:
            case Grain.YEAR | Grain.FISCAL_YEAR | Grain.SPLIT_YEAR:
                return Decimal(months // 12)
            case Grain.QUARTER:
                return Decimal(months // 3)
            case Grain.MONTH:
                return Decimal(months)
            case Grain.WEEK:
                return Decimal((mine - theirs).days // 7)
            case Grain.DAY:
                return Decimal((mine - theirs).days)
            case Grain.MOMENT | Grain.TIME_OF_DAY:
                return Decimal((mine - theirs) // timedelta(microseconds=1)) / 1_000_000
            case _:
                assert_never(self.grain)
