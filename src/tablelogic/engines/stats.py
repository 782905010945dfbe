"""`ColumnStats` computed by an engine. Few distinct values are fetched once; with many, each statistic is a query."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any, Protocol, cast

from tablelogic.engines.engine import both, literal, rows_where
from tablelogic.engines.source import PROBED_ROWS, Lazy, Source, ValueCount
from tablelogic.tables.columns import Column
from tablelogic.tables.stats import (
    FEW_VALUES,
    ColumnStats,
    determines,
    filled_once,
    first_cells,
    first_clash,
    is_sorted,
)

_SIDE_BY_SIDE = 2_000
_USUAL_QUANTILES = (0.05, 0.5, 0.95)
_STEPS = 20
_ENDS = 4


class _Values(Protocol):
    """What the statistics need of a column's `StoredValues`."""

    source: Source
    position: int
    sql: str
    cells: Lazy
    examples: Column
    counts: list[ValueCount] | None
    seen: set[Any]
    read: Callable[[str], Any]

    def literal(self, value: Any) -> str: ...

    def decode(self, found: Any) -> Any: ...


class EngineColumnStats(ColumnStats):
    """The statistics of a stored column, in the rows that meet the SQL condition `where`."""

    def __init__(self, stored: _Values, where: str) -> None:
        super().__init__(cast(Sequence[Any], stored), stored.cells)
        self.stored, self._source, self._sql, self._where = stored, stored.source, stored.sql, where
        self._filled = both(where, f"{stored.sql} IS NOT NULL")
        self._ranked: dict[int, Any] = {}

    @property
    def size(self) -> int:
        return self._source.count(self._where)

    @cached_property
    def counts(self) -> Counter[Any]:
        if self._all_counts is not None:
            return self._all_counts
        return Counter(value for value in self.sample if value is not None)

    @cached_property
    def filled(self) -> int:
        return int(self._extent[0]) if self._needs_query else self.counts.total()

    @property
    def distinct(self) -> int:
        if self._all_counts is not None:
            return len(self._all_counts)
        return int(self._frequencies[0])

    @property
    def variety(self) -> int:
        return FEW_VALUES + 1 if self._all_counts is None else len(self._all_counts)

    @property
    def is_unique(self) -> bool:
        if self._all_counts is None:  # a counterexample is cheaper to find than the number of distinct values
            if not self._where and (None in self.sample or self.counts.most_common(1)[0][1] > 1):
                return False
            if self._is_large and self._has_early_duplicate():
                return False
        return super().is_unique

    @cached_property
    def matches(self) -> int:
        return int(self._frequencies[1]) if self._all_counts is None else super().matches

    @cached_property
    def least(self) -> Any:
        return self.stored.decode(self._extent[1]) if self._needs_query else super().least

    @cached_property
    def greatest(self) -> Any:
        return self.stored.decode(self._extent[2]) if self._needs_query else super().greatest

    @cached_property
    def is_whole(self) -> bool:
        return self.stored.examples.stats.is_whole  # a fraction among whole numbers is an odd cell, and so an example

    @property
    def total(self) -> Any:
        (found,) = self._source.one(f"SUM({self._sql})", where=self._where)
        return Decimal(repr(found) if isinstance(found, float) else found or 0)

    def count(self, value: Any) -> int:
        if self._all_counts is not None:
            return self._all_counts[value]
        if value in self.stored.seen and not self._where and self.is_unique:
            return 1
        return self._source.count(self._equals(value)) if self._can_hold(value) else 0

    def at(self, index: int) -> Any:
        if not self._needs_query:
            return super().at(index)
        if index in (0, self.filled - 1):
            return self.greatest if index else self.least
        if index not in self._ranked:
            indices = sorted({index, *self._likely_indices()} - self._ranked.keys())
            query = self._source.engine.ranked(self._sql, rows_where(self._filled), indices, self.filled)
            self._ranked |= zip(indices, map(self.stored.decode, self._source.ask(query)[0]), strict=True)
        return self._ranked[index]

    def ends(self, direction: int, number: int) -> list[tuple[Any, int]]:
        if not self._needs_query:
            return super().ends(direction, number)
        return self._groups(f"ORDER BY 1 {'DESC' if direction > 0 else 'ASC'} LIMIT {number}")

    def binned(self, low: Any, high: Any, bins: int) -> Counter[int]:
        edges = [self.stored.literal(low + (high - low) * at / bins) for at in range(1, bins)]
        cases = " ".join(f"WHEN {self._sql} < {edge} THEN {at}" for at, edge in enumerate(edges))
        query = f"SELECT CASE {cases} ELSE {bins - 1} END, COUNT(*) FROM {rows_where(self._filled)} GROUP BY 1"
        return Counter(dict(self._source.ask(query)))

    def commonest(self, number: int) -> list[tuple[Any, int]]:
        if not self._needs_query:
            return super().commonest(number)
        return self._groups(f"ORDER BY 2 DESC, MIN(r) LIMIT {number}")

    @property
    def singles(self) -> tuple[int, list[Any]]:
        if self._all_counts is not None:
            return super().singles
        found = self._groups(f"HAVING COUNT(*) = 1 ORDER BY MIN(r) LIMIT {FEW_VALUES}")
        return int(self._frequencies[2]), [value for value, _ in found]

    def runs(self, direction: int) -> bool:
        if not is_sorted(self.sample, direction):
            return False
        steps = f"SELECT {self._sql} AS one, LAG({self._sql}) OVER (ORDER BY r) AS last FROM {rows_where(self._filled)}"
        query = f"SELECT COUNT(*) FROM ({steps}) s WHERE one {'<' if direction > 0 else '>'} last"
        return not self._source.ask(query)[0][0]

    def spelling(self, value: Any) -> str:
        if self.stored.counts is not None:
            return self._first_cells[value]
        cell = f"c{self.stored.position}"
        ((found,),) = self._source.ask(f"SELECT {cell} FROM {rows_where(self._equals(value))} ORDER BY r LIMIT 1")
        return self._source.fields[self.stored.position].text(found)

    def spell(self, values: Sequence[Any]) -> list[str]:
        return list(map(self.spelling, values))

    def starting_with(self, beginnings: Iterable[str]) -> dict[str, Any]:
        if self.stored.counts is not None:
            return self.stored.examples.stats.starting_with(beginnings)
        cell, starts = f"c{self.stored.position}", literal(f"^({'|'.join(map(re.escape, beginnings))})")
        rows = rows_where(f"REGEXP_MATCHES({self._sql}, {starts})")
        found = self._source.ask(f"SELECT {cell} FROM {rows} GROUP BY 1 ORDER BY LENGTH({cell}), 1 LIMIT {FEW_VALUES}")
        return {(text := one.strip()): self.stored.read(text) for (one,) in found}

    def determines(self, other: ColumnStats) -> bool:
        assert isinstance(other, EngineColumnStats)
        theirs = other._sql
        differ = f"MIN({theirs}) <> MAX({theirs}) OR COUNT({theirs}) NOT IN (0, COUNT(*))"
        return determines(self.sample, other.sample) and self._has_no_group([self], differ, self._filled)

    def keys_among(self, choices: Sequence[Sequence[ColumnStats]]) -> Iterable[Sequence[ColumnStats]]:
        return filter(self._are_key, choices)

    def first_clash(self, others: Sequence[ColumnStats]) -> tuple[int, int] | None:
        firsts = f"SELECT MIN(r) OVER (PARTITION BY {_select_list([self, *others])}) AS earlier, r FROM t"
        found = self._source.ask(f"SELECT earlier, r FROM ({firsts}) s WHERE r > earlier ORDER BY r LIMIT 1")
        return (found[0][0], found[0][1]) if found else None

    def side_by_side(self, places: Sequence[ColumnStats], measure: ColumnStats) -> Iterable[tuple[Any, ...]]:
        all_stats, rows = _engine_stats([self, measure, *places]), "t"
        if places:
            some = max(5, _SIDE_BY_SIDE // self.variety)
            firsts = f"SELECT {_select_list(places)} FROM t WHERE r < {PROBED_ROWS} GROUP BY {_select_list(places)}"
            rows += f" JOIN ({firsts} ORDER BY MIN(r) LIMIT {some}) s USING ({_select_list(places)})"
        for row in self._source.ask(f"SELECT {_select_list(all_stats)} FROM {rows}"):
            yield tuple(stats.stored.decode(found) for stats, found in zip(all_stats, row, strict=True))

    @cached_property
    def sample(self) -> list[Any]:
        """Return the values in the source's sampled rows."""
        return [self.values[row] for row in self._source.sample]

    def _filled_cells(self) -> list[str]:
        return filled_once(self.stored.examples.cells, self.stored.examples.values)

    @cached_property
    def _first_cells(self) -> dict[Any, str]:
        return first_cells(self.stored.examples.cells, self.stored.examples.values)

    @property
    def _is_large(self) -> bool:
        return self._source.size > 4 * PROBED_ROWS

    @property
    def _needs_query(self) -> bool:
        """Return whether the counts of all values are unknown, so that a statistic needs a query."""
        return self.stored.counts is None or bool(self._where)

    @cached_property
    def _all_counts(self) -> Counter[Any] | None:
        """Count every value, or return None if there are more than `FEW_VALUES`."""
        found = [(one.value, one.rows) for one in self.stored.counts or ()]
        if self._needs_query:
            if self.stored.counts is None and self._has_many_early_values():
                return None
            found = self._groups(f"ORDER BY MIN(r) LIMIT {FEW_VALUES + 1}")
        counts: Counter[Any] = Counter()
        for value, count in found:
            counts[value] += count
        counts.pop(None, None)
        return counts if len(counts) <= FEW_VALUES else None

    def _likely_indices(self) -> set[int]:
        """Return the indices to fetch along with one that `at` needs, since each query ranks the whole column.

        The first query gets the median, the tails and the largest values. Only a second gets all the twentieths.
        """
        last = self.filled - 1
        if self._ranked:
            return {int(step / _STEPS * last) for step in range(1, _STEPS)}
        quantiles = [int(share * last) + next_one for share in _USUAL_QUANTILES for next_one in (0, 1)]
        return {index for index in (*quantiles, *range(last - _ENDS, last)) if 0 <= index <= last}

    def _has_early_duplicate(self) -> bool:
        probed = both(self._where, f"r < {PROBED_ROWS}")
        size, distinct = self._source.one("COUNT(*)", f"COUNT(DISTINCT {self._sql})", where=probed)
        return bool(distinct < size)

    def _has_many_early_values(self) -> bool:
        probed = both(self._where, f"r < {10 * FEW_VALUES}")
        return bool(self._source.one(f"COUNT(DISTINCT {self._sql})", where=probed)[0] > FEW_VALUES)

    @property
    def _extent(self) -> tuple[Any, ...]:
        """Return the number of values, the least and the greatest."""
        return self._source.one(*(f"{name}({self._sql})" for name in ("COUNT", "MIN", "MAX")), where=self._where)

    @property
    def _frequencies(self) -> tuple[Any, ...]:
        """Return the numbers of distinct values, of matching pairs of rows, and of values that occur once."""
        sizes = f"SELECT COUNT({self._sql}) AS n FROM {rows_where(self._where)} GROUP BY {self._sql}"
        figures = "COUNT(NULLIF(n, 0)), SUM(n * (n - 1)), COUNT(CASE WHEN n = 1 THEN 1 END)"
        return self._source.ask(f"SELECT {figures} FROM ({sizes}) s")[0]

    def _groups(self, rest: str) -> list[tuple[Any, int]]:
        """Return values with their counts. `rest` is the SQL that follows GROUP BY."""
        found = self._source.ask(f"SELECT {self._sql}, COUNT(*) FROM {rows_where(self._filled)} GROUP BY 1 {rest}")
        return [(self.stored.decode(value), count) for value, count in found]

    def _can_hold(self, value: Any) -> bool:
        first = self.stored.examples.first
        if isinstance(first, Decimal):
            return isinstance(value, Decimal | int)
        return type(value) is type(first) and (isinstance(first, str) or value[1:] == first[1:])

    def _equals(self, value: Any) -> str:
        return both(self._where, f"{self._sql} = {self.stored.literal(value)}")

    def _are_key(self, key: Sequence[ColumnStats]) -> bool:
        samples = [one.sample for one in _engine_stats(key)]
        return first_clash(samples) is None and self._has_no_group(key, "COUNT(*) > 1", "")

    def _has_no_group(self, by: Sequence[ColumnStats], having: str, where: str) -> bool:
        """Return whether no group of rows meets the HAVING condition. A large table's first rows are tried first."""
        for probe in (f"r < {PROBED_ROWS}", "") if self._is_large else ("",):
            groups = f"SELECT 1 AS one FROM {rows_where(where, probe)} GROUP BY {_select_list(by)} HAVING {having}"
            if self._source.ask(f"SELECT COUNT(*) FROM ({groups}) s")[0][0]:
                return False
        return True


def _engine_stats(all_stats: Sequence[ColumnStats]) -> list[EngineColumnStats]:
    return [stats for stats in all_stats if isinstance(stats, EngineColumnStats)]


def _select_list(all_stats: Sequence[ColumnStats]) -> str:
    return ", ".join(stats.stored.sql for stats in _engine_stats(all_stats))
