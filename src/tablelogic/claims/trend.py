"""Change over time: "net generation from Renewables rose from 1,437 in 2001 to 21,933 in 2017"."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from operator import sub
from typing import Any, Self

from tablelogic.claims.figure import Figure
from tablelogic.claims.finding import Candidate, Finding, values_in
from tablelogic.english.words import plural, with_article
from tablelogic.glossary.meanings import Aggregate
from tablelogic.language.forms import Node, build, call, extreme_row, source_of
from tablelogic.language.operators import Family
from tablelogic.search import significance
from tablelogic.search.aggregates import TableAggregates
from tablelogic.search.robustness import contrast, holds_among_constant_members, holds_within_groups
from tablelogic.search.series import Series, Track, all_series, is_on_a_scale
from tablelogic.search.stating import time_text
from tablelogic.wording.phrase_builder import PhraseBuilder

EXTENTS = ("change", "times")
_SMALLEST_SHIFT = 0.05
_ONE_WAY = 0.5
_TREND = 0.7
_STEADY = 0.95
_MULTIPLE = 3
_FEW = 5
_MOST_OF_A_CHANGE = 0.6
_SHORTEST_PART = 0.2  # of the rows, on either side of a step


@dataclass(frozen=True)
class Movement(Finding):
    """From one figure to a later one."""

    def movement(self, start: Node, end: Node) -> dict[str, Node]:
        values = {"start": start, "end": end, "rose": call("less", start, end), "fell": call("greater", start, end)}
        return values | {"change": call("change", start, end), "times": call("ratio", end, start)}

    def is_whole(self) -> bool:
        return super().is_whole() and self.has("rose") != self.has("fell")

    def moved(self, builder: PhraseBuilder, first: str, last: str) -> str:
        verb = "rose" if self.has("rose") else "fell"
        text = f"{verb} from {self.said(builder, 'start')} {first} to {self.said(builder, 'end')} {last}"
        if self.has("change"):
            change = self.said(builder, "change")
            text += f", down {change[1:]}" if change.startswith("-") else f", up {change}"
        return f"{text}, {with_article(self.said(builder, 'times'))}-fold increase" if self.has("times") else text


@dataclass(frozen=True)
class ChangeOverTime(Movement):
    """Along a column of times, between its first and its last."""

    rows: Node
    time: str
    column: str
    needs = ("start", "first", "end", "last")

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        for start in values_in([head], Family.HOP):
            if start.rows.family is Family.EXTREME_ROW:
                yield cls(start.rows.rows, start.rows.column, start.column)

    def values(self) -> dict[str, Node]:
        first, last = (extreme_row(self.rows, self.time, direction) for direction in (-1, 1))
        values = self.movement(call("hop", first, self.column), call("hop", last, self.column))
        values |= {"first": first.changed(Family.EXTREME), "last": last.changed(Family.EXTREME)}
        return values | {way: call(f"trend_{way}", self.rows, self.time, self.column) for way in ("up", "down")}

    def is_whole(self) -> bool:
        return super().is_whole() and not self.has("up", "fell") and not self.has("down", "rose")

    def topics(self) -> tuple[Node, ...]:
        return _topic(source_of(self.rows), self.time, self.column)

    def say(self, builder: PhraseBuilder) -> str:
        first, last = (builder.terms.placed(self.time, self.cell(end)) for end in ("first", "last"))
        subject = builder.series(self.rows, self.column, span=(self.time, self.cell("first"), self.cell("last")))
        text = self.moved(builder, first, last)
        if self.has("up") or self.has("down"):
            text = f"trended {'up' if self.has('up') else 'down'}ward, {text.partition(' ')[2]}"
        return f"{builder.timeline(self.time)}{subject} {text}"


@dataclass(frozen=True)
class Shift(Movement):
    """The average before a time and from then on, for a series whose ends are too noisy to tell its story."""

    rows: Node
    time: str
    column: str
    middle: str
    needs = ("start", "end")

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        for start in values_in([head], Family.AVG):
            if (test := start.rows).args and test.text == "filter_less" and not test.value.args:
                yield cls(test.rows, test.column, start.column, test.value.text)

    def values(self) -> dict[str, Node]:
        halves = (call(test, self.rows, self.time, self.middle) for test in ("filter_less", "filter_greater_eq"))
        return self.movement(*(call("avg", half, self.column) for half in halves))

    def topics(self) -> tuple[Node, ...]:
        return _topic(self.rows, self.time, self.column)

    def say(self, builder: PhraseBuilder) -> str:
        subject = builder.series(self.rows, self.column, statistic=Family.AVG)
        middle = builder.terms.placed(self.time, self.middle).partition(" ")[2]
        if not builder.is_time(self.rows, self.time):
            noun = builder.words(self.rows, self.time).noun
            return f"{subject} {self.moved(builder, f'where the {noun} was below {self.middle}', 'elsewhere')}"
        return f"{builder.timeline(self.time)}{subject} {self.moved(builder, f'before {middle}', 'from then on')}"


@dataclass(frozen=True)
class ChangeAcross(Movement):
    """Between two columns that stand for periods."""

    start: Node
    end: Node
    needs = ("start", "end")

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        for start in values_in([head], Family.HOP, Family.SUM, Family.AVG):
            for end in values_in(rest[:1], start.operator.family):
                if start.rows == end.rows and start.column != end.column:
                    yield cls(start, end)

    def values(self) -> dict[str, Node]:
        return self.movement(self.start, self.end)

    def say(self, builder: PhraseBuilder) -> str:
        (stem, first), (other, last) = (builder.terms.split_period(side.column) for side in (self.start, self.end))
        if not first or not last or stem != other:
            start, end = (
                f"{builder.value(self.values()[side])} ({self.said(builder, side)})" for side in ("start", "end")
            )
            rest = [Figure(one.left, one.relation, one.right) for name, one in self.figures.items() if name in EXTENTS]
            text = f"{start} was {'below' if self.has('rose') else 'above'} {end}"
            return ", and ".join([text, *(figure.say(builder) for figure in rest)])
        rows = self.start.rows
        if self.start.family is Family.HOP:
            subject = f"the {stem or 'figure'} for {builder.one(rows)}"
        else:
            statistic = "total" if self.start.family is Family.SUM else "average"
            scope = f"all {builder.nouns()}" if builder.is_whole_table(rows) else builder.group(rows)
            subject = f"the {f'{statistic} {stem}'.strip()} across {scope}"
        return f"{subject} {self.moved(builder, f'in {first}', f'in {last}')}"


@dataclass(frozen=True)
class Trend(Finding):
    claim: Node
    needs = ("trend",)

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        return iter([cls(head)] if head.family is Family.TREND else [])

    def values(self) -> dict[str, Node]:
        return {"trend": self.claim}

    def say(self, builder: PhraseBuilder) -> str:
        claim, way = self.claim, "upward" if self.claim.direction > 0 else "downward"
        measure, time = (builder.words(claim.rows, name).noun for name in (claim.column, claim.by))
        if claim.rows.family is Family.GROUP and builder.is_time(claim.rows, claim.by):
            return f"{builder.series(claim.rows, claim.column)} trended {way} over the {plural(time)}"
        return f"the {measure} trended {way} with the {time}{builder.among(claim.rows)}"


def _topic(rows: Node, time: str, column: str) -> tuple[Node, ...]:
    """Return one topic for all that can be said of a series' course."""
    while rows.family is Family.FILTER and rows.column == time:
        rows = rows.rows
    return (call("trend_up", rows, time, column),)


