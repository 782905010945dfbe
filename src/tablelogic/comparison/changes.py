"""Measures how each metric changed, overall and in each group, and how unusual those changes are."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from tablelogic.claims.metric import Metric
from tablelogic.comparison.periods import Periods
from tablelogic.errors import warn
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.language.operators import Family, Relation
from tablelogic.search import significance
from tablelogic.search.aggregates import TableAggregates, settled
from tablelogic.search.conditions import Condition
from tablelogic.search.significance import Moments

Pair = tuple[Moments, Moments]
"""The same rows' values on the earlier and the later side."""

_NONE = Moments(0, 0, 0)
_MAX_CELLS = 50_000
_SHORTEST_HISTORY = 3
_FEWEST_MEMBERS = 5
_USUAL_MEMBERS, _THEIR_VARIANCE = 0.8, 0.44  # the middle 80% of a normal variable have 44% of its variance
_MAX_FREEDOM = 40
_UNEQUAL_GAPS = 0.15
_SAME_THINGS = 0.75


class Step(NamedTuple):
    """A change, and the variance that it would have if rows were drawn at random."""

    size: float
    variance: float


class Noise(NamedTuple):
    """How much changes usually vary, as a multiple of their `Step.variance`, and the degrees of freedom of that."""

    dispersion: float
    freedom: float

    def p_value(self, step: Step) -> float:
        return significance.t_test(step.size, self.dispersion * step.variance, self.freedom)

    def margin(self, step: Step, level: float) -> float:
        """Return the largest change that would not be significant at this level."""
        return significance.t_quantile(level, self.freedom) * math.sqrt(self.dispersion * step.variance)


class Series(NamedTuple):
    """Some rows' values in each of the periods."""

    pair: Pair
    history: Sequence[Moments]

    def less(self, part: "Series") -> "Series":
        history = list(map(Moments.less, self.history, part.history))
        return Series((self.pair[0].less(part.pair[0]), self.pair[1].less(part.pair[1])), history)


@dataclass(frozen=True)
class Change:
    """One metric on both sides: of all the rows, and of the groups of each category."""

    metric: Metric
    meaning: Meaning | None
    whole: Series
    groups: dict[Meaning, dict[str, Series]]
    is_sample: bool
    """Whether the rows are events, which come by chance, and not the same members each time."""
    is_exact: bool
    """Whether both sides list the same things, so that no difference is chance."""

    def value(self, rows: Moments) -> float:
        return rows.total if self.metric.adds_up else rows.mean

    def step(self, pair: Pair) -> Step | None:
        """Return the change from one side to the other. None for an average that one side lacks."""
        before, after = pair
        if self.metric.adds_up:
            # A member's variance is that of its smaller side, or a large change would hide itself.
            squares = [side.squares for side in pair if side.squares] or [0]
            return Step(after.total - before.total, sum(squares) if self.is_sample else len(squares) * min(squares))
        if not before.filled or not after.filled:
            return None
        if not self.is_sample and self.metric.family is Family.AVG:  # a member varies in proportion to its size
            return Step(after.mean - before.mean, sum(side.squares / side.filled**2 for side in pair))
        # A few rows may be alike by chance, so their variance is drawn towards that of all rows.
        both = before.plus(after)
        variance = (both.scatter + 2 * self._row_variance) / (both.filled + 1)
        return Step(after.mean - before.mean, variance * (1 / before.filled + 1 / after.filled))

    def excess(self, group: Pair, rest: Pair) -> Step | None:
        """Return how much further a group moved than it would have in step with the rest."""
        own, other = self.step(group), self.step(rest)
        if own is None or other is None:
            return None
        if not self.metric.adds_up:
            scale = group[0].mean / rest[0].mean if min(group[0].mean, rest[0].mean) > 0 else 1.0
            # A rise by the same amount is as broad as one by the same factor.
            steps = (Step(own.size - by * other.size, own.variance + by**2 * other.variance) for by in (1, scale))
            return min(steps, key=lambda step: abs(step.size))
        if min(group[0].total, group[1].total, rest[0].total, rest[1].total) < 0 or not rest[0].total:
            return own
        growth, weight = rest[1].total / rest[0].total, group[0].total / rest[0].total
        variance = sum(by**2 * (b.squares + growth**2 * a.squares) for by, (a, b) in ((1, group), (weight, rest)))
        return Step(group[1].total - growth * group[0].total, variance)

    @cached_property
    def _row_variance(self) -> float:
        return Moments.pooled(self.whole.pair).variance

    @cached_property
    def noise(self) -> Noise:
        """The usual variation of the whole."""
        return self._fitted(list(map(self.step, pairwise(self.whole.history))))

    def noise_of(self, by: Meaning, measured: Callable[[Pair, Pair], Step | None]) -> Noise:
        """Return the usual variation of what is `measured` from a group and the rest."""
        steps = [
            measured(*pairs)
            for group in self.groups[by].values()
            for pairs in zip(pairwise(group.history), pairwise(self.whole.less(group).history), strict=True)
        ]
        return self._fitted(steps)

    def _fitted(self, steps: Sequence[Step | None]) -> Noise:
        ratios = [step.size**2 / step.variance for step in steps if step and step.variance]
        if len(self.whole.history) <= _SHORTEST_HISTORY or len(ratios) < _SHORTEST_HISTORY:
            return self._noise_without_history
        if not self.is_sample:
            return Noise(sum(ratios) / len(ratios), min(len(ratios), _MAX_FREEDOM))
        return Noise((sum(ratios) + 2) / (len(ratios) + 2), min(len(ratios) + 8, _MAX_FREEDOM))

    @cached_property
    def _noise_without_history(self) -> Noise:
        """Estimate it from how rows vary within their groups or, with one row for each, from how members differ."""
        groupings = [[one.pair for one in groups.values()] for groups in self.groups.values()] or [[self.whole.pair]]
        finest = max(groupings, key=len)
        are_counts_set = all(before.filled == after.filled for before, after in finest) and len(finest) > 2
        if self.is_exact:
            return Noise(0, 1)
        if self.is_sample and not (are_counts_set and self.metric.family is Family.SUM):
            return Noise(1, max(1, Moments.pooled(self.whole.pair).filled - 2))
        if any(side.filled > 1 for pair in finest for side in pair):
            sides = [[side for pair in pairs for side in pair] for pairs in groupings]
            scatter = min(sum(side.variance * side.filled for side in listed) for listed in sides)
            return Noise(scatter / (Moments.pooled(self.whole.pair).squares or 1), _MAX_FREEDOM)
        steps = [step for pair in finest if all(side.filled for side in pair) and (step := self.step(pair))]
        if len(moves := [step.size / math.sqrt(step.variance) for step in steps if step.variance]) < _FEWEST_MEMBERS:
            return Noise(0, 1)
        # The members that moved most may be the story, so they are left out, and the others' variance is scaled up.
        middle = median(moves)
        usual = sorted((move - middle) ** 2 for move in moves)[: int(_USUAL_MEMBERS * len(moves))]
        return Noise(sum(usual) / (len(usual) - 1) / _THEIR_VARIANCE, len(moves))


