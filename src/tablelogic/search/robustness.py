"""Tests whether a finding survives its groups, or only reflects which groups the rows come from."""

import math
from collections.abc import Collection, Iterator

from tablelogic.engines.engine import both, rows_where
from tablelogic.glossary.meanings import Meaning
from tablelogic.search.aggregates import RowSubset, TableAggregates

_MAX_GROUPINGS = 5
_SMALLEST_OVERLAP, _LITTLE_OVERLAP = 1e-6, 0.3
_ROWS_OF_A_MEMBER = 5


def contrast(first: str, second: str) -> str:
    """Return SQL that is 0 where the first condition holds, 1 where the second does, and otherwise NULL."""
    return f"CAST(CASE WHEN {first} THEN 0 WHEN {second} THEN 1 END AS DOUBLE)"


def holds_within_groups(
    aggregates: TableAggregates, rows: RowSubset, x: str, y: str, about: Collection[Meaning], share: float = 1 / 3
) -> bool:
    """Return whether the slope of `y` on `x` keeps its sign, and this share of its size, within each main category.

    A difference, a rate and a change over time are all slopes on a `contrast`. `about` are the finding's own columns.
    """
    for by in _groupings(aggregates, about):
        pairs = f"SELECT {aggregates.column(by)} AS z, {x} AS x, {y} AS y FROM {rows_where(rows.where)}"
        groups = (
            "SELECT CAST(COUNT(*) AS DOUBLE) AS n, SUM(x) AS sx, SUM(y) AS sy, SUM(x * x) AS xx, SUM(x * y) AS xy, "
            f"SUM(y * y) AS yy FROM ({pairs}) p WHERE x IS NOT NULL AND y IS NOT NULL GROUP BY z"
        )
        sums = "SUM(n), SUM(sx), SUM(sy), SUM(xx), SUM(xy), SUM(xx - sx * sx / n), SUM(xy - sx * sy / n)"
        ((count, size, sx, sy, xx, xy, within_xx, within_xy, within_yy),) = aggregates.ask(
            f"SELECT COUNT(*), {sums}, SUM(yy - sy * sy / n) FROM ({groups}) g"
        )
        if count < 2 or size < count + 2 or within_xx <= _SMALLEST_OVERLAP * (spread := xx - sx * sx / size):
            if count > 1 and aggregates.is_layout(by) and aggregates.time in (by, *about):
                return False  # a panel has other members at the two times, or the two members at other times
            continue  # no group has both sides, so this category cannot tell
        pooled, within = (xy - sx * sy / size) / spread, within_xy / within_xx
        error = math.sqrt(max(0.0, within_yy - within * within_xy) / (size - count - 1) / within_xx)
        allowance = error if within_xx < _LITTLE_OVERLAP * spread else 0  # few rows then bear on `within`
        if math.copysign(1, pooled) * within + allowance < share * abs(pooled):
            return False
    return True


def holds_among_constant_members(
    aggregates: TableAggregates, rows: RowSubset, first: str, last: str, y: str, about: Collection[Meaning]
) -> bool:
    """Return whether most of a total's change between two periods comes from groups that are in both."""
    for by in _groupings(aggregates, about):
        sides = [f"COUNT(CASE WHEN {period} THEN {y} END)" for period in (first, last)]
        change = f"SUM(CASE WHEN {last} THEN {y} ELSE -{y} END)"
        in_either = rows_where(both(rows.where, f"(({first}) OR ({last}))"))
        groups = aggregates.ask(
            f"SELECT {', '.join(sides)}, {change} FROM {in_either} GROUP BY {aggregates.column(by)}"
        )
        fewest = 1 if aggregates.is_layout(by) else _ROWS_OF_A_MEMBER  # a rare group may be absent by chance
        total = sum(moved or 0 for *_, moved in groups)
        joined = sum(moved for before, after, moved in groups if min(before, after) == 0 and before + after >= fewest)
        if total and joined / total > 0.5:
            return False
    return True


def _groupings(aggregates: TableAggregates, about: Collection[Meaning]) -> Iterator[Meaning]:
    """Yield the main categories that are not the finding's own, after the columns that lay a panel out."""
    layout = map(aggregates.glossary.__getitem__, aggregates.key if len(aggregates.key) > 1 else ())
    columns = dict.fromkeys([*layout, *aggregates.groupings])
    others = [by for by in columns if not any(aggregates.are_related(by, one) for one in about)]
    yield from sorted(others, key=lambda by: not aggregates.is_layout(by))[:_MAX_GROUPINGS]