def candidates(aggregates: TableAggregates) -> Iterator[Candidate]:
    for series in all_series(aggregates):
        yield from _of_series(aggregates, series)
    yield from across_columns(aggregates)


def extent_of(start: float, end: float, is_percentage: bool) -> list[str]:
    """Return the names of the figures that tell a movement's direction and size."""
    way = ["rose" if end > start else "fell"]
    if start <= 0 or end < 0 or is_percentage:  # a percentage of a percentage confuses
        return way
    return [*way, "times" if end >= _MULTIPLE * start else "change"]


def _of_series(aggregates: TableAggregates, series: Series) -> Iterator[Candidate]:
    values, measure = series.shown.values, series.measure
    start, end, spread = values[0], values[-1], max(values) - min(values)
    on_a_scale = is_on_a_scale(measure) if measure else min(start, end) < _FEW
    slope_test = significance.slope_test if measure else significance.count_slope_test
    by_rows = _test_of_rows(aggregates, series)
    slope = aggregates.test(series.null("no slope"), slope_test(series.fine.values) if by_rows is None else by_rows)
    memory = aggregates.test("no memory", significance.autocorrelation_test(series.fine.values))
    rho = significance.rank_correlation(values) * math.copysign(1, end - start)
    # Its ends must tell its story: not where it came back to where it began.
    if spread and abs(end - start) >= spread / 2 and rho > 0 and not _is_seasonal(series.shown):
        wanted = extent_of(start, end, on_a_scale)
        if _TREND <= rho < _STEADY and len(values) > _FEW:
            wanted.append("up" if end > start else "down")
        worth = 0.55 + 0.35 * rho**2 + 0.3 * _size(start, end) + series.bonus
        finding = ChangeOverTime(series.shown.compared, series.time.header, series.column)
        # Seasons give a series memory too, so that alone must come with a large change.
        for test, least in ((slope, _SMALLEST_SHIFT), (memory, 3 * _SMALLEST_SHIFT)):
            if _size(start, end) >= least:
                yield Candidate(
                    "trend", finding, wanted, worth, series.about, test, partial(_change_survives, aggregates, series)
                )
    # Halves would pass a year's seasons off as a trend.
    turns = series.shown != series.fine and len(values) > _FEW and abs(rho) < _ONE_WAY
    if measure and measure.aggregate is not Aggregate.NONE and len(means := series.means) > _FEW and not turns:
        if means != series.fine.values:
            slope = aggregates.test(series.null("no slope"), significance.slope_test(means))
        before, after, step = _step_in(series.shown)
        worth = (0.65 + 0.35 * _size(before, after) + series.bonus) * (_size(before, after) >= _SMALLEST_SHIFT)
        middle = time_text(aggregates.table.column(series.time.header), step)
        shift = Shift(series.scope.rows, series.time.header, series.column, middle)
        survives = partial(_means_survive, aggregates, series, (None, step), (step, None))
        yield Candidate("trend", shift, extent_of(before, after, on_a_scale), worth, series.about, slope, survives)


