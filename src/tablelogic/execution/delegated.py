"""Strict semantics for a table that an engine holds.

The engine filters, counts, adds and ranks. Groups come back, and all that is left is `StrictEvaluator`'s exact work.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache, cached_property
from typing import Any

from tablelogic.engines.body import EngineBody
from tablelogic.engines.columns import StoredValues, stored_values
from tablelogic.engines.engine import both, rows_where
from tablelogic.engines.source import Lazy, Source
from tablelogic.execution.arithmetic import MIN_CORRELATED_ROWS, MIN_TREND_ROWS, TREND_RHO, mean_of, median
from tablelogic.execution.derived import Groups, cut_to_period, statistic_column
from tablelogic.execution.evaluator import Rows
from tablelogic.execution.strict import StrictEvaluator, evenly_spaced
from tablelogic.execution.values import NUMBERS, Values, require_amounts, require_order, wanted_of
from tablelogic.language.forms import Node, grouping_of
from tablelogic.language.matching import name_key
from tablelogic.language.operators import Family, Relation
from tablelogic.table import Table
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.stats import ColumnStats
from tablelogic.tables.time_values import Date, Grain

EVIDENCE_ROWS = 100
"""Of each column that a form reads."""
_FEW_TIES = 10
_SIGNS = {
    Relation.EQ: "=",
    Relation.NOT_EQ: "<>",
    Relation.GREATER: ">",
    Relation.LESS: "<",
    Relation.GREATER_EQ: ">=",
    Relation.LESS_EQ: "<=",
}


def evaluator_for(table: Table) -> StrictEvaluator:
    return DelegatingEvaluator(table) if isinstance(table._body, EngineBody) else StrictEvaluator(table)


class Deferred(Sequence[Any]):
    """Items that are only counted, until one of them is needed."""

    def __init__(self, count: Callable[[], int], fetch: Callable[[], Sequence[Any]], first: Sequence[Any] = ()) -> None:
        self._count, self._fetch, self._first = count, fetch, first

    def __len__(self) -> int:
        return self._count()

    def __getitem__(self, index: Any) -> Any:
        is_known = isinstance(index, slice) and index == slice(index.stop) and 0 < (index.stop or 0) <= len(self._first)
        return (self._first if is_known else self._items)[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    @cached_property
    def _items(self) -> Sequence[Any]:
        return self._fetch()


class Selection(Deferred):
    """The rows that pass a condition."""

    def __init__(self, source: Source, where: str = "", order: str = "r") -> None:
        super().__init__(lambda: int(source.one("COUNT(*)", where=where)[0]), self._all)
        self.source, self.where, self._order = source, where, order

    def __getitem__(self, index: Any) -> Any:
        if not self.where:
            return range(len(self))[index]
        if isinstance(index, int):
            return self.first(1, range(len(self))[index])[0]
        return self.first(index.stop) if index == slice(index.stop) and index.stop else self._items[index]

    def narrowed(self, *conditions: str, order: str = "") -> "Selection":
        return Selection(self.source, both(self.where, *conditions), order or self._order)

    def first(self, number: int, skipped: int = 0) -> list[int]:
        query = f"SELECT r FROM {rows_where(self.where)} ORDER BY {self._order} LIMIT {number} OFFSET {skipped}"
        return [row for (row,) in self.source.ask(query)]

    def _all(self) -> list[int]:
        self.source.engine.require_few(len(self))
        return self.first(len(self))


class DelegatingEvaluator(StrictEvaluator):
    """The table's own rows are a `Selection`. Groups are numbered from 0, and have columns of their own."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        assert isinstance(table._body, EngineBody)
        self.source = table._body.source
        self._keys: dict[Node, Column] = {}

    def rows(self, node: Node) -> Rows:
        return self.evaluate(node) if node.args else Selection(self.source)

    def column(self, rows: Node, name: str) -> Column:
        node = rows
        while node.args and not (node.family is Family.PERIOD and name_key(name) == name_key(node.column)):
            if node.family is Family.GROUP and name_key(name) == name_key(node.by) and not grouping_of(node.rows):
                self._groups_of(node)
                return self._keys[node]
            if node.family is Family.GROUP and name_key(name) == name_key(node.column):
                break
            node = node.rows
        return super().column(node, name)

    def stats(self, rows: Node, name: str) -> ColumnStats:
        if not isinstance(found := self.rows(rows), Selection):
            return super().stats(rows, name)
        return stored_values(self.column(rows, name)).stats_where(found.where)

    def first_row(self, rows: Node, name: str, value: Any) -> int:
        if not isinstance(found := self.rows(rows), Selection):
            return super().first_row(rows, name, value)
        column = self.column(rows, name)
        return self.hop(found.narrowed(_test(column, "=", value)), column).rows[0]

    def fetched(self, rows: Rows) -> Rows:
        self.source.load(rows)
        return rows

    def leading(self, rows: Node, name: str, direction: int, number: int) -> Rows:
        if not isinstance(found := self.rows(rows), Selection):
            return super().leading(rows, name, direction, number)
        column = self.column(rows, name)
        return self.fetched(found.narrowed(_is_filled(column), order=_in_order(column, direction)).first(number))

    def spaced(self, rows: Node, number: int) -> Rows:
        if not isinstance(found := self.rows(rows), Selection):
            return super().spaced(rows, number)
        places = ", ".join(str(place + 1) for place in evenly_spaced(len(found), number))
        placed = f"SELECT r, ROW_NUMBER() OVER (ORDER BY r) AS place FROM {rows_where(found.where)}"
        picked = self.source.ask(f"SELECT r FROM ({placed}) s WHERE place IN ({places}) ORDER BY r")
        return self.fetched([row for (row,) in picked])

    def listed(self, node: Node) -> list[Sequence[str]]:
        if isinstance(rows := self.rows(node), Selection):
            self.fetched(rows)
        return super().listed(node)

    def sources(self, node: Node, rows: Rows, name: str) -> Iterator[tuple[Rows, str]]:
        if (grouping := grouping_of(node)) is None or grouping_of(grouping.rows):
            yield from super().sources(node, rows, name)
            return
        by, keys = self.column(grouping.rows, grouping.by), self.column(grouping, grouping.by).values
        test = _is_filled(by) if len(set(rows)) == len(keys) else _among(by, [keys[row] for row in rows])
        members = self._selection(grouping.rows).narrowed(test)
        yield members, grouping.by
        if "column" in grouping.fields and name_key(name) == name_key(grouping.column):
            yield members, name

    def shown(self, rows: Rows, among: set[int] | None) -> Rows:
        if not isinstance(rows, Selection):
            return list(rows[:EVIDENCE_ROWS]) if among is None else super().shown(rows, among)
        if among is None:
            return rows.first(EVIDENCE_ROWS)
        gap = next(row for row in range(len(among) + 1) if row not in among)
        later = "".join(f", {row}" for row in sorted(among) if row > gap)
        return rows.narrowed(f"(r < {gap} OR r IN (-1{later}))").first(len(among))

    def compute(self, node: Node) -> Any:
        if "rows" not in node.fields or grouping_of(node.rows):
            return super().compute(node)
        if "value" in node.fields:
            stored_values(self.column(node.rows, node.column)).hear(one.text for one in node.values if not one.args)
        match node.family:
            case Family.DISTINCT:
                return self.number(self.stats(node.rows, node.column).distinct)
            case Family.FILTER_EMPTY | Family.FILTER_FILLED:
                test = _is_filled(self.column(node.rows, node.column))
                return self._selection(node.rows).narrowed("NOT " * (node.family is Family.FILTER_EMPTY) + test)
            case Family.EXTREME:
                return self._extreme(node, self._selection(node.rows), self.column(node.rows, node.column))
            case Family.CORRELATION:
                return self._correlation(node)
            case Family.TREND:
                return self._has_trend(node)
            case _:
                return super().compute(node)

    def hop(self, rows: Rows, column: Column) -> Values:
        if not isinstance(rows, Selection):
            return super().hop(rows, column)
        stored = stored_values(column)
        stats = stored.stats_where(rows.where)

        def firsts(limit: int) -> list[int]:
            return self.source.firsts(stored.position, stored.sql, rows.where, limit + 1)

        @cache
        def fetched() -> Values:
            self.source.engine.require_few(stats.distinct, "values")
            return super(DelegatingEvaluator, self).hop(firsts(self.source.engine.most_rows), column)

        first = super().hop(firsts(_FEW_TIES), column)
        stored.seen.update(first.options)
        stored.hear(first.texts())
        if len(first.rows) <= _FEW_TIES:
            return first
        options = Deferred(lambda: stats.distinct, lambda: fetched().options, first.options)
        return Values(options, column, Deferred(lambda: len(fetched().rows), lambda: fetched().rows, first.rows))

    def aggregate(self, node: Node, rows: Rows, column: Column) -> Values:
        if not isinstance(rows, Selection):
            return super().aggregate(node, rows, column)
        require_amounts(node, column)
        stats = stored_values(column).stats_where(rows.where)
        if not (size := stats.filled):
            return Values([], column)
        if node.family is Family.MEDIAN:
            return Values([median([stats.at(place) for place in {(size - 1) // 2, size // 2}])], column)
        return Values([stats.total if node.family is Family.SUM else mean_of(stats.total, size)], column)

    def extreme_rows(self, node: Node, rows: Rows, column: Column) -> Rows:
        if not isinstance(rows, Selection):
            return super().extreme_rows(node, rows, column)
        target = self._ranked(node, rows, column, node.rank)
        return rows.narrowed("FALSE" if target is None else _test(column, "=", target))

    def matching(self, node: Node, relation: Relation, rows: Rows, column: Column) -> Rows:
        if not isinstance(rows, Selection):
            return super().matching(node, relation, rows, column)
        if relation.direction:
            require_order(node, column)
        options = wanted_of(node, column, self.evaluate(node.value), ordered=relation.direction != 0)
        if not options or (relation is Relation.EQ and len(set(options)) > 1):
            return rows.narrowed("FALSE")
        if relation is Relation.NOT_EQ:
            return rows.narrowed(_is_filled(column), f"NOT {_among(column, options)}")
        return rows.narrowed(_test(column, _SIGNS[relation], (max if relation.direction > 0 else min)(options)))

    def filled(self, rows: Rows, column: Column) -> int:
        if not isinstance(rows, Selection):
            return super().filled(rows, column)
        return stored_values(column).stats_where(rows.where).filled

    def among(self, rows: Rows, column: Column, members: Sequence[Any]) -> Rows:
        if not isinstance(rows, Selection):
            return super().among(rows, column, members)
        return rows.narrowed(_among(column, members))

    def _top(self, node: Node, rows: Rows, column: Column) -> Rows:
        if not isinstance(rows, Selection):
            return super()._top(node, rows, column)
        last, following = (self._ranked(node, rows, column, rank) for rank in (node.rank, node.rank + 1))
        if last is None or last == following:
            return rows.narrowed("FALSE")
        is_among = _test(column, ">=" if node.direction > 0 else "<=", last)
        return rows.narrowed(is_among, order=_in_order(column, node.direction))

    def _selection(self, rows: Node) -> Selection:
        found = self.rows(rows)
        assert isinstance(found, Selection)
        return found

    def _ranked(self, node: Node, rows: Selection, column: Column, rank: int) -> Any:
        require_order(node, column)
        stats = stored_values(column).stats_where(rows.where)
        if rank > stats.filled:
            return None
        if rank == 1:
            return stats.greatest if node.direction > 0 else stats.least
        return stats.at(stats.filled - rank if node.direction > 0 else rank - 1)

    def _extreme(self, node: Node, rows: Selection, column: Column) -> Values:
        if (target := self._ranked(node, rows, column, node.rank)) is None:
            return Values([], column)
        first = Deferred(lambda: 1, lambda: self.hop(rows.narrowed(_test(column, "=", target)), column).rows[:1])
        return Values([target], column, first)

    def _pairs(self, node: Node, *names: str) -> tuple[str, list[StoredValues]]:
        """The condition for the rows that have both columns' values."""
        columns = [self.column(node.rows, name) for name in names]
        for column in columns:
            (require_order if node.family is Family.TREND else require_amounts)(node, column)
        where = self._selection(node.rows).narrowed(*map(_is_filled, columns)).where
        return where, list(map(stored_values, columns))

    def _pearson(self, x: str, y: str, rows: str) -> Decimal:
        """To the digits that floating point leaves sure."""
        ((r,),) = self.source.ask(f"SELECT CORR({x}, {y}) FROM {rows}")
        return round(Decimal(r), 11)

    def _correlation(self, node: Node) -> Values:
        where, sides = self._pairs(node, node.column, node.field("other").text)
        all_stats = [side.stats_where(where) for side in sides]
        if all_stats[0].filled < MIN_CORRELATED_ROWS or any(one.least == one.greatest for one in all_stats):
            return Values([], NUMBERS)
        return Values([self._pearson(sides[0].amount, sides[1].amount, rows_where(where))], NUMBERS)

    def _has_trend(self, node: Node) -> bool:
        where, sides = self._pairs(node, node.by, node.column)
        times, values = (side.stats_where(where) for side in sides)
        if not MIN_TREND_ROWS <= times.filled == times.distinct or values.least == values.greatest:
            return False
        x, y = (f"2 * RANK() OVER (ORDER BY {one.sql}) + COUNT(*) OVER (PARTITION BY {one.sql})" for one in sides)
        ranks = f"(SELECT {x} AS x, {y} AS y FROM {rows_where(where)}) s"
        return node.direction * self._pearson("x", "y", ranks) >= TREND_RHO

    def _groups_of(self, node: Node) -> Groups:
        if node in self._groups or grouping_of(node.rows):
            return super()._groups_of(node)
        by = self.column(node.rows, node.by)
        column = self.column(node.rows, node.column) if "column" in node.fields else None
        keys, cells, statistics = self._grouped(node, by, column)
        self._keys[node] = replace(by, cells=cells, values=keys)
        self._groups[node] = Groups({at: [] for at in range(len(keys))}, statistic_column(column, statistics))
        return self._groups[node]

    def _grouped(
        self, node: Node, by: Column, column: Column | None
    ) -> tuple[list[Any], list[str], list[Decimal | None]]:
        """Each group's key, cell and statistic, in the order of their first rows."""
        key, statistic = stored_values(by), node.operator.variant
        rows = rows_where(self._selection(node.rows).where, _is_filled(by))
        # The spelling of one of a few values is known, and that of a number or a date follows from its column's.
        cell = f"c{key.position}" if by.type is ColumnType.TEXT and key.counts is None else "CAST(NULL AS TEXT)"
        parts = f"COUNT(*), COUNT(*), MIN({cell})"
        if column is not None:
            require_amounts(node, column)
            x = "0" if column.first is None else stored_values(column).sql
            parts = f"SUM({x}), COUNT({stored_values(column).sql}), MIN({cell})"
            if statistic is Family.MEDIAN and column.first is not None:
                place = f"ROW_NUMBER() OVER (PARTITION BY {key.sql} ORDER BY {x} NULLS LAST)"
                gap = f"2 * {place} - COUNT({x}) OVER (PARTITION BY {key.sql}) - 1"
                rows = (
                    f"(SELECT r, {key.sql}, {cell} AS cell, CASE WHEN ABS({gap}) <= 1 THEN {x} END AS x FROM {rows}) s"
                )
                parts = "SUM(x), COUNT(x), MIN(cell)"
        limit = self.source.engine.most_rows + 1
        found = self.source.ask(f"SELECT {key.sql}, {parts} FROM {rows} GROUP BY 1 ORDER BY MIN(r) LIMIT {limit}")
        self.source.engine.require_few(len(found), "groups")
        totals = [(Decimal(str(total)), count) if count else None for _, total, count, _ in found]
        is_divided = statistic in (Family.AVG, Family.MEDIAN)
        statistics = [one and (mean_of(*one) if is_divided else one[0]) for one in totals]
        keys = [key.decode(row[0]) for row in found]
        if key.counts is not None:
            return keys, by.stats.spell(keys), statistics
        return keys, [str(row[3] or by.write(one)).strip() for one, row in zip(keys, found, strict=True)], statistics

    def _cut_to_period(self, node: Node, column: Column) -> Column:
        if not isinstance(whole := column.values, StoredValues):
            return super()._cut_to_period(node, column)
        examples = cut_to_period(node, column.examples)

        def read(cell: str) -> Date | None:
            return (date := whole.read(cell)) and date.within(examples.first)

        periods = StoredValues(self.source, whole.position, examples, _as_fine_as(column, examples.first), read, False)
        periods.cells = Lazy(self.source, lambda row: column.write(date) if (date := periods[row]) else "")
        return periods.column


def _is_filled(column: Column) -> str:
    return f"{stored_values(column).sql} IS NOT NULL"


def _in_order(column: Column, direction: int) -> str:
    return f"{stored_values(column).sql} {'DESC' if direction > 0 else 'ASC'}, r"


def _as_fine_as(column: Column, wanted: Any) -> str:
    """The column's values; its dates with only the parts that the wanted one has."""
    sql = stored_values(column).sql
    if not isinstance(wanted, Date) or wanted[1:] == column.first[1:]:
        return sql
    if wanted.grain is Grain.TIME_OF_DAY:  # which not every engine has a type for
        midnight = f"CAST(CAST({sql} AS DATE) AS TIMESTAMP)"
        return f"(CAST('{wanted.start.date()}' AS TIMESTAMP) + ({sql} - {midnight}))"
    from sqlglot import parse_one

    from tablelogic.engines.periods import within

    return f"({within(parse_one(sql, dialect='duckdb'), column.first, wanted).sql('duckdb')})"


def _can_equal(column: Column, value: Any) -> bool:
    """What a column cannot read stays text, and equals none of its cells."""
    return isinstance(value, str) == (column.type is ColumnType.TEXT) and column.first is not None


def _test(column: Column, sign: str, value: Any) -> str:
    if not _can_equal(column, value):
        return "FALSE"
    stored = stored_values(column)
    test = f"{_as_fine_as(column, value)} {sign} {stored.literal(value)}"
    return both(stored.near(value), test) if sign == "=" else test


def _among(column: Column, values: Sequence[Any]) -> str:
    lists: dict[str, list[str]] = {}
    shapes: dict[Any, str] = {}
    for value in (one for one in values if _can_equal(column, one)):
        shape = value[1:] if isinstance(value, Date) else None
        side = shapes.get(shape) or shapes.setdefault(shape, _as_fine_as(column, value))
        lists.setdefault(side, []).append(stored_values(column).literal(value))
    return "(" + (" OR ".join(f"{side} IN ({', '.join(members)})" for side, members in lists.items()) or "FALSE") + ")"