class _Wanted(NamedTuple):
    metric: Metric
    meaning: Meaning | None
    sums: tuple[str, str, str]
    """The SQL for its `Moments`."""


def changes_in(aggregates: TableAggregates, periods: Periods) -> list[Change]:
    """Return the change in each metric that these rows allow. The first is that of their number, always."""
    cells = list(dict.fromkeys([periods.before, periods.after, *periods.history]))
    tests = [aggregates.sql(Condition(periods.column, Relation.EQ, cell)) for cell in cells]
    when = f"CASE {' '.join(f'WHEN {test} THEN {index}' for index, test in enumerate(tests))} END"
    wanted = list(_metrics(aggregates, periods))

    def by_cell(by: Meaning | None) -> dict[str, list[Series]]:
        sums, found = [one for metric in wanted for one in metric.sums], {}
        for cell, rows in aggregates.grouped(aggregates.whole, by, when, sums, _MAX_CELLS):
            moments = {cells[row[0]]: _moments(row[2:]) for row in rows}
            found[cell] = [_series(moments, index, periods) for index in range(len(wanted))]
        return found

    whole = by_cell(None).get("")
    if whole is None or not all(side.filled for side in whole[0].pair):
        return []
    categories = [one for one in aggregates.groupings if one.header != periods.column]
    groups = {by: by_cell(by) for by in categories if periods.column not in by.derived_from}
    keys = [aggregates.glossary[name] for name in aggregates.key]
    is_sample = not keys or any(one.role is Role.IDENTIFIER for one in keys)
    is_sample = is_sample or (aggregates.glossary.label is not None and not aggregates.is_panel)
    is_sample = is_sample and not any(map(_are_members, groups.values()))
    is_exact = any(_lists_the_same_things(aggregates, one) for one in keys if one.role is Role.IDENTIFIER)
    changes = []
    for index, (metric, meaning, _) in enumerate(wanted):
        if meaning and not metric.divisor and not _is_as_complete(meaning, whole[index].pair, whole[0].pair, periods):
            continue
        own = {
            by: {cell: series[index] for cell, series in found.items()}
            for by, found in groups.items()
            if found and not (meaning and aggregates.are_related(by, meaning))
        }
        changes.append(Change(metric, meaning, whole[index], own, is_sample, is_exact))
    return changes


