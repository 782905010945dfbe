"""Date arithmetic as SQL expressions, equivalent to the methods of `Date`."""

from datetime import timedelta

from sqlglot import exp

from tablelogic.engines.syntax import as_decimal, cast, constant
from tablelogic.tables.time_values import NO_YEAR, TIME_GRAINS, TO_THURSDAY, Date, Grain


def within(date: exp.Expr, shape: Date, wanted: Date) -> exp.Expr:
    """Truncate a date that has the parts of `shape` to those of `wanted`."""
    drops_year = shape.has_year and not wanted.has_year
    if wanted.grain is not shape.grain:
        if wanted.grain is Grain.TIME_OF_DAY:
            return cast(date, "TIME")
        if shape.grain is Grain.WEEK:
            date = date + _interval(TO_THURSDAY.days, "DAY")
        if not drops_year or wanted.grain is Grain.QUARTER:
            date = cast(exp.TimestampTrunc(this=date.copy(), unit=_unit(wanted.grain)), "DATE")
    if not drops_year:
        return date
    day = cast(_part(date, "DAY"), "INT") if wanted.has(Grain.DAY) else constant(1)
    yearless = exp.DateFromParts(year=constant(NO_YEAR), month=cast(_part(date, "MONTH"), "INT"), day=day)
    return yearless + cast(date, "TIME") if wanted.grain is Grain.MOMENT else yearless


def time_as_timestamp(moment: exp.Expr) -> exp.Expr:
    """Return a moment's time of day on the day where `Date` puts it, since not every engine has a type for times."""
    day = cast(exp.Literal.string(f"{NO_YEAR}-01-01"), "TIMESTAMP")
    return exp.paren(day + (moment - cast(cast(moment, "DATE"), "TIMESTAMP")))


def shifted(date: exp.Expr, shape: Date, by: timedelta) -> exp.Expr:
    """Move a time to a clock that is ahead by this much. A date without a time stays as it is."""
    return date + _interval(by // timedelta(minutes=1), "MINUTE") if by and shape.grain in TIME_GRAINS else date


def minus(first: exp.Expr, second: exp.Expr, grain: Grain) -> exp.Expr:
    """Return the difference of two dates in units of their grain, or of two times in seconds."""
    if grain in TIME_GRAINS:
        return as_decimal(_part(first, "EPOCH") - _part(second, "EPOCH"), 6)
    return exp.DateDiff(this=first.copy(), expression=second.copy(), unit=_unit(grain))


def _unit(grain: Grain) -> exp.Var:
    return exp.var(grain.split()[-1].upper())


def _part(date: exp.Expr, unit: str) -> exp.Expr:
    return exp.Extract(this=exp.var(unit), expression=date.copy())


def _interval(count: int, unit: str) -> exp.Expr:
    return exp.Interval(this=exp.Literal.string(str(count)), unit=exp.var(unit))
