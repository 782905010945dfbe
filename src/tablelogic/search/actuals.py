"""Finds the periods of a budget that are still to come, in which zeros only stand in for the actual figures."""

from collections.abc import Sequence
from statistics import median
from typing import Any

from tablelogic import lexicon
from tablelogic.errors import warn
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.meanings import Role
from tablelogic.language.operators import Relation
from tablelogic.search.conditions import Condition
from tablelogic.search.pooling import sample_of
from tablelogic.search.stating import time_text
from tablelogic.table import Table

_PLANS = lexicon.words("headers.plans")
_FARTHEST_FROM_A_PLAN = 3  # times


def so_far(table: Table, where: Sequence[Condition]) -> list[Condition]:
    """Return a condition that leaves out the periods to come, and warn. Without any, or if `where` names times, []."""
    time = table.glossary.time
    if time is None or time.is_unread or any(one.column == time.header for one in where):
        return []
    measures = [one for one in table.glossary.columns if one.role is Role.MEASURE and not one.is_unread]
    plans = [one for one in measures if not _PLANS.isdisjoint(Evidence(table.column(one.header)).phrase.words)]
    if not plans:
        return []
    column = table.column(time.header)
    times = sample_of(column)
    if not (known := sorted({one for one in times if one is not None})):
        return []
    planned = [_usual_size(sample_of(table.column(one.header))) for one in plans]
    for measure in (one for one in measures if one not in plans):
        size = _usual_size(values := sample_of(table.column(measure.header)))
        if not any(one / _FARTHEST_FROM_A_PLAN < size < one * _FARTHEST_FROM_A_PLAN for one in planned):
            continue  # it is not what was planned, and may really have fallen to zero
        rows = list(zip(times, values, strict=True))
        reported = sorted({when for when, value in rows if when is not None and value})
        has_zeros = any(when == known[-1] and value == 0 for when, value in rows)
        if has_zeros and 1 < len(reported) < len(known) and reported == known[: len(reported)]:
            last, end = (time_text(column, each[-1]) for each in (reported, known))
            warn(
                f"Column {measure.header!r} has only zeros after {last}, so later rows are taken to lie in the future. "
                f"To keep them, pass --where '{Condition(time.header, Relation.LESS_EQ, end)}'."
            )
            return [Condition(time.header, Relation.LESS_EQ, last)]
    return []


def _usual_size(values: Sequence[Any]) -> float:
    return median([abs(float(one)) for one in values if one] or [0])
