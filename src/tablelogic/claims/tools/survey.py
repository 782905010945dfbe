"""A table seen through aggregate queries: all that the search for findings needs to know of its rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any, NamedTuple

from tablelogic.claims.tools.stating import time_text, without_totals
from tablelogic.claims.tools.surprise import Moments
from tablelogic.glossary.headers import column_words
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.language.forms import Node, call
from tablelogic.language.operators import Family, Period
from tablelogic.sql.connection import connect
from tablelogic.tables.dates import YEAR
from tablelogic.tables.periods import header_period
from tablelogic.tables.table import Table
from tablelogic.tables.time_values import Date, Grain

MAX_COLUMNS = {Role.MEASURE: 16, Role.CATEGORY: 12, Role.FLAG: 8}
_MAX_GROUPS = 1_000
_LARGEST_AMOUNT = 1e100  # its square must be a float
_MAX_COLUMNS_AT_A_GLANCE = 15
_FEW_AMOUNTS = 4
_FEW_VALUES = 6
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


class Survey:
    """In its queries, `x3` is the third amount as a float (a flag is 0 or 1), and `c3` the third column as it is."""

    def __init__(self, table: Table, about: Meaning | None = None) -> None:
        self.table, self.glossary, self._about = table, table.glossary, about
        self._distinct: dict[str, int] = {}
        self.tried: Counter[str] = Counter()
        self.time = self.glossary.time if self.glossary.time and self.distinct(self.glossary.time) > 1 else None
        self.measures, self.categories, self.flags = map(self._chosen, MAX_COLUMNS)
        self.groupings = [*self.categories, *self.flags]
        if len(self.measures) + len(self.flags) < _FEW_AMOUNTS:
            few = [one for one in self.categories if self.distinct(one) <= _FEW_VALUES and not self.is_layout(one)]
            self.flags += map(self._as_flag, few[:_FEW_AMOUNTS])
        ends = [end for span in self.period_spans() for end in span]
        self._amounts = list(dict.fromkeys([*self.measures, *self.flags, *ends]))
        others = [
            *self.categories,
            *(one for one in self.glossary.columns if one.totals),
            self.time,
            self.glossary.label,
        ]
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

    def distinct(self, meaning: Meaning) -> int:
        if meaning.header not in self._distinct:
            self._distinct[meaning.header] = len({*self.table.column(meaning.header).values} - {None})
        return self._distinct[meaning.header]

    def chance(self, null: str, probability: float) -> Chance:
        """Counts a test, since among many tests of one null some come out surprising."""
        self.tried[null] += 1
        return Chance(null, probability)

    def interest(self, meaning: Meaning) -> float:
        """How much more or less than about any column a reader is likely to care about this one."""
        meaning = self.glossary[meaning.header]
        peers = [one for one in self.glossary.columns if one.role is meaning.role]
        place = peers[:: -1 if meaning.period else 1].index(meaning)  # the latest period matters most
        values = self.table.column(meaning.header).values
        present = [value for value in values if value is not None]
        is_measure, is_category = meaning.role is Role.MEASURE, meaning.role is Role.CATEGORY
        is_last = place == len(peers) - 1 and len(peers) <= _MAX_COLUMNS_AT_A_GLANCE  # as an outcome often is
        signs = (
            (-0.18 * place / (place + 3), not is_last),
            (-0.45, not meaning.is_clear),
            (-0.03 * max(0, len(meaning.name.split()) - 4) ** 0.75, not meaning.is_question),
            (0.2, meaning.is_question),  # beside which the rest only describes the sample
            (-0.45 * (1 - len(present) / len(values)), self.distinct(meaning) > 1),
            (0.08, is_measure and (meaning.aggregate is Aggregate.SUM or bool(meaning.unit))),
            (-0.3, is_measure and meaning.aggregate is Aggregate.NONE),
            # People sort a table by what matters to them.
            (0.2, is_measure and not self.time and len(present) > 4 and all(a >= b for a, b in pairwise(present))),
            (0.1, is_category and (meaning.header in self.glossary.key or bool(column_words(meaning.name).entity))),
            (-0.3, is_category and self.distinct(meaning) > 8 and not isinstance(present[0], str)),
        )
        return sum(weight for weight, holds in signs if holds)

    def is_layout(self, meaning: Meaning) -> bool:
        """Whether the table has a row for each of its values by design, so that counting them tells nothing."""
        key = self.glossary.key
        return meaning.header in key or not {*meaning.derived_from}.isdisjoint(key if len(key) > 1 else ())

    @cached_property
    def is_panel(self) -> bool:
        return self.time is not None and self.is_layout(self.time)

    @cached_property
    def has_years(self) -> bool:
        values = self.table.column(self.time.header).values if self.time else ()
        first = next((value for value in values if value is not None), 0)
        return first.has_year if isinstance(first, Date) else bool(YEAR.fullmatch(str(int(first))))

    @cached_property
    def is_series(self) -> bool:
        """Whether it has one row for each time."""
        return self.time is not None and self.distinct(self.time) == len(self.table.rows) and self.is_panel

    @property
    def counts_matter(self) -> bool:
        return len(self.measures) < 2

    def are_related(self, first: Meaning, second: Meaning) -> bool:
        return (
            first.header == second.header or first.header in second.derived_from or second.header in first.derived_from
        )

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

    @cached_property
    def has_finer_times(self) -> bool:
        """Whether its rows are told apart by a month, say, beside the year."""
        return sum(self.glossary[name].role is Role.TIME for name in self.glossary.key) > 1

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

    def period_spans(self) -> Iterator[tuple[Meaning, Meaning]]:
        """The first and the last of each run of columns that hold one measure for several periods."""
        runs: dict[tuple[str, Any], list[tuple[Any, Meaning]]] = {}
        for one in self.glossary.columns:
            if one.period and one.role is Role.MEASURE and (date := header_period(one.period)) and self._is_usable(one):
                runs.setdefault((one.name.replace(one.period, ""), date.grain), []).append((date.start, one))
        for run in list(runs.values())[: MAX_COLUMNS[Role.FLAG]]:
            if len(run := sorted(run, key=lambda pair: pair[0])) > 1:
                yield run[0][1], run[-1][1]

    def pairs(self, first: Meaning, last: Meaning) -> list[tuple[str, float, float]]:
        """The name, and both amounts, of the rows that rose and fell the most from one column to the other."""
        if (label := self.glossary.label) is None:
            return []
        name, x, y = self.column(label), self.amount(first), self.amount(last)
        rows = f"SELECT {name}::VARCHAR, {x}, {y} FROM {self.whole.source} WHERE {name} IS NOT NULL AND {y} <> {x}"
        return [row for way in ("DESC", "ASC") for row in self.ask(f"{rows} ORDER BY {y} - {x} {way}, 1 LIMIT 1")]

    def _chosen(self, role: Role) -> list[Meaning]:
        """The columns most worth searching. One that the user asks about is among them."""
        usable = [one for one in self.glossary.columns if one.role is role and self._is_usable(one)]
        ranked = sorted(usable, key=lambda one: (one != self._about, -self.interest(one)))
        return ranked[: MAX_COLUMNS[role]]

    def _as_flag(self, category: Meaning) -> Meaning:
        """Whether a row has its most common value. Where there is little else, such rates are the story."""
        column = self.table.column(category.header)
        ((common, _),) = Counter(value for value in column.values if value is not None).most_common(1)
        return replace(category, role=Role.FLAG, yes=column.cells[column.values.index(common)], totals=())

    def _is_usable(self, meaning: Meaning) -> bool:
        if meaning.is_unread:
            return False
        distinct = self.distinct(meaning)
        if meaning.role is Role.MEASURE:
            amounts = filter(None, self.table.column(meaning.header).values)
            return distinct > 1 and max(map(abs, amounts)) < _LARGEST_AMOUNT
        return distinct > 0 if meaning.role is Role.FLAG else 1 < distinct <= min(_MAX_GROUPS, len(self.table.rows) - 1)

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
