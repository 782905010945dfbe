"""Queries a table for each metric in each period, overall and in each group."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tablelogic.claims.metric import Metric
from tablelogic.comparison.changes import MetricChange, Pair, PeriodMoments
from tablelogic.comparison.periods import Periods
from tablelogic.errors import warn
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.language.operators import Family, Relation
from tablelogic.search.aggregates import TableAggregates, settled
from tablelogic.search.conditions import Condition
from tablelogic.search.significance import Moments

_NONE = Moments(0, 0, 0)
_MAX_CELLS = 50_000
_UNEQUAL_GAPS = 0.15
_MORE_UNFINISHED = 0.05
_SAME_THINGS, _OTHER_THINGS = 0.75, 0.9  # distinct cells, as a share of all


class _Wanted(NamedTuple):
    metric: Metric
    meaning: Meaning | None
    sums: tuple[str, str, str]
    """The SQL for its `Moments`."""


def changes_in(aggregates: TableAggregates, periods: Periods) -> list[MetricChange]:
    """Return the change in each metric that these rows allow. The first is that of their number, always."""
    cells = list(dict.fromkeys([periods.before, periods.after, *periods.history]))
    tests = [aggregates.sql(Condition(periods.column, Relation.EQ, cell)) for cell in cells]
    when = f"CASE {' '.join(f'WHEN {test} THEN {index}' for index, test in enumerate(tests))} END"
    wanted = list(_metrics(aggregates, periods))

    def by_cell(by: Meaning | None) -> dict[str, list[PeriodMoments]]:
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
    is_sample = not keys or any(one.role is Role.IDENTIFIER or _seldom_recurs(aggregates, one) for one in keys)
    is_sample = is_sample or (aggregates.glossary.label is not None and not aggregates.is_panel)
    is_sample = is_sample and not any(map(_are_members, groups.values()))
    is_exact = any(_lists_the_same_things(aggregates, one) for one in keys if one.role is Role.IDENTIFIER)
    outcomes = filter(aggregates.unfinished_cells, categories if periods.dates else ())
    unsettled = {by.header for by in outcomes if _is_unsettled(aggregates, by, groups.get(by) or by_cell(by), periods)}
    changes = []
    for index, (metric, meaning, _) in enumerate(wanted):
        if meaning and meaning.header in unsettled:
            continue
        if meaning and not metric.divisor and not _is_as_complete(meaning, whole[index].pair, whole[0].pair, periods):
            continue
        own = {
            by: {cell: series[index] for cell, series in found.items()}
            for by, found in groups.items()
            if found and not (meaning and aggregates.are_related(by, meaning))
        }
        changes.append(MetricChange(metric, meaning, whole[index], own, is_sample, is_exact))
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


def _is_unsettled(
    aggregates: TableAggregates, outcome: Meaning, groups: dict[str, list[PeriodMoments]], periods: Periods
) -> bool:
    """Return whether far more of the later period's rows are still open, so that its outcomes are not known yet."""
    if not (cells := [cell for cell in aggregates.unfinished_cells(outcome) if cell in groups]):
        return False
    sizes = {cell: [side.filled for side in rows.pair] for cell, (rows, *_) in groups.items()}
    totals = [sum(side) or 1 for side in zip(*sizes.values(), strict=True)]
    before, after = (sum(sizes[cell][side] for cell in cells) / totals[side] for side in (0, 1))
    if is_unsettled := after - before > _MORE_UNFINISHED:
        still = f"{after:.0%} of rows from {periods.after} are still {' or '.join(map(repr, cells))}"
        warn(f"Column {outcome.header!r} is not compared, since {still}.")
    return is_unsettled


def _is_as_complete(meaning: Meaning, values: Pair, rows: Pair, periods: Periods) -> bool:
    before, after = (filled.filled / size.filled for filled, size in zip(values, rows, strict=True))
    if abs(after - before) > _UNEQUAL_GAPS:
        warn(
            f"Column {meaning.header!r} is not compared: {before:.0%} of its cells are filled in {periods.before}, "
            f"and {after:.0%} in {periods.after}."
        )
    return abs(after - before) <= _UNEQUAL_GAPS and bool(before and after)


def _are_members(groups: dict[str, list[PeriodMoments]]) -> bool:
    """Return whether each group has a single row on a side, and most of the smaller side's are on both."""
    sizes = [
        [side.filled for side in rows.pair] for rows, *_ in groups.values() if any(one.filled for one in rows.pair)
    ]
    fewest = min((sum(side) for side in zip(*sizes, strict=True)), default=0)
    return all(max(pair) == 1 for pair in sizes) and 2 * sizes.count([1, 1]) >= max(fewest, 3)


def _seldom_recurs(aggregates: TableAggregates, key: Meaning) -> bool:
    """Return whether a category has other members on each side, as the two halves of one list have."""
    stats = aggregates.table.column(key.header).stats
    return key.role is Role.CATEGORY and stats.distinct > _OTHER_THINGS * stats.filled


def _lists_the_same_things(aggregates: TableAggregates, identifier: Meaning) -> bool:
    """Return whether most identifiers stand on both sides, as in two exports of one register."""
    stats = aggregates.table.column(identifier.header).stats
    return not aggregates.time and stats.distinct < _SAME_THINGS * stats.filled


def _moments(sums: Sequence[float | None]) -> list[Moments]:
    figures = list(map(settled, sums))
    return [Moments(round(figures[at]), *figures[at + 1 : at + 3]) for at in range(0, len(figures), 3)]


def _series(moments: dict[str, list[Moments]], index: int, periods: Periods) -> PeriodMoments:
    before, after, *history = (
        moments[cell][index] if cell in moments else _NONE for cell in (periods.before, periods.after, *periods.history)
    )
    return PeriodMoments((before, after), history)
