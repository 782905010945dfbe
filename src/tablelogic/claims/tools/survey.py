"""A table seen through aggregate queries: all that the search for findings needs to know of its rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

from tablelogic.claims.tools.outline import Outline
from tablelogic.claims.tools.stating import time_text, without_totals
from tablelogic.claims.tools.surprise import Moments
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.language.forms import Node, call
from tablelogic.language.operators import Family, Period
from tablelogic.sql.connection import connect
from tablelogic.tables.table import Table
from tablelogic.tables.time_values import Grain

_CLIPPED = 0.05
_FULL = 0.8
_YEARLY = (None, Grain.YEAR, Grain.FISCAL_YEAR, Grain.SPLIT_YEAR)


class Chance(NamedTuple):
    null: str
    """What chance alone would give."""
    probability: float
    """Of so large a departure from that."""


class Slice(NamedTuple):
    """Some of the rows, as a form and as SQL."""

    rows: Node
    source: str
    size: int


class Summary(NamedTuple):
    plain: Moments
    logs: Moments | None
    """Of log(1 + x), where no value is negative."""
    low: float
    median: float
    top: Sequence[float]
    """The three largest, from the largest."""

    @property
    def high(self) -> float:
        return self.top[0]


class Group(NamedTuple):
    cell: str
    size: int
    plain: dict[str, Moments]
    clipped: dict[str, Moments]
    """With the most extreme values drawn in, so that tests bear long tails."""


class Survey(Outline):
    """In its queries, `x3` is the third amount as a float (a flag is 0 or 1), and `c3` the third column as it is."""

    def __init__(self, table: Table, about: Meaning | None = None) -> None:
        super().__init__(table, about)
        self.tried: Counter[str] = Counter()
        ends = [end for span in self.period_spans() for end in span]
        self._amounts = list(dict.fromkeys([*self.measures, *self.flags, *ends]))
        with_totals = [one for one in self.glossary.columns if one.totals]
        others = [*self.categories, *with_totals, self.time, self.glossary.label]
        self._headers = list(dict.fromkeys(one.header for one in (*self._amounts, *others) if one))
        self._summaries: dict[str, dict[str, Summary]] = {}
        self._groups: dict[tuple[str, str], list[Group]] = {}
        self._connection = connect(table, self._headers or table.header[:1])
        self.whole = self._prepared()
        self.size = self.whole.size

    def close(self) -> None:
        self._connection.close()

    def ask(self, query: str) -> list[Any]:
        return self._connection.execute(query).fetchall()

    def column(self, meaning: Meaning) -> str:
        return f"c{self._headers.index(meaning.header)}"

    def amount(self, meaning: Meaning) -> str:
        return f"x{self._amounts.index(meaning)}"

    def chance(self, null: str, probability: float) -> Chance:
        """Counts a test, since among many tests of one null some come out surprising."""
        self.tried[null] += 1
        return Chance(null, probability)

    def can_group(self, part: Slice, by: Meaning, amount: Meaning) -> bool:
        return not self.are_related(by, amount) and by != self.label_in(part) and self.distinct(by) > 1

    def slice_for(self, measure: Meaning) -> Slice:
        """A panel's levels are compared as they last stood."""
        latest = self._latest
        if latest is None or measure.aggregate is Aggregate.SUM:
            return self.whole
        is_yearly = self.time is not None and self.table.column(self.time.header).grain in _YEARLY
        is_filled = self.summary(latest, measure).plain.filled >= _FULL * latest.size
        return latest if is_filled and (is_yearly or measure.aggregate is Aggregate.STOCK) else self.whole

    def label_in(self, part: Slice) -> Meaning | None:
        """The column that names these rows."""
        if part == self.whole:
            return self.glossary.label
        others = [self.glossary[name] for name in self.glossary.key if self.glossary[name] != self.time]
        return others[0] if len(others) == 1 and others[0].role is Role.CATEGORY else None

    def statistic(self, measure: Meaning, part: Slice) -> Family | None:
        """How the measure's cells in these rows may be combined."""
        if measure.aggregate is Aggregate.STOCK:
            return Family.AVG if self.is_panel and (part == self.whole or self.has_finer_times) else Family.SUM
        return {Aggregate.SUM: Family.SUM, Aggregate.MEAN: Family.AVG, Aggregate.NONE: None}[measure.aggregate]

    def summary(self, part: Slice, amount: Meaning) -> Summary:
        if part.source not in self._summaries:
            lists = []
            for x in map(self.amount, self._amounts):
                logs = _moments(f"CASE WHEN {x} >= 0 THEN ln(1 + abs({x})) END")
                lists.append(f"[{_moments(x)}, {logs}, min({x}), median({x})], max({x}, 3)")
            (row,) = self.ask(f"SELECT {', '.join(lists)} FROM {part.source}")
            summaries = map(_summary, row[::2], row[1::2])
            self._summaries[part.source] = dict(zip((one.header for one in self._amounts), summaries, strict=True))
        return self._summaries[part.source][amount.header]

    def share_empty(self, part: Slice, meaning: Meaning) -> float:
        if meaning in self._amounts:
            return 1 - self.summary(part, meaning).plain.filled / part.size
        return 1 - sum(group.size for group in self.groups(part, meaning)) / part.size

    def groups(self, part: Slice, by: Meaning) -> list[Group]:
        return self._grouped(part, self.column(by))

    @cached_property
    def months(self) -> tuple[Period, list[Group]] | None:
        """The months of the year, if the times run through it twice. In a single year, a season may be a trend."""
        column = self.time and self.table.column(self.time.header)
        if not self.time or not column or column.grain not in (Grain.MONTH, Grain.DAY, Grain.MOMENT):
            return None
        time = self.column(self.time)
        months = self._grouped(self.whole, f"date_trunc('month', {time})")
        if len(months) >= 24:
            return Period.MONTH_OF_YEAR, self._grouped(self.whole, f"month({time})")
        return (Period.MONTH, months) if len(months) >= 12 else None

    def correlations(self) -> Iterator[tuple[Meaning, Meaning, int, float, float]]:
        """Each pair of measures, the rows that have both, and Pearson's r: plain, and with the ends clipped."""
        usable = [one for one in self.measures if one.aggregate is not Aggregate.NONE and not one.period]
        pairs = [pair for pair in combinations(usable, 2) if not self.are_related(*pair)]
        names = [(self.amount(first), self.amount(second)) for first, second in pairs]
        lists = [f"[count({x} + {y}), corr({x}, {y}), corr(clipped_{x}, clipped_{y})]" for x, y in names]
        found = self.ask(f"SELECT {', '.join(lists)} FROM {self.whole.source}")[0] if pairs else []
        for pair, (count, r, robust) in zip(pairs, found, strict=True):
            if r is not None and r == r and robust is not None and robust == robust:
                yield *pair, int(count), r, robust

    def pairs(self, first: Meaning, last: Meaning) -> list[tuple[str, float, float]]:
        """The name, and both amounts, of the rows that rose and fell the most from one column to the other."""
        if (label := self.glossary.label) is None:
            return []
        name, x, y = self.column(label), self.amount(first), self.amount(last)
        rows = f"SELECT {name}::VARCHAR, {x}, {y} FROM {self.whole.source} WHERE {name} IS NOT NULL AND {y} <> {x}"
        return [row for way in ("DESC", "ASC") for row in self.ask(f"{rows} ORDER BY {y} - {x} {way}, 1 LIMIT 1")]

    def _prepared(self) -> Slice:
        """The rows that are not totals of other rows, with their amounts as floats."""
        tests, amounts, cells = ["true"], [], []
        for one in self._amounts:
            column = self.column(one)
            if one.role is Role.FLAG:
                cells.append(self._spelt(one, one.yes))
                is_yes = (
                    f"{column}::VARCHAR = ${len(cells)}" if isinstance(cells[-1], str) else f"{column} = ${len(cells)}"
                )
                column = is_yes if self.distinct(one) > 1 else f"coalesce({is_yes}, false)"  # a column of ticks
            amounts.append(f", ({column})::DOUBLE AS {self.amount(one)}")
        for one in self.glossary.columns:
            for total in one.totals:
                cells.append(self._spelt(one, total))
                tests.append(f"{self.column(one)} <> ${len(cells)}")
        names = ", ".join(f"c{index}" for index in range(len(self._headers) or 1))
        plain = f"SELECT *{''.join(amounts)} FROM t AS given({names}) WHERE {' AND '.join(tests)}"
        self._connection.execute(f"CREATE TEMP TABLE plain AS {plain}", cells)
        xs = [self.amount(one) for one in self._amounts]
        ends = "".join(f", quantile_cont({x}, [{_CLIPPED}, {1 - _CLIPPED}])" for x in xs)
        ((size, *bounds),) = self.ask(f"SELECT count(*){ends} FROM plain")
        clipped = [
            f", greatest(least({x}, {high:.17e}), {low:.17e}) + 0 * {x} AS clipped_{x}"  # an empty cell stays empty
            for x, (low, high) in zip(xs, (pair or (0, 0) for pair in bounds), strict=True)
        ]
        self.ask(f"CREATE TEMP VIEW whole AS SELECT *{''.join(clipped)} FROM plain")
        return Slice(without_totals(self.glossary), "whole", size)

    def _spelt(self, meaning: Meaning, cell: str) -> Any:
        """As the typed table has it."""
        column = self.table.column(meaning.header)
        value = column.read(cell)
        return column.cells[column.values.index(value)] if isinstance(value, str) and value in column.values else value

    @cached_property
    def _latest(self) -> Slice | None:
        if not self.time or not self.is_panel or self.is_series or self.has_finer_times:
            return None
        time, column = self.column(self.time), self.table.column(self.time.header)
        sizes = self.ask(f"SELECT count(*) FROM whole WHERE {time} IS NOT NULL GROUP BY {time} ORDER BY {time}")
        if not sizes or sizes[-1][0] < max(2, _FULL * max(sizes)[0]):
            return None
        rows = call("filter_eq", self.whole.rows, self.time.header, time_text(column, max({*column.values} - {None})))
        return Slice(rows, f"(SELECT * FROM whole WHERE {time} = (SELECT max({time}) FROM whole))", sizes[-1][0])

    def _grouped(self, part: Slice, key: str) -> list[Group]:
        if (part.source, key) not in self._groups:
            lists = "".join(f", [{_moments(x)}, {_moments(f'clipped_{x}')}]" for x in map(self.amount, self._amounts))
            query = f"SELECT {key}::VARCHAR, count(*){lists} FROM {part.source} WHERE {key} IS NOT NULL GROUP BY {key}"
            headers = [one.header for one in self._amounts]
            self._groups[part.source, key] = [
                Group(
                    cell,
                    size,
                    *({name: _read(one, at) for name, one in zip(headers, found, strict=True)} for at in (0, 3)),
                )
                for cell, size, *found in self.ask(f"{query} ORDER BY {key}")
            ]
        return self._groups[part.source, key]


def _summary(found: Sequence[Any], top: list[float] | None) -> Summary:
    plain, logs = _read(found, 0), _read(found, 3)
    return Summary(plain, logs if logs.filled == plain.filled else None, found[6] or 0, found[7] or 0, top or [0])


def _moments(x: str) -> str:
    return f"count({x}), fsum({x}), fsum(({x}) * ({x}))"


def _read(found: Sequence[Any], at: int) -> Moments:
    return Moments(int(found[at]), found[at + 1] or 0.0, found[at + 2] or 0.0)
