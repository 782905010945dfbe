"""Builds each measure's series over time, overall and by group, at a suitable grain and in whole periods."""

import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import cache
from itertools import groupby, pairwise
from statistics import fmean, median, mode
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from tablelogic.engines.engine import both
from tablelogic.english.words import word_set
from tablelogic.glossary.meanings import Aggregate, Meaning
from tablelogic.language.forms import Node, build, call
from tablelogic.language.operators import COUNT_COLUMN, Family, Period, Relation
from tablelogic.search.aggregates import RowSubset, TableAggregates, settled
from tablelogic.search.stating import time_text
from tablelogic.tables.time_values import NO_YEAR, Date, Grain

# Each period, its length in days, and how many whole ones make a story.
_PERIODS = {Period.DAY: (Grain.DAY, 1, 5), Period.MONTH: (Grain.MONTH, 30, 5), Period.YEAR: (Grain.YEAR, 365, 3)}
_UNCOVERED = 0.08  # of a period at either end; a year without its January lacks a little more
_SEASONS = {Grain.MONTH: 12, Grain.QUARTER: 4}
_SAME_MEMBERS = 0.85  # of a panel's rows at one time, against another
_NEARLY_ALL = 0.93
_ROWS_IN_A_POINT = 2.5
_ROWS_IN_A_PEAK = 8
_MANY_NAMES = 200  # fewer named rows are a list, not a log of events
_SMALLEST_GROUP = 20
_SCALES = word_set("percentage share rate temperature margin probability")
_MAX_POINTS = 50_000
_TIES_MATTER = 1_000  # points; among more, one changes no rank enough to show
_GROUPINGS, _MEASURES_IN_GROUPS = 4, 5
_GROUPINGS_OF_COUNTS = 7


class Track(NamedTuple):
    """A measure at one grain."""

    rows: Node
    """One for each time."""
    compared: Node
    """Less those at either end that rest on too few of the table's rows."""
    values: Sequence[float]
    """Of the latter."""
    seasons: int
    """How many of its times make a year, if they are months or quarters; else 1."""
    statistic: Family | None
    sizes: Sequence[int]
    """The number of rows behind each value."""
    bounds: Sequence[tuple[Any, Any]]
    """When each value's period starts, and when the next one does: None after the last."""


class Series(NamedTuple):
    scope: RowSubset
    time: Meaning
    measure: Meaning | None
    """None for the number of rows."""
    by: Meaning | None
    shown: Track
    """At the grain at which a change is told."""
    fine: Track
    """At the grain at which it is tested, and a peak is told."""
    means: Sequence[float]
    """The average row at each time, in which a log's trend shows whatever its number of rows does."""
    peaks: tuple[int, ...]
    """The directions in which an extreme is real, and not a period with a row more or some missing."""
    bonus: float = 0.0

    @property
    def column(self) -> str:
        return self.measure.header if self.measure else COUNT_COLUMN

    @property
    def about(self) -> tuple[Meaning, ...]:
        return (self.measure or self.time, *filter(None, [self.by]))

    @property
    def columns(self) -> tuple[Meaning, ...]:
        return (*self.about, self.time)

    def null(self, name: str) -> str:
        """Name the null hypothesis, so that the groups' many tests do not drown the few of the whole."""
        return f"{name} in a group" if self.by else name

    def between(self, aggregates: TableAggregates, start: Any, end: Any) -> str:
        """Return SQL for the times from `start` until just before `end`. Either may be None."""
        edges = ((Relation.GREATER_EQ, start), (Relation.LESS, end))
        return both(*(aggregates.compared(self.time.header, way, edge) for way, edge in edges if edge is not None))


class _Point(NamedTuple):
    when: Any
    size: int
    amounts: Sequence[tuple[int, float]]
    """For each measure, the filled cells and their sum."""


class _Level(NamedTuple):
    period: Period | None
    points: Sequence[_Point]
    whole: Sequence[_Point]
    """Less a first or last period that the table covers only in part."""
    bounds: Sequence[tuple[Any, Any]]
    """When each of the whole periods starts, and when the next period does."""


_KNOWN: WeakKeyDictionary[TableAggregates, list[Series]] = WeakKeyDictionary()


def all_series(aggregates: TableAggregates) -> list[Series]:
    time = None if aggregates.pool.has_duplicates else aggregates.time
    if aggregates not in _KNOWN:
        _KNOWN[aggregates] = list(_Timeline(aggregates, time).series()) if time else []
    return _KNOWN[aggregates]


