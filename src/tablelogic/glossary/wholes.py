"""Finds the cells whose rows sum up other rows, such as "All" and "Both sexes"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import Any

from tablelogic.glossary.evidence import Evidence
from tablelogic.tables.stats import FEW_VALUES

_WHOLE = re.compile(
    r"(?i)(all|both)( [a-z]+s| (causes?|persons?|people))?|(grand )?total|overall|world(wide)?|nationwide"
)
_BEGINNINGS = ("all", "both", "grand", "total", "overall", "world", "nation")
_MEASURES_TRIED = 3
_ROWS_TRIED = 50_000
_TOLERANCE = 0.005


def totals_among(
    column: Evidence, key: Sequence[Evidence], measures: Sequence[Evidence], columns: Sequence[Evidence]
) -> tuple[str, ...]:
    """Return the cells whose rows sum up the other values' rows."""
    if not column.is_text or column.distinct < 3:
        return ()
    found = set()
    # One row may be a song called "All Apologies". Beside "None", "All" is one more answer.
    if not column.is_unique and not column.phrase.question and column.counts.keys().isdisjoint(("none", "some")):
        named = {value for cell, value in column.stats.starting_with(_BEGINNINGS).items() if _WHOLE.fullmatch(cell)}
        is_grouping = column.distinct <= column.filled / 2
        found = {
            value for value in named if is_grouping and column.stats.count(value) >= column.filled / column.distinct / 2
        }
    if column in key and column.stats.variety <= FEW_VALUES:
        found |= _sums_of_the_rest(column, [part for part in key if part is not column], measures[:_MEASURES_TRIED])
        for codes in (one for one in columns if one.is_text and one.phrase.head in ("code", "iso")):
            found |= (
                _large_without_a_code(column, codes, measures[0])
                if measures and column.stats.determines(codes.stats)
                else set()
            )
    in_order = [*(value for value in column.counts if value in found), *sorted(found - column.counts.keys())]
    return tuple(map(column.spelling, in_order))


def _large_without_a_code(column: Evidence, codes: Evidence, measure: Evidence) -> set[str]:
    """Return the large entities that lack a code among many that have one, as continents do among countries."""
    if not codes.size / 2 < codes.filled < codes.size:
        return set()
    sizes: dict[tuple[str, bool], float] = defaultdict(float)
    for value, amount, code in zip(*(one.values[:_ROWS_TRIED] for one in (column, measure, codes)), strict=True):
        if value and amount:
            sizes[value, code is not None] = max(sizes[value, code is not None], abs(float(amount)))
    usual = median([size for (_, has_code), size in sizes.items() if has_code] or [0])
    return {value for (value, has_code), size in sizes.items() if not has_code and size > usual}


def _sums_of_the_rest(column: Evidence, others: Sequence[Evidence], measures: Sequence[Evidence]) -> set[str]:
    """Return the values whose figure is half the sum of all figures, in at least three periods or measures."""
    trials = 0
    halves: dict[str, int] = defaultdict(int)
    for measure in measures:
        figures: dict[tuple[Any, ...], dict[str, float]] = defaultdict(dict)
        for value, amount, *place in column.stats.side_by_side([part.stats for part in others], measure.stats):
            if value and amount:
                figures[tuple(place)][value] = float(amount)
        for by_value in (by_value for by_value in figures.values() if len(by_value) > 2):
            trials += 1
            largest = max(by_value, key=by_value.__getitem__)
            halves[largest] += abs(2 * by_value[largest] - sum(by_value.values())) <= _TOLERANCE * by_value[largest]
    return {value for value, count in halves.items() if count >= max(3, 0.9 * trials / len(measures))}
