"""The strict evaluator's back end for a large file or a database.

The engine filters, counts, adds and ranks. Python divides, so that results stay exact, and holds the groups.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache, cached_property
from typing import Any, assert_never

from sqlglot import exp

from tablelogic.engines import periods, syntax
from tablelogic.engines.columns import StoredValues, stored_values
from tablelogic.engines.engine import Row
from tablelogic.engines.source import ROWS_CHANGED, Lazy, Source
from tablelogic.engines.syntax import both, constant, is_filled, named, ordered
from tablelogic.errors import InputError
from tablelogic.execution.arithmetic import MIN_CORRELATED_ROWS, MIN_TREND_ROWS, TREND_RHO, mean_of, median
from tablelogic.execution.memory_rows import MemoryRows
from tablelogic.execution.row_sets import EVIDENCE_ROWS, Groups, Measure, RowSet, evenly_spaced, statistic_column
from tablelogic.execution.values import Values, by_shape, shape_of
from tablelogic.language.operators import Family, Relation, Statistic
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.stats import ColumnStats
from tablelogic.tables.time_values import Date, Grain

_FEW_TIES = 10
_SURE_DECIMALS = 11  # of a correlation that was computed in floating point


class SqlRows(RowSet):
    """The rows of a source that meet some conditions. Nothing is queried until they are counted or read."""

    def __init__(self, source: Source, conditions: Sequence[exp.Expr] = (), order: Sequence[exp.Expr] = ()) -> None:
        self._source, self._conditions, self._order = source, conditions, order

    def __len__(self) -> int:
        return self._source.count(self._where)

    def __getitem__(self, index: Any) -> Any:
        if not self._conditions:
            return range(len(self))[index]
        if isinstance(index, int):
            return _required(self._first(1, offset=range(len(self))[index]))[0]
        return self._first(index.stop) if _is_prefix(index) else self._all[index]

    def __iter__(self) -> Iterator[int]:
        return iter(self._all)

    def none(self) -> SqlRows:
        return self._narrowed(exp.false())

    def filled(self, column: Column) -> SqlRows:
        return self._narrowed(is_filled(_value(column)))

    def empty(self, column: Column) -> SqlRows:
        return self._narrowed(syntax.is_empty(_value(column)))

    def compared(self, column: Column, relation: Relation, value: Any) -> SqlRows:
        if not _can_hold(column, value):
            return self.none()
        test = syntax.comparison(_truncated(column, value), relation, _literal(column, value))
        if relation is Relation.EQ and (near := stored_values(column).near(value)):
            return self._narrowed(_verbatim(near), test)
        return self._narrowed(test)

    def among(self, column: Column, values: Sequence[Any]) -> SqlRows:
        return self._narrowed(_is_among(column, values))

    def excluding(self, column: Column, values: Sequence[Any]) -> SqlRows:
        return self.filled(column)._narrowed(exp.not_(_is_among(column, values)))

    def sorted_by(self, column: Column, direction: int) -> SqlRows:
        order = [ordered(_value(column), direction), *self._order]
        return SqlRows(self._source, self.filled(column)._conditions, order)

    def stats(self, column: Column) -> ColumnStats:
        return stored_values(column).stats_where(self._where)

    def count_filled(self, column: Column) -> int:
        return self.stats(column).filled

    def cells(self, column: Column) -> Values:
        stored, stats, engine = stored_values(column), self.stats(column), self._source.engine

        def fetch(limit: int) -> Values:
            return MemoryRows(self._source.firsts(stored.position, stored.sql, self._where, limit)).cells(column)

        @cache
        def fetch_all() -> Values:
            engine.require_few(stats.distinct, "values")
            return fetch(engine.most_rows)

        first = fetch(_FEW_TIES + 1)
        stored.seen.update(first.options)
        stored.note_spellings(first.texts())
        if len(first.rows) <= _FEW_TIES:
            return first
        options = _Deferred(lambda: stats.distinct, lambda: fetch_all().options, first.options)
        return Values(options, column, _Deferred(lambda: stats.distinct, lambda: fetch_all().rows, first.rows))

    def cells_equal_to(self, column: Column, value: Any) -> Values:
        rows = self.compared(column, Relation.EQ, value)
        return Values([value], column, _Deferred(lambda: 1, lambda: _required(rows.cells(column).rows[:1])))

    def value_at_rank(self, column: Column, direction: int, rank: int) -> Any:
        stats = self.stats(column)
        return None if rank > stats.filled else stats.at(stats.filled - rank if direction > 0 else rank - 1)

    def statistic(self, family: Statistic, column: Column) -> Decimal | None:
        stats = self.stats(column)
        if not (size := stats.filled):
            return None
        match family:
            case Family.SUM:
                return stats.total
            case Family.AVG:
                return mean_of(stats.total, size)
            case Family.MEDIAN:
                return median([stats.at(index) for index in {(size - 1) // 2, size // 2}])
            case _:
                assert_never(family)

    def correlation(self, first: Column, second: Column) -> Decimal | None:
        sides = self.stats(first), self.stats(second)
        if sides[0].filled < MIN_CORRELATED_ROWS or any(side.least == side.greatest for side in sides):
            return None
        x, y = (_verbatim(stored_values(column).amount) for column in (first, second))
        return self._pearson(self._select(), x, y)

    def has_trend(self, times: Column, column: Column, direction: int) -> bool:
        xs, ys = self.stats(times), self.stats(column)
        if not MIN_TREND_ROWS <= xs.filled == xs.distinct or ys.least == ys.greatest:
            return False
        ranks = self._select(named(syntax.rank(_value(times)), "x"), named(syntax.rank(_value(column)), "y"))
        return direction * self._pearson(_from(ranks), exp.column("x"), exp.column("y")) >= TREND_RHO

    def grouped(self, by: Column, measure: Measure | None) -> Groups:
        """Fetch the groups, and number them from 0."""
        stored, filled = stored_values(by), self.filled(by)
        found = self._ask(filled._group_query(by, measure).limit(self._source.engine.most_rows + 1))
        self._source.engine.require_few(len(found), "groups")
        keys = [stored.decode(key) for key, *_ in found]
        if stored.counts is None:
            cells = [str(row[1] or by.write(key)).strip() for key, row in zip(keys, found, strict=True)]
        else:
            cells = by.stats.spell(keys)
        statistics = statistic_column(measure, [_group_statistic(measure, *row[2:]) for row in found])

        def members(chosen: Sequence[int]) -> RowSet:
            return filled if len(set(chosen)) == len(keys) else self.among(by, [keys[index] for index in chosen])

        return Groups(MemoryRows(range(len(keys))), replace(by, cells=cells, values=keys), statistics, members)

    def periods(self, column: Column, shape: Date) -> Column:
        dates = stored_values(column)

        def read(cell: str) -> Date | None:
            return (date := dates.read(cell)) and date.within(shape)

        examples, sql = MemoryRows().periods(column.examples, shape), _sql(exp.paren(_truncated(column, shape)))
        values = StoredValues(self._source, dates.position, examples, sql, read, False)
        values.cells = Lazy(self._source, lambda row: column.write(date) if (date := values[row]) else "")
        return values.column

    def spaced(self, number: int) -> Sequence[int]:
        columns = list(map(exp.column, self._source.row_columns))
        numbered = self._select(*columns, named(syntax.window(exp.RowNumber(), order=exp.column("r")), "place"))
        is_chosen = exp.column("place").isin(*(index + 1 for index in evenly_spaced(len(self), number)))
        return self._source.row_numbers(_sql(_from(numbered).select(*columns).where(is_chosen).order_by("r")))

    def evidence(self, among: set[int] | None) -> Sequence[int]:
        if among is None:
            return self._first(EVIDENCE_ROWS)
        # `among` is usually the first rows and a few later ones. `gap` keeps the IN list from being empty.
        gap = next(row for row in range(len(among) + 1) if row not in among)
        later = sorted(row for row in among if row > gap)
        is_wanted = exp.or_(exp.column("r") < gap, exp.column("r").isin(gap, *later))
        return [row for row in self._narrowed(is_wanted)._first(len(among) + 1) if row in among]

    def prefetch(self, rows: Sequence[int]) -> None:
        self._source.load(rows)

    def note_spellings(self, column: Column, texts: Iterable[str]) -> None:
        stored_values(column).note_spellings(texts)

    @cached_property
    def _where(self) -> str:
        return _sql(both(*self._conditions)) if self._conditions else ""

    @cached_property
    def _all(self) -> Sequence[int]:
        self._source.engine.require_few(size := len(self))
        if len(rows := self._first(size + 1)) != size:
            raise InputError(ROWS_CHANGED)
        return rows

    def _narrowed(self, *conditions: exp.Expr) -> SqlRows:
        return SqlRows(self._source, [*self._conditions, *conditions], self._order)

    def _select(self, *expressions: exp.Expr) -> exp.Select:
        query = exp.select(*expressions).from_(exp.table_("t"))
        return syntax.where(query, *self._conditions) if self._conditions else query

    def _ask(self, query: exp.Select) -> list[Row]:
        return self._source.ask(_sql(query))

    def _first(self, number: int, offset: int = 0) -> list[int]:
        query = self._select(*map(exp.column, self._source.row_columns)).order_by(*self._order, "r")
        return self._source.row_numbers(_sql(query.limit(number).offset(offset)))

    def _pearson(self, rows: exp.Select, x: exp.Expr, y: exp.Expr) -> Decimal:
        ((r,),) = self._ask(rows.select(exp.Corr(this=x, expression=y)))
        return round(Decimal(r), _SURE_DECIMALS)

    def _group_query(self, by: Column, measure: Measure | None) -> exp.Select:
        """Return a query for each group's key, its spelling, and the sum and count that its statistic follows from."""
        stored = stored_values(by)
        # Few values' spellings are known already, and a number or a date is written in its column's style.
        needs_spelling = by.type is ColumnType.TEXT and stored.counts is None
        spelling = exp.column(f"c{stored.position}") if needs_spelling else syntax.cast(exp.null(), "TEXT")
        if measure is None:
            amount = constant(1)
        elif measure.column.first is None:  # an empty column is text, which cannot be added up
            amount = syntax.cast(exp.null(), "INT")
        else:
            amount = _amounts_used(measure, _value(by))
        rows = self._select(exp.column("r"), named(_value(by), "k"), named(spelling, "spelling"), named(amount, "x"))
        key, x = exp.column("k"), exp.column("x")
        query = _from(rows).select(key, exp.Min(this=exp.column("spelling")), exp.Sum(this=x), exp.Count(this=x))
        return query.group_by(key).order_by(exp.Min(this=exp.column("r")))


