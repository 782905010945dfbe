"""Values that stand for all the others, as "All" and "Both sexes" do, so that their rows would be counted twice."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from tablelogic.glossary.evidence import Evidence
from tablelogic.tables.stats import FEW_VALUES

_WHOLE = re.compile(
    r"(?i)(all|both)( [a-z]+s| (causes?|persons?|people))?|(grand )?total|overall|world(wide)?|nationwide"
)
_NATION = re.compile(r"(?i)united states( of america)?|u\.?s\.?a?\.?|national")
_BEGINNINGS = ("all", "both", "grand", "total", "overall", "world", "nation", "united", "us", "u.s")  # of both
_MEASURES_TRIED = 3
_TOLERANCE = 0.005


def totals_among(column: Evidence, key: Sequence[Evidence], measures: Sequence[Evidence]) -> tuple[str, ...]:
    """The cells whose rows sum up the other values' rows."""
    if not column.is_text or column.distinct < 3:
        return ()
    found = set()
    # A firm may be called Total, and beside "None", "All" is one more answer.
    if not column.is_unique and not column.phrase.question and column.counts.keys().isdisjoint(("none", "some")):
        is_of_states = column.phrase.head == "state" and "texas" in column.counts
        found = {
            value
            for cell, value in column.stats.starting_with(_BEGINNINGS).items()
            if _WHOLE.fullmatch(cell) or (is_of_states and _NATION.fullmatch(cell))
        }
    if column in key and column.stats.variety <= FEW_VALUES:
        found |= _sums_of_the_rest(column, [part for part in key if part is not column], measures[:_MEASURES_TRIED])
    in_order = [*(value for value in column.counts if value in found), *sorted(found - column.counts.keys())]
    return tuple(map(column.spelling, in_order))


def _sums_of_the_rest(column: Evidence, others: Sequence[Evidence], measures: Sequence[Evidence]) -> set[str]:
    """Values whose figure is half of all the figures, in three or more periods or measures, and nearly always."""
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