class _Timeline:
    def __init__(self, aggregates: TableAggregates, meaning: Meaning) -> None:
        self._aggregates, self._time, self._column = aggregates, meaning, aggregates.table.column(meaning.header)
        self._sample = self._column.first
        self._cut, self._time_of = cache(Date.cut), cache(self._as_time)  # each group has the same times
        self._measures = [one for one in aggregates.measures if aggregates.runs_along(one, meaning)]

    def series(self) -> Iterator[Series]:
        aggregates = self._aggregates
        if (
            aggregates.wraps_round
            if aggregates.is_panel
            else isinstance(self._sample, Date) and not self._sample.has_year
        ):
            return  # a log's dates may run over New Year in any order
        everything = [points for _, points in self._points(None, self._measures)]
        overall = [one for points in everything for one in self._of(points, aggregates.whole, self._measures, None)]
        yield from overall
        keys = [one for one in aggregates.categories if one.header in aggregates.key]
        most = _GROUPINGS_OF_COUNTS if len(self._measures) < 3 else _GROUPINGS
        is_a_list = aggregates.glossary.label is not None and not aggregates.is_panel and aggregates.size < _MANY_NAMES
        groupings = [] if aggregates.is_series or is_a_list else list(dict.fromkeys(keys + aggregates.categories))
        for by in groupings[:most]:
            if not aggregates.are_related(by, self._time) and not aggregates.unfinished_cells(by):
                yield from self._in_groups(by, {one.column: one for one in overall})

    def _in_groups(self, by: Meaning, overall: Mapping[str, Series]) -> Iterator[Series]:
        aggregates, measures, found = self._aggregates, self._measures[:_MEASURES_IN_GROUPS], list[Series]()
        is_laid_out = aggregates.is_panel and aggregates.is_layout(by)
        least = 0 if is_laid_out else max(_SMALLEST_GROUP, aggregates.size / 50)
        is_any = any(group.size >= least for group in aggregates.groups(aggregates.whole, by))
        for cell, points in self._points(by, measures) if is_any else ():
            if (size := sum(point.size for point in points)) >= least:
                rows = aggregates.pool.rows_with(by.header, cell)
                group = RowSubset(rows, both(aggregates.whole.where, aggregates.has_cell(by, cell)), size)
                found += self._of(points, group, measures, by)
        largest: dict[str, float] = {}
        for one in found:
            largest[one.column] = max(largest.get(one.column, 0), _reach(one))
        for one in found:
            # The story is the group that moves the most, and not as the whole does, or that makes the whole's movement.
            whole = overall.get(one.column)
            follows = whole is not None and abs(_growth(one) - _growth(whole)) < 0.5 * abs(_growth(whole))
            bonus = 0.25 * _reach(one) / (largest[one.column] or 1) - 0.25 - 0.25 * follows - 0.1 * (not is_laid_out)
            if whole and _drives(one, whole):
                bonus = max(bonus, 0) + 0.15
            yield one._replace(bonus=one.bonus + bonus)

    def _points(self, by: Meaning | None, measures: Sequence[Meaning]) -> Iterator[tuple[str, list[_Point]]]:
        aggregates = self._aggregates
        when = (
            f"CAST({aggregates.column(self._time)} AS DATE)" if self._starts_at_days else aggregates.column(self._time)
        )
        sums = [one for x in measures for one in (aggregates.filled(x), f"SUM({aggregates.amount(x)})")]
        for cell, rows in aggregates.grouped(aggregates.whole, by, when, sums, _MAX_POINTS):
            total = settled if len(rows) <= _TIES_MATTER else lambda found: found or 0.0
            points = [
                _Point(self._time_of(at), size, list(zip(found[::2], map(total, found[1::2]), strict=True)))
                for at, size, *found in rows
            ]
            yield cell, points

    @property
    def _starts_at_days(self) -> bool:
        """Moments are taken by the day, unless each has a row by design."""
        is_regular = self._aggregates.is_panel and self._aggregates.size <= _MAX_POINTS
        return self._column.grain is Grain.MOMENT and not is_regular

    def _as_time(self, value: Any) -> Any:
        if not isinstance(self._sample, Date):
            return Decimal(str(value))
        if isinstance(value, time):
            value = datetime.combine(datetime(NO_YEAR, 1, 1), value)
        start = value if isinstance(value, datetime) else datetime.combine(value, time())
        return Date(start, Grain.DAY if self._starts_at_days else self._sample.grain, self._sample.has_year)

    def _levels(self, points: Sequence[_Point]) -> Iterator[_Level]:
        """Yield the grains, from the finest. A coarser one must have enough whole periods."""
        yield _Level(Period.DAY if self._starts_at_days else None, points, points, _bounds(points))
        if not isinstance(first := points[0].when, Date) or len(points) < 3:
            return
        step = median(later.when.start - earlier.when.start for earlier, later in pairwise(points))
        for period, (grain, days, enough) in _PERIODS.items():
            if first.grain is grain or not first.has(grain) or step > timedelta(days) / 2:
                continue
            periods = groupby(points, lambda point: self._cut(point.when, grain))  # noqa: B023
            merged = [_merged(when, list(run)) for when, run in periods]
            late = (first.start - merged[0].when.start) / timedelta(days)
            early = 1 - (points[-1].when.start - merged[-1].when.start + step) / timedelta(days)
            whole = slice(late > _UNCOVERED, len(merged) - (early > _UNCOVERED))
            if len(merged[whole]) >= enough:
                yield _Level(period, merged, merged[whole], _bounds(merged)[whole])

    def _of(
        self, points: Sequence[_Point], scope: RowSubset, measures: Sequence[Meaning], by: Meaning | None
    ) -> Iterator[Series]:
        aggregates, levels = self._aggregates, list(self._levels(points))
        size = sum(point.size for point in points)
        dense = (level for level in levels if aggregates.is_panel or size >= _ROWS_IN_A_POINT * len(level.points))
        fine, shown = next(dense, levels[-1]), levels[-1]
        fewest = max(2 * len(fine.points), _MANY_NAMES if aggregates.glossary.label else 0)
        is_log = aggregates.pool.counts_rows and not aggregates.is_panel and size >= fewest
        for index, measure in enumerate([*measures, None] if is_log else measures):
            if measure and by and aggregates.are_related(measure, by):
                continue
            told = self._track(shown, scope.rows, measure, index)
            tested = told if fine is shown else self._track(fine, scope.rows, measure, index)
            if measure and measure.aggregate is Aggregate.NONE and "aggregate" in measure.guesses:
                told = told or tested  # it only looks like a running total, and its ends are true either way
            if told and tested:
                amounts = [point.amounts[index] for point in points] if measure else []
                means = [total / count for count, total in amounts if count]
                is_rate = measure is not None and measure.header in aggregates.pool.rates
                if is_rate or (aggregates.is_panel and not _are_even([count for count, _ in amounts if count])):
                    means = []  # they would tell who joined or left
                if measure and measure.header in aggregates.table.durations and tested.bounds[-1][1] is not None:
                    means = means if len(tested.values) >= _NEARLY_ALL * len(fine.points) else []
                if aggregates.is_panel:
                    peaks: tuple[int, ...] = (1, -1) if len(tested.values) == len(fine.points) else (1,)
                else:  # elsewhere the row that stands out is an outlier
                    peaks = (1,) if measure is None or size >= _ROWS_IN_A_PEAK * len(fine.points) else ()
                bonus = -0.15 if measure is None and not aggregates.glossary.rows else 0
                yield Series(scope, self._time, measure, by, told, tested, means, peaks, bonus)

    def _statistic(self, measure: Meaning | None, level: _Level) -> Family | None:
        """Return the statistic that makes one value of a time's rows, or None if they cannot be combined."""
        if measure is None:
            return Family.COUNT
        if measure.header in self._aggregates.pool.rates:
            return None
        if measure.aggregate is Aggregate.STOCK and level.period is None and self._aggregates.is_panel:
            return Family.AVG if self._aggregates.has_finer_times else Family.SUM
        return {Aggregate.SUM: Family.SUM, Aggregate.NONE: None}.get(measure.aggregate, Family.AVG)

    def _track(self, level: _Level, rows: Node, measure: Meaning | None, index: int) -> Track | None:
        header, statistic = self._time.header, self._statistic(measure, level)
        is_grouped = level.period is not None or any(point.size > 1 for point in level.points) or measure is None
        amounts = [point.amounts[index] if measure else (point.size, point.size) for point in level.whole]
        if measure and measure.header in self._aggregates.table.durations:
            amounts = self._finished(measure, level.whole, amounts)
        kept = self._comparable([count for count, _ in amounts], adds_up=statistic is not Family.AVG)
        if len(kept) < 2 or (is_grouped and statistic is None):
            return None
        if level.period:
            rows = build(Family.PERIOD, level.period, rows=rows, column=header)
        if is_grouped and statistic:
            rows = build(Family.GROUP, statistic, rows=rows, by=header, **{"column": measure.header} if measure else {})
        compared = rows
        for test, end in (("filter_greater_eq", 0), ("filter_less_eq", -1)):
            if (when := level.whole[kept[end]].when) != level.points[end].when:
                compared = call(test, compared, header, time_text(self._column, when))
        values = [amounts[at][1] / (amounts[at][0] if statistic is Family.AVG else 1) for at in kept]
        seasons = _SEASONS.get(when.grain, 1) if isinstance(when := level.points[0].when, Date) else 1
        bounds = [level.bounds[at] for at in kept]
        return Track(rows, compared, values, seasons, statistic, [amounts[at][0] for at in kept], bounds)

    def _finished(
        self, duration: Meaning, points: Sequence[_Point], amounts: Sequence[tuple[int, float]]
    ) -> list[tuple[int, float]]:
        """Return the amounts without those of the last periods, in which only the quick rows have ended."""
        usual = sum(count for count, _ in amounts[: len(amounts) // 2 + 1])
        usual_share = usual / sum(point.size for point in points[: len(points) // 2 + 1])
        kept = len(points)
        while kept and not (
            self._aggregates.is_settled(duration, points[kept - 1].when)
            and amounts[kept - 1][0] >= _SAME_MEMBERS * usual_share * points[kept - 1].size
        ):
            kept -= 1
        return [*amounts[:kept], *[(0, 0.0)] * (len(points) - kept)]

    def _comparable(self, filled: Sequence[int], adds_up: bool) -> list[int]:
        """Return the places of the comparable points. In a panel, those have the usual number of rows."""
        is_panel, usual = self._aggregates.is_panel, mode(list(filter(None, filled)) or [0])
        if is_panel:
            least = (_SAME_MEMBERS if adds_up else 0.8) * usual
            most = usual / _SAME_MEMBERS if adds_up else math.inf
        else:
            least, most = 0 if adds_up else min(5, median(filled)), math.inf
        sound = [at for at, count in enumerate(filled) if count and least <= count <= most]
        kept = [at for at in range(sound[0], sound[-1] + 1) if filled[at]] if sound else []
        is_an_episode = 2 * len(kept) < sum(map(bool, filled))  # whose change would be read as the whole series'
        return [] if is_an_episode or (is_panel and adds_up and kept != sound) else kept


def is_on_a_scale(measure: Meaning) -> bool:
    return measure.unit[:1] in ("%", "°") or measure.lower_is_better or not _SCALES.isdisjoint(measure.name.split())


def _are_even(counts: Sequence[int]) -> bool:
    """Return whether the earlier and the later times have about as many rows."""
    fewer, more = sorted(fmean(half or [0]) for half in (counts[: len(counts) // 2], counts[len(counts) // 2 :]))
    return fewer >= _SAME_MEMBERS * more


def _halves(series: Series) -> tuple[float, float]:
    values = series.shown.values
    return fmean(values[: len(values) // 2]), fmean(values[len(values) // 2 :])


def _growth(series: Series) -> float:
    before, after = _halves(series)
    return (after - before) / ((abs(before) + abs(after)) or 1)


def _drives(part: Series, whole: Series) -> bool:
    """Return whether a small part of a count or a total makes most of its movement."""
    is_alike = part.shown.statistic in (Family.COUNT, Family.SUM) and part.shown.seasons == whole.shown.seasons
    share = fmean(part.shown.values) / (fmean(whole.shown.values) or 1)
    return is_alike and _reach(part) > max(0.7, 2 * share) * _reach(whole)


def _bounds(points: Sequence[_Point]) -> list[tuple[Any, Any]]:
    return list(pairwise([*(point.when for point in points), None]))


def _merged(when: Date, points: Sequence[_Point]) -> _Point:
    columns = zip(*(point.amounts for point in points), strict=True)
    amounts = [(sum(counts), sum(totals)) for counts, totals in (zip(*column, strict=True) for column in columns)]
    return _Point(when, sum(point.size for point in points), amounts)


def _reach(series: Series) -> float:
    return max(series.shown.values) - min(series.shown.values)