class _Deferred(Sequence[Any]):
    """A sequence that is fetched only once something other than its length or its `first` items is needed."""

    def __init__(self, count: Callable[[], int], fetch: Callable[[], Sequence[Any]], first: Sequence[Any] = ()) -> None:
        self._count, self._fetch, self._first = count, cache(fetch), first

    def __len__(self) -> int:
        return self._count()

    def __getitem__(self, index: Any) -> Any:
        is_known = isinstance(index, slice) and _is_prefix(index) and index.stop <= len(self._first)
        return (self._first if is_known else self._fetch())[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._fetch())


def _amounts_used(measure: Measure, key: exp.Expr) -> exp.Expr:
    """Return the measure's values, with NULL for those that do not enter their group's statistic."""
    amount = _value(measure.column)
    match family := measure.family:
        case Family.SUM | Family.AVG:
            return amount
        case Family.MEDIAN:  # the mean of the one or two in the middle
            place = syntax.window(exp.RowNumber(), partition=key, order=amount)
            size = syntax.window(exp.Count(this=amount.copy()), partition=key)
            return exp.case().when(exp.Abs(this=constant(2) * place - size - 1) <= 1, amount)
        case _:
            assert_never(family)


def _group_statistic(measure: Measure | None, total: Any, count: int) -> Decimal | None:
    if not count:
        return None
    match family := Family.SUM if measure is None else measure.family:
        case Family.SUM:
            return Decimal(str(total))
        case Family.AVG | Family.MEDIAN:
            return mean_of(Decimal(str(total)), count)
        case _:
            assert_never(family)


