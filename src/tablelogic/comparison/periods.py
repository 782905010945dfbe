"""Chooses the two periods of a table to compare, and the earlier ones that show what is usual. All are whole."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import count, pairwise, takewhile
from statistics import median, median_high
from typing import Any, NamedTuple

from tablelogic.errors import InputError, did_you_mean, warn
from tablelogic.glossary.meanings import Role
from tablelogic.search.aggregates import TableAggregates
from tablelogic.search.periods import shifted
from tablelogic.search.stating import time_text
from tablelogic.tables.time_values import Date, Grain

UNITS = {str(grain): grain for grain in (Grain.DAY, Grain.WEEK, Grain.MONTH, Grain.QUARTER, Grain.YEAR)}
PREVIOUS, YEAR_BEFORE = "previous", "year"

_DAYS = {Grain.YEAR: 365, Grain.QUARTER: 91, Grain.MONTH: 30, Grain.WEEK: 7}
_MAX_TIMES = 200_000
_HISTORY = 12
_ROWS_IN_A_PERIOD = 8
_DAYS_THAT_SHOW_A_WEEK = 14
_USUAL_GAPS = 0.95
_DENSE = 0.8  # of its days, on which a period usually has rows
_HOLLOW = 0.6  # of the usual number of days with rows


class Periods(NamedTuple):
    """Periods as cells of one column."""

    column: str
    before: str
    after: str
    history: Sequence[str] = ()
    """Successive periods, up to the last before `after`."""
    are_moments: bool = True
    """Whether each period has a single time, so that a level such as a headcount adds up over its rows."""
    stretch: float = 1
    """The later side's length as a multiple of the earlier one's, as 28 / 31 for February."""
    dates: str = ""
    """The column that shows those lengths."""
    counted_in: str = "days"
    """Either "days", or "dates" if each stands for a longer time."""


def periods_to_compare(aggregates: TableAggregates, period: str | None, against: str | None) -> Periods:
    """Return the named or the latest whole period, and the one to set it against.

    Raises:
        InputError: if the table has no time, or no two such periods.
    """
    if (meaning := aggregates.glossary.time) is None or meaning.is_unread:
        raise InputError(
            "the table has no column with two or more dates or periods. Name one in a glossary (time: COLUMN), or "
            "pass two tables."
        )
    if aggregates.wraps_round:
        raise InputError(f"the times in {meaning.header!r} have no year, so their order is unknown. Add the year.")
    first = aggregates.table.column(meaning.header).first
    calendar = (_Calendar if isinstance(first, Date) and first.has_year else _Sequence)(aggregates, meaning.header)
    period, against = (text.strip() if text else None for text in (period, against))
    unit = UNITS.get(period.lower()) if period else None
    if against and against.lower() in UNITS.keys() - {YEAR_BEFORE}:
        raise InputError(f"--against takes '{PREVIOUS}', '{YEAR_BEFORE}' or a period. Pass --period {against}.")
    named = calendar.named(period) if period and not unit else None
    other = calendar.named(against) if against and against.lower() not in (PREVIOUS, YEAR_BEFORE) else None
    periods = calendar.periods(unit or calendar.unit_of(named or other))
    after = calendar.require_whole(named, periods) if named is not None else calendar.latest_whole(periods)
    if other is None:
        other = calendar.year_before(after) if (against or "").lower() == YEAR_BEFORE else calendar.previous(after)
    if calendar.require_whole(other, periods) == after:
        raise InputError(f"both periods are {calendar.text(after)}. Name two, with --period and --against.")
    before, after = sorted((other, after))
    history = [one for one, is_whole in periods.items() if is_whole and one < after][-_HISTORY - 1 :]
    texts = [calendar.text(one) for one in history]
    chosen = Periods(meaning.header, calendar.text(before), calendar.text(after), texts, calendar.is_one_time(after))
    return chosen._replace(dates=meaning.header, **calendar.lengths(before, after))


class _Sequence:
    """Times that are numbers, or dates without a year. Each value is one period."""

    def __init__(self, aggregates: TableAggregates, header: str) -> None:
        self._aggregates, self._column = aggregates, aggregates.table.column(header)
        self._sql = aggregates.column(aggregates.glossary[header])
        self._rows: dict[Any, int] = {}  # of each period, where no finer times show whether it is whole
        keys = map(aggregates.glossary.__getitem__, aggregates.key if aggregates.has_finer_times else ())
        self._finer = next((one for one in keys if one.role is not Role.CATEGORY and one.header != header), None)

    def periods(self, unit: Grain | None) -> dict[Any, bool]:
        """Return, in order, each period that has rows, and whether it is whole."""
        if unit not in (None, Grain.YEAR if self._aggregates.has_years else self._column.grain):
            raise self._no_such_unit(unit)
        parts = [f"COUNT(DISTINCT {self._aggregates.column(self._finer)})"] if self._finer else []
        found = {self._value(when): counts for when, *counts in self._counted(self._sql, parts)}
        if not self._finer:
            self._rows = {period: counts[0] for period, counts in found.items()}
            return dict.fromkeys(found, True)
        usual = median(counts[-1] for counts in found.values())  # a year is broken if it lacks some of its months
        return {period: counts[-1] >= usual for period, counts in found.items()}

    def unit_of(self, period: Any) -> Grain | None:
        return None

    def named(self, text: str) -> Any:
        if (period := self._column.read(text)) is None:
            raise InputError(
                f"{text!r} is not a period of {self._column.name!r}.{did_you_mean(text, [*UNITS, PREVIOUS])} Name "
                f"a unit ({', '.join(UNITS)}) or a period, such as {self.text(self._column.stats.greatest)!r}."
            )
        return period

    def text(self, period: Any) -> str:
        return time_text(self._column, period)

    def previous(self, period: Any) -> Any:
        if not (earlier := [one for one in self.periods(None) if one < period]):
            raise InputError(f"the table has nothing before {self.text(period)}. Compare it with an earlier table.")
        return earlier[-1]

    def year_before(self, period: Any) -> Any:
        if not self._aggregates.has_years:
            raise self._no_such_unit(Grain.YEAR)
        return period - 1

    def is_one_time(self, period: Any) -> bool:
        return self._finer is None

    def lengths(self, before: Any, after: Any) -> dict[str, Any]:
        """Return the fields of `Periods` that tell unequal lengths."""
        return {}

    def latest_whole(self, periods: dict[Any, bool]) -> Any:
        if not (whole := [one for one, is_whole in periods.items() if is_whole]):
            raise InputError(f"the table has no whole period{self._span()}. Name a shorter unit, as in --period week.")
        if whole[-1] != (last := max(periods)):
            warn(f"The table covers only part of {self.text(last)}, so {self.text(whole[-1])} is compared.")
        if len(whole) < 2 or not self._looks_unfinished(*whole[-2:]):
            return whole[-1]
        earlier, latest = map(self.text, whole[-2:])
        doubt = f"{latest} may be unfinished, with at most half as many rows as {earlier}"
        if len(whole) == 2:
            raise InputError(f"{doubt}. To compare them all the same, pass --period '{latest}'.")
        warn(f"{doubt}, which is compared instead. For the latest, pass --period '{latest}'.")
        return whole[-2]

    def _looks_unfinished(self, earlier: Any, latest: Any) -> bool:
        before, after = self._rows.get(earlier, 0), self._rows.get(latest, 0)
        return 0 < 2 * after <= before and before > 2

    def require_whole(self, period: Any, periods: dict[Any, bool]) -> Any:
        if isinstance(period, Date) and period.grain is not next(iter(periods), period).grain:
            raise InputError(f"{self.text(period)} is not as long as the other period. Name two of one kind.")
        if not periods.get(period):
            state = "covers only part of" if period in periods else "has no rows in"
            raise InputError(
                f"the table {state} {self.text(period)}{self._span()}. Name two whole periods with --period and "
                "--against, or a shorter unit, as in --period week."
            )
        return period

    def _counted(self, when: str, more: Sequence[str] = ()) -> list[Any]:
        found = self._aggregates.grouped(self._aggregates.whole, None, when, more, _MAX_TIMES)
        if not found:
            raise InputError(f"the rows have no times in {self._column.name!r}, or over {_MAX_TIMES:,} of them.")
        return found[0][1]

    def _value(self, found: Any) -> Any:
        if not isinstance(shape := self._column.first, Date):
            return Decimal(str(found))
        if isinstance(found, time):
            raise InputError(f"{self._column.name!r} holds times of day. Comparing periods needs dates.")
        return shape._replace(start=found if isinstance(found, datetime) else datetime.combine(found, time()))

    def _span(self) -> str:
        ends = (self._column.stats.least, self._column.stats.greatest)
        return "" if self._aggregates.pool.conditions else f" (it runs from {' to '.join(map(self.text, ends))})"

    def _no_such_unit(self, unit: Grain | None) -> InputError:
        return InputError(f"the times in {self._column.name!r} do not fall into {unit}s. Leave the unit out.")


class _Calendar(_Sequence):
    """Dates, which are cut to a unit. A period at either end is whole if it lacks no more than the usual gap."""

    def __init__(self, aggregates: TableAggregates, header: str) -> None:
        super().__init__(aggregates, header)
        is_moment = self._column.grain is Grain.MOMENT
        found = self._counted(f"CAST({self._sql} AS DATE)", [f"MAX({self._sql})"] if is_moment else [])
        grain = Grain.DAY if is_moment else self._column.first.grain
        dates = {Date(datetime.combine(_day(day), time()), grain): size for day, size, *_ in found}
        self._step = _regular_step(list(dates)) or grain
        self._sizes = {one.cut(self._step): size for one, size in dates.items()}
        closes = [last.time() for _, _, *lasts in found for last in lasts]
        self._ends_early = len(closes) > 2 and closes[-1] < min(closes[:-1])

    def periods(self, unit: Grain | None) -> dict[Any, bool]:
        times = list(self._sizes)
        unit = unit or self._usual_unit()
        if not times[0].has(unit):
            raise self._no_such_unit(unit)
        periods = dict.fromkeys((one.cut(unit) for one in times), True)
        self._rows = self._sizes if unit is self._step else {}
        if steps := self._steps_with_rows(unit):
            fewest = _HOLLOW * median(steps.values())
            periods = {period: steps[period] >= fewest for period in periods}
        usual = self._usual_gap()
        for end, way in ((times[0], -1), (times[-1], 1)):
            if self._missing(end, way, unit) > usual:
                periods[end.cut(unit)] = False
        if self._ends_early and unit in (Grain.DAY, Grain.WEEK) and not self._missing(times[-1], 1, unit):
            periods[max(periods)] = False
        return periods

    def unit_of(self, period: Any) -> Grain | None:
        return period and period.grain

    def text(self, period: Any) -> str:
        return self._column.write(period)

    def named(self, text: str) -> Any:
        period = super().named(text)
        if not period.has_year or period.grain is Grain.MOMENT:
            raise InputError(f"{text!r} needs a year, and no time of day. Write it as 2024-08 or 2024-W32, say.")
        return period.cut(self._step) if period.has(self._step) else period

    def previous(self, period: Any) -> Any:
        """The day before a Monday may be a Friday, and the year before an election four years back."""
        earlier = [one for one in self._sizes if one.cut(period.grain) < period]
        return earlier[-1].cut(period.grain) if earlier and period.grain is self._step else shifted(period, -1)

    def year_before(self, period: Any) -> Any:
        steps = {Grain.DAY: 364, Grain.WEEK: 52, Grain.MONTH: 12, Grain.QUARTER: 4}  # a day keeps its weekday
        return shifted(period, -steps.get(period.grain, 1))

    def is_one_time(self, period: Any) -> bool:
        return period.grain is self._step and self._column.grain is not Grain.MOMENT

    def lengths(self, before: Any, after: Any) -> dict[str, Any]:
        if not (steps := self._steps_with_rows(after.grain)):
            return {}
        return {"stretch": steps[after] / steps[before], "counted_in": "days" if self._step is Grain.DAY else "dates"}

    def _usual_unit(self) -> Grain:
        """Return the table's own step or, for days, months if the last two whole ones adjoin and are not too thin."""
        if self._step is not Grain.DAY:
            return self._step
        choices = {unit: self.periods(unit) for unit in (Grain.MONTH, Grain.QUARTER, Grain.YEAR, Grain.WEEK, Grain.DAY)}
        wholes = {unit: [one for one in periods if periods[one]] for unit, periods in choices.items()}
        usable = [unit for unit, whole in wholes.items() if whole and self.previous(whole[-1]) in whole]
        thick = [unit for unit in usable if sum(self._sizes.values()) >= _ROWS_IN_A_PERIOD * len(choices[unit])]
        return (thick or usable or [Grain.DAY])[0]

    def _steps_with_rows(self, unit: Grain) -> Counter[Date]:
        """Count each period's days, or other steps, that have rows. Empty if many have none, as in a sparse log."""
        steps = Counter(one.cut(unit) for one in self._sizes)
        if unit is self._step or unit not in _DAYS:
            return Counter()
        expected = _DAYS[unit] * len(self._weekdays) / 7 if self._step is Grain.DAY else 0
        return steps if median_high(steps.values()) >= _DENSE * expected else Counter()

    def _is_expected(self, when: Date) -> bool:
        """Return whether the table could have rows then. Many have none at weekends."""
        return self._step is not Grain.DAY or when.start.weekday() in self._weekdays

    @cached_property
    def _weekdays(self) -> set[int]:
        has_weeks = (max(self._sizes).start - min(self._sizes).start).days >= _DAYS_THAT_SHOW_A_WEEK
        return {one.start.weekday() for one in self._sizes} if has_weeks else set(range(7))

    def _missing(self, end: Date, way: int, unit: Grain) -> int:
        """Return the number of steps from an end of the table to that of its period."""
        steps = takewhile(lambda one: one.cut(unit) == end.cut(unit), (shifted(end, way * at) for at in count(1)))
        return sum(map(self._is_expected, steps))

    def _usual_gap(self) -> int:
        """Return the number of steps in a row without rows that is still usual."""
        if self._step is not Grain.DAY:
            return 0
        days = sorted(int(later.minus(earlier)) - 1 for earlier, later in pairwise(self._sizes))
        gap = days[int(_USUAL_GAPS * (len(days) - 1))] if days else 0
        return max(0, gap - (7 - len(self._weekdays)) * (gap // 7 + 1))


def _regular_step(dates: Sequence[Date]) -> Grain | None:
    """Return the unit of which these days stand for one each, as the firsts of successive months do."""
    if dates[0].grain is not Grain.DAY or len(dates) < 2:
        return None
    gaps = [later.start - earlier.start for earlier, later in pairwise(dates)]
    for grain, days in _DAYS.items():
        slack = timedelta(0 if grain is Grain.WEEK else 4)
        are_apart = len({one.cut(grain) for one in dates}) == len(dates)
        if are_apart and 4 * sum(abs(gap - timedelta(days)) <= slack for gap in gaps) >= 3 * len(gaps):
            return grain
    return None


def _day(found: date) -> date:
    return found.date() if isinstance(found, datetime) else found
