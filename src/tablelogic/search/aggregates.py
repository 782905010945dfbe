"""The aggregate queries through which the search for findings sees a table's rows."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import timedelta
from decimal import Decimal
from functools import cache, cached_property
from itertools import combinations
from numbers import Number
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from tablelogic.engines.engine import Row, both, literal, rows_where
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.language.forms import Node, call
from tablelogic.language.operators import Family, Period, Relation
from tablelogic.search.column_selection import ColumnSelector
from tablelogic.search.conditions import SIGNS, Condition
from tablelogic.search.periods import shifted
from tablelogic.search.pooling import Pool
from tablelogic.search.significance import Moments, log_offset, outlier_test
from tablelogic.search.stating import time_text
from tablelogic.sql.connection import queries_of
from tablelogic.tables.columns import ColumnType
from tablelogic.tables.durations import unit_seconds
from tablelogic.tables.stats import FEW_VALUES, ColumnStats
from tablelogic.tables.time_values import Date, Grain
from tablelogic.tables.typed_table import without_padding

T = TypeVar("T")

_MAX_COMBINATIONS = 5_000
_CLIPPED = 0.05
_FULL = 0.8
_UNSETTLED = 0.15  # of a period, whose rows may still be running
_NOISE = 1e-11
_MAX_GROUPS = 50_000
_YEARLY = (None, Grain.YEAR, Grain.FISCAL_YEAR, Grain.SPLIT_YEAR)


class TestResult(NamedTuple):
    null: str
    """The null hypothesis. Tests of the same one are corrected for their number."""
    p_value: float


class RowSubset(NamedTuple):
    """Some of the rows, as a form and as SQL."""

    rows: Node
    where: str
    size: int


class MeasureSummary(NamedTuple):
    plain: Moments
    logs: Moments | None
    """The moments of log(`log_offset` + x), where no value is negative."""
    log_offset: float
    low: float
    median: float
    top: Sequence[float]
    """The three largest, from the largest."""

    @property
    def high(self) -> float:
        return self.top[0]

    @property
    def outlier_p_value(self) -> float:
        return outlier_test(self.high, self.plain, self.logs, self.log_offset)


class GroupSummary(NamedTuple):
    cell: str
    size: int
    plain: dict[Meaning, Moments]
    clipped: dict[Meaning, Moments]
    """With the most extreme values drawn in, so that tests bear long tails."""


class TableAggregates(ColumnSelector):
    """Summaries of one pool of rows. Queries run wherever the table is, with amounts as floats and flags as 0 or 1."""

    def __init__(self, evaluator: StrictEvaluator, pool: Pool, about: Collection[str] = ()) -> None:
        super().__init__(table := evaluator.table, pool, about)
        self.evaluator = evaluator
        self.tests_made: Counter[str] = Counter()
        ends = [end for span in self.period_spans() for end in span]
        self._amounts = list(dict.fromkeys([*self.measures, *self.flags, *ends]))
        used = (*self._amounts, *self.groupings, self.time, self.glossary.label)
        headers = [one.header for one in used if one] + [
            *self.key,
            *(condition.column for condition in pool.conditions),
        ]
        self._summaries: dict[str, dict[Meaning, MeasureSummary]] = {}
        self._groups: dict[tuple[str, str], list[GroupSummary]] = {}
        self._stats = cache(evaluator.stats)
        self._queries = queries_of(table, list(dict.fromkeys(headers)) or table.header[:1])
        self.size = len(evaluator.rows(pool.rows))
        self.whole = RowSubset(pool.rows, both(*map(self.sql, pool.conditions)), self.size)

    def ask(self, query: str) -> list[Row]:
        return self._queries.ask(query)

    def sql(self, condition: Condition) -> str:
        """Return the condition as SQL. A date with fewer parts than its column's stands for all of its period."""
        header, relation, cell = condition
        value = self.table.column(header).read(cell) if relation else None
        if relation is None:
            return f"{self._queries.value(header)} IS NOT NULL"
        if not isinstance(value, Date) or value.grain is self.table.column(header).grain:
            return self.compared(header, relation, value)
        start, end = (self.compared(header, Relation.GREATER_EQ, edge) for edge in (value, shifted(value, 1)))
        during = f"({start} AND NOT {end})"
        return {
            Relation.EQ: during,
            Relation.NOT_EQ: f"NOT {during}",
            Relation.LESS: f"NOT {start}",
            Relation.GREATER_EQ: start,
            Relation.LESS_EQ: f"NOT {end}",
            Relation.GREATER: end,
        }[relation]

    def compared(self, header: str, relation: Relation, value: Any) -> str:
        """Return SQL that compares a column with a value. A date stands for the moment at which it starts."""
        return f"{self._queries.value(header)} {SIGNS[relation]} {self._queries.literal(header, value)}"

    def has_cell(self, meaning: Meaning, cell: str) -> str:
        return self.sql(Condition(meaning.header, Relation.EQ, cell))

    def centred(self, amount: Meaning) -> str:
        """Return SQL for the amount less its median, whose sums of squares keep their precision."""
        return f"({self.amount(amount)} - {literal(float(self.summary(self.whole, amount).median))})"

    def close(self) -> None:
        self._queries.close()

    def column(self, meaning: Meaning) -> str:
        return self._queries.value(meaning.header)

    def amount(self, meaning: Meaning) -> str:
        if meaning.role is not Role.FLAG:
            return self._queries.amount(meaning.header)
        has_ticks = self.distinct(meaning) == 1  # an empty cell then means no
        is_no = "ELSE" if has_ticks else f"WHEN {self.column(meaning)} IS NOT NULL THEN"
        return f"CAST(CASE WHEN {self.has_cell(meaning, meaning.yes)} THEN 1 {is_no} 0 END AS DOUBLE)"

    def filled(self, amount: Meaning) -> str:
        """Return the SQL aggregate that counts its values."""
        is_full = self.summary(self.whole, amount).plain.filled == self.size
        return "COUNT(*)" if is_full else f"COUNT({self.amount(amount)})"

    def grouped(
        self, part: RowSubset, by: Meaning | None, within: str, aggregates: Sequence[str], most: int
    ) -> list[tuple[str, list[Row]]]:
        """Return each group's cell, and a row for each value of `within` there: the value, its size and the aggregates.

        The result is empty if it would have over `most` rows.
        """
        keys = [*([self.column(by)] if by else []), *filter(None, [within])]
        listed = [keys[0] if by else "NULL", within or "NULL", "COUNT(*)", *aggregates]
        rows = rows_where(part.where, *(f"{key} IS NOT NULL" for key in keys))
        places = {one: at for at, one in enumerate(dict.fromkeys(listed))}
        named = ", ".join(f"{one} AS found{at}" for one, at in places.items())
        as_listed = itemgetter(*(1 + places[one] for one in listed[1:]))
        groups = f"SELECT COUNT(*) OVER () AS number, {named} FROM {rows} GROUP BY {', '.join(keys)}"
        found: dict[Any, list[Row]] = {}
        for row in self._queries.ask(f"SELECT * FROM ({groups}) s WHERE number <= {most}"):
            found.setdefault(row[1], []).append(as_listed(row))
        return [(cell, sorted(rows, key=itemgetter(0))) for cell, rows in self._in_order(by, found)]

    def test(self, null: str, p_value: float) -> TestResult:
        """Record a test, since among many tests of one null some come out significant."""
        self.tests_made[null] += 1
        return TestResult(null, p_value)

    def can_group(self, part: RowSubset, by: Meaning, amount: Meaning) -> bool:
        return not self.are_related(by, amount) and by != self.label_in(part) and self.distinct(by) > 1

    def rows_for(self, measure: Meaning) -> RowSubset:
        """Return the rows in which to compare a measure. A panel's levels are compared as they last stood."""
        latest = self._latest
        if latest is None or measure.aggregate is Aggregate.SUM:
            return self.whole
        is_yearly = self.time is not None and self.table.column(self.time.header).grain in _YEARLY
        is_filled = self.summary(latest, measure).plain.filled >= _FULL * latest.size
        return latest if is_filled and (is_yearly or measure.aggregate is Aggregate.STOCK) else self.whole

    def is_settled(self, measure: Meaning, period: Any) -> bool:
        """Return False for a duration whose long cases from this period could not have ended when the data did.

        Those rows are then missing or empty, and the period's average would look short.
        """
        if not (ends := self.table.durations.get(measure.header)) or not isinstance(period, Date):
            return True
        stats = self._stats(self.whole.rows, measure.header)
        long = timedelta(seconds=_quantile(stats, 1 - _CLIPPED) * unit_seconds(measure.header) if stats.filled else 0)
        last = max(self.table.column(name).stats.greatest.start for name in ends)
        length = shifted(period, 1).start - period.start
        return last - period.start >= long + (1 - _UNSETTLED) * length

    def label_in(self, part: RowSubset) -> Meaning | None:
        """Return the column that names these rows."""
        if part == self.whole and (self.glossary.label or not self.pool.fixed):
            return self.glossary.label
        others = [one for one in map(self.glossary.__getitem__, self.key) if part == self.whole or one != self.time]
        return others[0] if len(others) == 1 and others[0].role is Role.CATEGORY else None

    def statistic(self, measure: Meaning, part: RowSubset) -> Family | None:
        """Return how the measure's cells in these rows may be combined, if they may."""
        if measure.header in self.pool.rates:
            return None
        if measure.aggregate is Aggregate.STOCK:
            return Family.AVG if self.is_panel and (part == self.whole or self.has_finer_times) else Family.SUM
        return {Aggregate.SUM: Family.SUM, Aggregate.MEAN: Family.AVG, Aggregate.NONE: None}[measure.aggregate]

    def summary(self, part: RowSubset, amount: Meaning) -> MeasureSummary:
        if part.where not in self._summaries:
            sums, offsets = [], [self._log_offset(one) for one in self._amounts]
            for one, offset in zip(self._amounts, offsets, strict=True):
                plain = self._moments(one, x := self.amount(one))
                logs = plain if one.role is Role.FLAG else self._moments(one, f"LN({literal(offset)} + ABS({x}))")
                sums += [*plain, *logs]
            found = self._aggregated(part, sums) if sums else []
            self._summaries[part.where] = {
                one: self._summary(part, one, _read(found, 6 * at), _read(found, 6 * at + 3), offsets[at])
                for at, one in enumerate(self._amounts)
            }
        return self._summaries[part.where][amount]

    def share_empty(self, part: RowSubset, meaning: Meaning) -> float:
        if meaning in self._amounts:
            return 1 - self.summary(part, meaning).plain.filled / part.size
        return 1 - sum(group.size for group in self.groups(part, meaning)) / part.size

    def groups(self, part: RowSubset, by: Meaning) -> list[GroupSummary]:
        return self._groups_by(part, by, "")

    @cached_property
    def months(self) -> tuple[Period, list[GroupSummary]] | None:
        """The groups for the months of the year, if the times run through it twice, and else for each month."""
        column = self.time and self.table.column(self.time.header)
        if not self.time or not column or column.grain not in (Grain.MONTH, Grain.DAY, Grain.MOMENT):
            return None
        time = self.column(self.time)
        month = f"CAST(DATE_TRUNC('MONTH', {time}) AS DATE)"
        (months,) = self._aggregated(self.whole, [f"COUNT(DISTINCT {month})"])
        if months >= 24:
            return Period.MONTH_OF_YEAR, self._groups_by(self.whole, None, f"EXTRACT(MONTH FROM {time})")
        return (Period.MONTH, self._groups_by(self.whole, None, month)) if months >= 12 else None

    def correlations(self) -> Iterator[tuple[Meaning, Meaning, int, float, float]]:
        """Yield each pair of unrelated amounts, the rows that have both, and Pearson's r, plain and clipped."""
        usable = [one for one in self.measures if one.aggregate is not Aggregate.NONE and not one.period]
        pairs = [pair for pair in combinations(usable, 2) if not self.are_related(*pair)]
        sums = [one for pair in pairs for side in (self.amount, self._clipped) for one in self._products(pair, side)]
        found = self._aggregated(self.whole, sums) if pairs else []
        for pair, at in zip(pairs, range(0, len(found), 12), strict=True):
            r, robust = _pearson(*found[at : at + 6]), _pearson(*found[at + 6 : at + 12])
            if r is not None and robust is not None:
                yield *pair, found[at], r, robust

    def pairs(self, first: Meaning, last: Meaning) -> list[tuple[str, float, float]]:
        """Return the name, and both amounts, of the rows that rose and fell the most from one column to the other."""
        if (label := self.glossary.label) is None:
            return []
        name, x, y = self.column(label), self.amount(first), self.amount(last)
        rows = rows_where(self.whole.where, f"{name} IS NOT NULL AND {y} <> {x}")
        queries = (
            f"SELECT {name}, {x}, {y} FROM {rows} ORDER BY {y} - {x} {way}, r LIMIT 1" for way in ("DESC", "ASC")
        )
        return [(self._cells(label, [key])[0], a, b) for query in queries for key, a, b in self._queries.ask(query)]

    def _log_offset(self, amount: Meaning) -> float:
        stats = self._stats(self.whole.rows, amount.header) if amount.role is Role.MEASURE else None
        typical = (_quantile(stats, 0.5) or float(stats.greatest) / 10) if stats and stats.filled else 0
        return log_offset(typical) if typical > 0 else 1.0

    def _cells(self, meaning: Meaning, keys: Sequence[Any]) -> list[str]:
        """Spell values that a query gave as a form has them."""
        column = self.table.column(meaning.header)
        if column.type is ColumnType.TEXT:
            return column.stats.spell(list(map(column.read, keys)))
        return [f"{without_padding(Decimal(str(key))):f}" if isinstance(key, Number) else str(key) for key in keys]

    def _aggregated(self, part: RowSubset, aggregates: Sequence[str]) -> list[Any]:
        distinct = list(dict.fromkeys(aggregates))
        (row,) = self._queries.ask(f"SELECT {', '.join(distinct)} FROM {rows_where(part.where)}")
        return list(map(dict(zip(distinct, row, strict=True)).__getitem__, aggregates))

    def _summary(
        self, part: RowSubset, amount: Meaning, plain: Moments, logs: Moments, offset: float
    ) -> MeasureSummary:
        if amount.role is Role.FLAG or not plain.filled:
            return MeasureSummary(plain, None, offset, 0, 0, [0])
        stats = self._stats(part.rows, amount.header)
        top = [float(stats.at(place)) for place in range(plain.filled)[:-4:-1]]
        low = float(stats.at(0))
        return MeasureSummary(plain, logs if low >= 0 else None, offset, low, _quantile(stats, 0.5), top)

    def _clipped(self, amount: Meaning) -> str:
        x = self.amount(amount)
        if amount.role is Role.FLAG or not (stats := self._stats(self.whole.rows, amount.header)).filled:
            return x
        low, high = (literal(_quantile(stats, share)) for share in (_CLIPPED, 1 - _CLIPPED))
        clipped = f"GREATEST(LEAST({x}, {high}), {low})"
        return clipped if stats.filled == self.size else f"({clipped} + 0 * {x})"  # an empty cell stays empty

    def _sums(self, amount: Meaning, side: Callable[[Meaning], str]) -> list[str]:
        return [self.filled(amount), *self._moments(amount, side(amount))[1:]]

    def _moments(self, amount: Meaning, x: str) -> list[str]:
        """Return the aggregates for the `Moments` of `x`, which has a value wherever the amount has."""
        squares = x if amount.role is Role.FLAG else f"({x}) * ({x})"
        return [f"COUNT({self.amount(amount)})", f"SUM({x})", f"SUM({squares})"]

    def _products(self, pair: Sequence[Meaning], side: Callable[[Meaning], str]) -> list[str]:
        """Return the sums that `_pearson` needs, about the medians. A full column's own sums serve all its pairs."""
        summaries = [self.summary(self.whole, one) for one in pair]
        a, b = (f"({side(one)} - {literal(float(found.median))})" for one, found in zip(pair, summaries, strict=True))
        x, y = (
            own if found.plain.filled == self.size else f"({own} + 0 * {other})"
            for own, other, found in ((a, b, summaries[1]), (b, a, summaries[0]))
        )
        return [f"COUNT({x})", f"SUM({x})", f"SUM({y})", f"SUM({x} * {x})", f"SUM({y} * {y})", f"SUM({a} * {b})"]

    @cached_property
    def _latest(self) -> RowSubset | None:
        if not self.time or not self.is_panel or self.is_series or self.has_finer_times:
            return None
        stats, column = self._stats(self.whole.rows, self.time.header), self.table.column(self.time.header)
        if not stats.filled or (size := stats.count(last := stats.greatest)) < max(2, _FULL * stats.commonest(1)[0][1]):
            return None
        rows = call("filter_eq", self.whole.rows, self.time.header, time_text(column, last))
        return RowSubset(rows, both(self.whole.where, self.compared(self.time.header, Relation.EQ, last)), size)

    def _groups_by(self, part: RowSubset, by: Meaning | None, period: str) -> list[GroupSummary]:
        if (key := (part.where, by.header if by else period)) not in self._groups:
            sums = [one for x in self._amounts for side in (self.amount, self._clipped) for one in self._sums(x, side)]
            places = {one: 6 * at for at, one in enumerate(self._amounts)}

            def summary(cell: str, size: int, *found: Any) -> GroupSummary:
                sides = ({name: _read(found, at + more) for name, at in places.items()} for more in (0, 3))
                return GroupSummary(cell, size, *sides)

            # The search asks for nearly every grouping of the whole.
            if by and part == self.whole and len(batch := self._batch_of(by)) > 1:
                for one, groups in zip(batch, self._grouped_by_each(batch, sums), strict=True):
                    self._groups[part.where, one.header] = [summary(cell, *row) for cell, row in groups]
            else:
                found = self.grouped(part, by, period, sums, _MAX_GROUPS)
                self._groups[key] = [summary(cell, *row[1:]) for cell, rows in found for row in rows]
        return self._groups[key]

    def _batch_of(self, by: Meaning) -> list[Meaning]:
        """Return the groupings that share a scan with this one, since together they still make few groups."""
        batches: list[list[Meaning]] = [[]]
        for one in sorted((one for one in self.groupings if self.distinct(one) <= FEW_VALUES), key=self.distinct):
            if math.prod(self.distinct(other) + 1 for other in (*batches[-1], one)) > _MAX_COMBINATIONS:
                batches.append([])
            batches[-1].append(one)
        return next((batch for batch in batches if by in batch), [])

    def _grouped_by_each(self, groupings: Sequence[Meaning], sums: Sequence[str]) -> Iterator[list[tuple[str, Row]]]:
        """Yield each grouping's groups: the cell, and a row with the size and the sums."""
        listed, keys = ["COUNT(*)", *sums], list(map(self.column, groupings))
        places = {one: at for at, one in enumerate(dict.fromkeys(listed))}
        named = [f"{one} AS found{at}" for one, at in places.items()]
        combined = f"SELECT {', '.join(named + keys)} FROM {rows_where(self.whole.where)} GROUP BY {', '.join(keys)}"
        added = [
            f"CAST(SUM(found{at}) AS {'BIGINT' if one.startswith('COUNT') else 'DOUBLE'})" for one, at in places.items()
        ]
        sets = ", ".join(f"({key})" for key in keys)
        rows = self.ask(f"SELECT {', '.join(added + keys)} FROM ({combined}) s GROUP BY GROUPING SETS ({sets})")
        as_listed = list(map(places.__getitem__, listed))
        for at, by in enumerate(groupings, start=len(places)):
            found = {row[at]: tuple(map(row.__getitem__, as_listed)) for row in rows if row[at] is not None}
            yield self._in_order(by, found)

    def _in_order(self, by: Meaning | None, found: Mapping[Any, T]) -> list[tuple[str, T]]:
        """Spell and sort the keys of groups. Python sorts them, since each engine has its own alphabet."""
        cells = dict(zip(found, self._cells(by, list(found)) if by else [""] * len(found), strict=True))
        in_order = sorted(found, key=lambda key: cells[key] if isinstance(key, str) else key)
        return [(cells[key], found[key]) for key in in_order]


def settled(total: float | None) -> float:
    """Round away the digits that depend on the order of adding, so that a tie is one in every engine."""
    return float(f"{total or 0:.12e}")


def _quantile(stats: ColumnStats, share: float) -> float:
    place, beyond = divmod(share * (stats.filled - 1), 1)
    low = float(stats.at(int(place)))
    return low + beyond * (float(stats.at(int(place) + 1)) - low) if beyond else low


def _pearson(count: int, *sums: float | None) -> float | None:
    x, y, xx, yy, xy = map(settled, sums)
    spreads = [count * squares - total * total for total, squares in ((x, xx), (y, yy))]
    if min(spreads[0] - _NOISE * count * xx, spreads[1] - _NOISE * count * yy) <= 0:
        return None
    return max(-1.0, min(1.0, (count * xy - x * y) / math.sqrt(spreads[0]) / math.sqrt(spreads[1])))


def _read(found: Sequence[Any], at: int) -> Moments:
    return Moments(found[at], settled(found[at + 1]), settled(found[at + 2]))