def _is_among(column: Column, values: Sequence[Any]) -> exp.Expr:
    tests = [
        exp.In(this=_truncated(column, alike[0]), expressions=[_literal(column, value) for value in alike])
        for alike in by_shape(value for value in values if _can_hold(column, value))
    ]
    return exp.or_(*tests, copy=False) if tests else exp.false()


def _can_hold(column: Column, value: Any) -> bool:
    """Return whether the value has the column's type. A literal that did not parse is still text."""
    return isinstance(value, str) == (column.type is ColumnType.TEXT) and column.first is not None


def _truncated(column: Column, wanted: Any) -> exp.Expr:
    """Return the column's values, with dates truncated to the parts that the wanted one has."""
    value = _value(column)
    if not isinstance(wanted, Date) or shape_of(wanted) == shape_of(column.first):
        return value
    if wanted.grain is Grain.TIME_OF_DAY:
        return periods.time_as_timestamp(value)
    return exp.paren(periods.within(value, column.first, wanted))


def _value(column: Column) -> exp.Expr:
    return _verbatim(stored_values(column).sql)


def _literal(column: Column, value: Any) -> exp.Expr:
    return _verbatim(stored_values(column).literal(value))


def _verbatim(sql: str) -> exp.Expr:
    """Wrap SQL that a column's reader has already written and quoted."""
    return exp.Var(this=sql)


def _from(rows: exp.Select) -> exp.Select:
    return exp.Select().from_(rows.subquery("s"))


def _sql(expression: exp.Expr) -> str:
    return expression.sql("duckdb")


def _is_prefix(index: slice) -> bool:
    return index == slice(index.stop) and (index.stop or 0) > 0


def _required(rows: Sequence[int]) -> Sequence[int]:
    """Return rows that an earlier query has shown to exist."""
    if not rows:
        raise InputError(ROWS_CHANGED)
    return rows