def _test_of_rows(aggregates: TableAggregates, series: Series) -> float | None:
    """Test a panel with too few times for a slope, such as a trial's visits, by how far its rows differ by time."""
    has_rows = min(series.fine.sizes) >= _FEW and aggregates.distinct(series.time) <= _FEW
    if not (series.measure and aggregates.is_panel and has_rows):
        return None
    moments = [time.clipped[series.measure] for time in aggregates.groups(series.scope, series.time)]
    return significance.welch_test([one for one in moments if one.filled > 1])


def _step_in(track: Track) -> tuple[float, float, Any]:
    """Return the average row before and after the time that best splits a track in two, and that time."""
    totals = [
        value * size if track.statistic is Family.AVG else value
        for value, size in zip(track.values, track.sizes, strict=True)
    ]
    sums, sizes = list(accumulate(totals)), list(accumulate(track.sizes))

    def means(at: int) -> tuple[float, float]:
        return sums[at] / sizes[at], (sums[-1] - sums[at]) / (sizes[-1] - sizes[at])

    def strength(at: int) -> tuple[bool, float]:
        share = sizes[at] / sizes[-1]
        return min(share, 1 - share) >= _SHORTEST_PART, share * (1 - share) * sub(*means(at)) ** 2

    best = max(range(len(sums) - 1), key=strength)
    return *means(best), track.bounds[best + 1][0]


def _change_survives(aggregates: TableAggregates, series: Series) -> bool:
    """Return whether the change between a series' ends is more than a change in its rows."""
    track, measure = series.shown, series.measure
    if measure is None or (aggregates.is_series and not series.by):
        return True
    first, last = track.bounds[0], track.bounds[-1]
    if track.statistic is not Family.SUM:
        return _means_survive(aggregates, series, first, last)
    fewer, more = sorted((track.sizes[0], track.sizes[-1]))
    if not aggregates.is_panel and (fewer < min(_FEW, more) or more > _MULTIPLE * fewer):
        return False  # the total has grown because the rows have
    periods = (series.between(aggregates, *first), series.between(aggregates, *last))
    return holds_among_constant_members(aggregates, series.scope, *periods, aggregates.amount(measure), series.columns)


def _means_survive(aggregates: TableAggregates, series: Series, first: tuple[Any, Any], last: tuple[Any, Any]) -> bool:
    assert series.measure
    later = contrast(series.between(aggregates, *first), series.between(aggregates, *last))
    y = aggregates.centred(series.measure)
    return holds_within_groups(aggregates, series.scope, later, y, series.columns, _MOST_OF_A_CHANGE)


def _is_seasonal(track: Track) -> bool:
    """Return whether its ends differ mostly by season: like months of different years hardly differ."""
    values, lag = track.values, (len(track.values) - 1) // track.seasons * track.seasons
    like_for_like = (values[-1] - values[-1 - lag], values[lag] - values[0])
    return lag > 0 and all(change / (values[-1] - values[0]) < 0.4 for change in like_for_like)


def _size(start: float, end: float) -> float:
    return min(1.0, abs(math.log(end / start)) if start * end > 0 else 0.5)


def across_columns(aggregates: TableAggregates) -> Iterator[Candidate]:
    """Yield changes from the first to the last of the columns that stand for periods."""
    for first, last in aggregates.period_spans():
        whole, label, is_percentage = aggregates.whole, aggregates.glossary.label, is_on_a_scale(first)
        before, after = (aggregates.summary(whole, side).plain for side in (first, last))
        if (statistic := aggregates.statistic(first, whole)) and before.filled == after.filled == whole.size > 2:
            finding = ChangeAcross(*(build(statistic, rows=whole.rows, column=side.header) for side in (first, last)))
            yield Candidate("trend", finding, extent_of(before.total, after.total, is_percentage), 0.9, (last,))
        if whole.size == before.filled == after.filled == 1 and aggregates.pool.fixed and before.total != after.total:
            finding = ChangeAcross(*(call("hop", whole.rows, side.header) for side in (first, last)))
            extent = extent_of(before.total, after.total, is_percentage)
            yield Candidate("trend", finding, extent, 0.6 + 0.5 * _size(before.total, after.total), (last,))
            continue
        moves = aggregates.pairs(first, last)
        for name, start, end in moves:
            row = call("filter_eq", whole.rows, label.header if label else "", name)
            finding = ChangeAcross(call("hop", row, first.header), call("hop", row, last.header))
            size = abs(end - start) / max(abs(later - earlier) for _, earlier, later in moves)
            yield Candidate("trend", finding, extent_of(start, end, is_percentage), 0.8 + 0.3 * size, (last,))