def _metrics(aggregates: TableAggregates, periods: Periods) -> Iterator[_Wanted]:
    yield _Wanted(Metric(Family.COUNT), None, ("COUNT(*)",) * 3)
    time = aggregates.glossary[periods.column]
    for measure in aggregates.measures:
        x = aggregates.amount(measure)
        sums = (f"COUNT({x})", f"SUM({x})", f"SUM({x} * {x})")
        if not aggregates.runs_along(measure, time) or measure.aggregate is Aggregate.NONE:
            continue
        if counts := aggregates.pool.rates.get(measure.header):
            yield from _quotient(aggregates, measure, *counts)
        elif not _is_cut_short(aggregates, measure, periods):
            is_summed = measure.aggregate is (Aggregate.STOCK if periods.are_moments else Aggregate.SUM)
            is_summed = (is_summed or measure.aggregate is Aggregate.SUM) and measure.unit != "%"
            if is_summed and not aggregates.pool.has_duplicates:
                yield _Wanted(Metric(Family.SUM, measure.header), measure, sums)
            yield _Wanted(Metric(Family.AVG, measure.header), measure, sums)
    for flag in aggregates.flags:
        own = aggregates.glossary[flag.header]
        if own.role is Role.FLAG or aggregates.is_outcome(own):
            stats, x = aggregates.table.column(flag.header).stats, aggregates.amount(flag)
            metric = Metric(Family.SHARE, flag.header, flag.yes, stats.variety > 1 and stats.filled < stats.size)
            yield _Wanted(metric, flag, (f"COUNT({x})", f"SUM({x})", f"SUM({x})"))


def _quotient(aggregates: TableAggregates, rate: Meaning, part: str, whole: str) -> Iterator[_Wanted]:
    """Yield a rate as its counts give it. Each thing that the divisor counts then stands for a row."""
    stats = [aggregates.table.column(name).stats for name in (part, whole, rate.header)]
    if stats[0].filled == stats[1].filled and {part, whole} <= aggregates.pool.measures.keys():
        top, bottom = (f"SUM({aggregates.amount(aggregates.glossary[name])})" for name in (part, whole))
        family = Family.SHARE if rate.unit == "%" or stats[2].greatest <= 1 else Family.RATIO
        squares = f"{top} + {top} * {top} / NULLIF({bottom}, 0)"  # so that the variance is a Poisson count's
        yield _Wanted(Metric(family, part, divisor=whole), rate, (bottom, top, squares))


def _is_cut_short(aggregates: TableAggregates, measure: Meaning, periods: Periods) -> bool:
    """Return whether it is a duration whose long cases from the later period could not have ended yet."""
    if periods.column not in aggregates.table.durations.get(measure.header, ()):
        return False
    if aggregates.is_settled(measure, aggregates.table.column(periods.column).read(periods.after)):
        return False
    warn(f"Column {measure.header!r} is not compared, since rows from {periods.after} may not have finished.")
    return True


def _is_as_complete(meaning: Meaning, values: Pair, rows: Pair, periods: Periods) -> bool:
    before, after = (filled.filled / size.filled for filled, size in zip(values, rows, strict=True))
    if abs(after - before) > _UNEQUAL_GAPS:
        warn(
            f"Column {meaning.header!r} is not compared: {before:.0%} of its cells are filled in {periods.before}, "
            f"and {after:.0%} in {periods.after}."
        )
    return abs(after - before) <= _UNEQUAL_GAPS and bool(before and after)


def _are_members(groups: dict[str, list[Series]]) -> bool:
    """Return whether each group has a single row on a side, and most have one on both."""
    sizes = [
        [side.filled for side in rows.pair] for rows, *_ in groups.values() if any(one.filled for one in rows.pair)
    ]
    return all(max(pair) == 1 for pair in sizes) and 2 * sizes.count([1, 1]) >= max(len(sizes), 3)


def _lists_the_same_things(aggregates: TableAggregates, identifier: Meaning) -> bool:
    """Return whether most identifiers stand on both sides, as in two exports of one register."""
    stats = aggregates.table.column(identifier.header).stats
    return not aggregates.time and stats.distinct < _SAME_THINGS * stats.filled


def _moments(sums: Sequence[float | None]) -> list[Moments]:
    figures = list(map(settled, sums))
    return [Moments(round(figures[at]), *figures[at + 1 : at + 3]) for at in range(0, len(figures), 3)]


def _series(moments: dict[str, list[Moments]], index: int, periods: Periods) -> Series:
    before, after, *history = (
        moments[cell][index] if cell in moments else _NONE for cell in (periods.before, periods.after, *periods.history)
    )
    return Series((before, after), history)
