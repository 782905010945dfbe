"""Infers a measure's unit, what it counts, and whether it adds up. Without evidence, it is averaged."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from tablelogic import lexicon
from tablelogic.english.words import is_plural, plural, word_set
from tablelogic.glossary.dictionary import is_common_word, is_countable
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.headers import Sense
from tablelogic.glossary.meanings import Aggregate
from tablelogic.glossary.phrasing import Phrase
from tablelogic.glossary.units import bracketed_unit, is_money, is_scale, is_unit, scale_of, unit_of_cells
from tablelogic.tables.stats import FIRST_ROWS

_TAKINGS, _PAYMENTS = lexicon.words("headers.takings"), lexicon.words("headers.payments")
_TALLIES, _STOCKS = lexicon.words("headers.tallies"), lexicon.words("headers.stocks")
_RATES = lexicon.words("headers.rates")
QUANTITIES = _TAKINGS | _PAYMENTS | _TALLIES | _STOCKS | _RATES | lexicon.words("headers.other_quantities")
_GENERIC = lexicon.words("headers.generic_values")
_VARIABLES = lexicon.words("headers.variables")
_PERCENT = word_set("% percent percentage")
_RUNNING_TOTAL = re.compile(r"\b(cumulative|ytd|to date|running (total|sum|count))\b")
_LARGEST_UNNAMED_COUNT = 1_000  # larger figures under a plural are as often money, or thousands of something
_ROWS_TRIED = 5_000
_LONG_RUN = 20
_MAX_GROUPINGS = 40


def names_an_amount(phrase: Phrase) -> bool:
    if phrase.question:
        return bool(re.match(r"(?i)how (many|old)", phrase.question))
    counts = phrase.words[:1] == ("number",) and len(phrase.words) > 1
    return (bool(phrase.unit) or phrase.head in QUANTITIES or counts) and phrase.head not in ("level", "peak", "unit")


def names_a_total(phrase: Phrase) -> bool:
    """Return whether it is money or a count, so that "m" after it is a million and not a metre."""
    is_count = phrase.grammar.sense is Sense.COUNT and not is_unit(phrase.head)
    return is_count or phrase.head in (_TAKINGS | _PAYMENTS | _TALLIES | _STOCKS | {"gdp", "budget"}) - {"total"}


def is_generic(phrase: Phrase) -> bool:
    """Return whether the header, such as "Value", leaves it to another column to say what is measured."""
    return bool(phrase.words) and _GENERIC.issuperset(phrase.words)


def names_variables(phrase: Phrase) -> bool:
    """Return whether the header, such as "Indicator", is that of a column which says what is measured."""
    return phrase.head in _VARIABLES or not _VARIABLES.isdisjoint(phrase.words[:1])


def is_rank(column: Evidence) -> bool:
    is_named = column.phrase.grammar.sense is Sense.RANK and not column.phrase.question
    if column.column.sample is not None:
        return column.column.sample.suffix == "th" and (is_named or column.least < 10)
    return is_named and column.is_within(0, 1e6) and column.stats.count(0) <= 1


def unit_of(column: Evidence) -> str:
    """Return the unit that the cells or the header show, or ""."""
    phrase = column.phrase
    if unit := unit_of_cells(column.column):
        return unit
    if len(phrase.unit) == 1 and names_a_total(phrase) and (scale := scale_of(phrase.unit.lower())):
        return scale
    if phrase.unit == "%" or (not phrase.unit and phrase.has(_PERCENT)):
        return "" if column.is_within(-1, 1) else "%"  # a fraction of 0.4 must not be said as 0.4%
    return phrase.unit


def unit_beside(column: Evidence, groups: Sequence[Evidence], is_only_measure: bool) -> str:
    """Return the unit or currency that another column gives, if it is the same in every row."""
    for group in groups[:_MAX_GROUPINGS]:
        *owner, last = group.phrase.words or ("",)
        is_its_own = tuple(owner) == column.phrase.words or (is_only_measure and not owner)
        if group.distinct == 1 and group.is_text and last in ("unit", "units", "currency") and is_its_own:
            unit = bracketed_unit(group.spellings[0])
            if (len(unit) > 1 or is_money(unit)) or (unit == "%" and not column.is_within(-1, 1)):
                return unit
    return ""


def counted_by(column: Evidence, unit: str) -> str:
    """Return the plural that fits "9 ___" if the column counts things, or else ""."""
    phrase = column.phrase
    if not column.is_number or column.least < 0 or (unit and not is_scale(unit)) or phrase.question:
        return ""
    words = [word for word in phrase.spoken if word != "total"] or list(phrase.spoken)
    if len(words) > 1 and words[0] in ("number", "#", "count"):
        things = words[2:] if words[1] == "of" else words[1:]
        return " ".join(things) if any(map(is_plural, things)) and "per" not in things else ""
    is_whole = column.is_whole or 2 * sum(value == int(value) for value in column.counts) > len(column.counts)
    if not (is_whole or unit) or not phrase.is_clear or phrase.has(_RATES) or is_unit(phrase.head):
        return ""
    if len(words) > 1 and words[-1] == "count" and is_countable(words[-2]):
        return plural(" ".join(words[:-1]))
    is_things = phrase.grammar.sense is Sense.COUNT and is_plural(phrase.head) and is_common_word(phrase.head)
    is_known = phrase.head in _TALLIES | _STOCKS
    is_small = phrase.head not in QUANTITIES and column.median < _LARGEST_UNNAMED_COUNT
    return " ".join(words) if is_things and (is_known or is_small) else ""


def aggregate_of(column: Evidence, unit: str, rows_are_events: bool, has_key: bool) -> tuple[Aggregate, bool]:
    """Return how the measure is summarised, and whether that is a guess. Rows with no key are usually a sample."""
    phrase = column.phrase
    if is_rank(column) or _RUNNING_TOTAL.search(" ".join(phrase.words)):
        return Aggregate.NONE, False
    has_other_unit = bool(unit) and not is_money(unit) and not is_scale(unit)
    if not column.is_number or has_other_unit or phrase.has(_RATES) or "per" in phrase.remark.split():
        return Aggregate.MEAN, False
    is_count = (column.is_whole or is_scale(unit)) and column.least >= 0
    head = plural(phrase.words[-2]) if phrase.words[1:][-1:] == ("count",) else phrase.head  # "employee count"
    if head in _STOCKS and is_count and column.stats.variety > min(column.filled, 1_000) / 2:
        return Aggregate.STOCK, False
    is_narrow = column.filled > _LONG_RUN and column.least > column.greatest * 6 / 10  # as marks out of 100 are
    is_tally = phrase.head in _TALLIES and head not in _STOCKS and is_count
    if phrase.head in _TAKINGS or (is_tally and (rows_are_events or (has_key and not is_narrow))):
        return Aggregate.SUM, False
    if rows_are_events and phrase.head in _PAYMENTS:
        return Aggregate.SUM, True
    return Aggregate.MEAN, True


def is_running_total(column: Evidence, time: Evidence, groups: Sequence[Evidence]) -> bool:
    """Return whether each group's values start low and only rise over time."""
    first = _series(column, time, groups, FIRST_ROWS)
    rises, falls = _rises_and_falls(first)
    if falls > 10 + rises / 4 or len(first) > _ROWS_TRIED / _LONG_RUN:
        return False  # with no need to read on
    runs = [run for run in _series(column, time, groups, _ROWS_TRIED) if len(run) > _LONG_RUN]
    rises, falls = _rises_and_falls(runs)
    return rises >= _LONG_RUN and falls <= rises / 50 and sum(run[0] for run in runs) * 5 < sum(run[-1] for run in runs)


def _series(column: Evidence, time: Evidence, groups: Sequence[Evidence], rows: int) -> list[list[Any]]:
    """Return each group's values in the first rows, in order of time."""
    series: dict[tuple[Any, ...], list[tuple[Any, Any]]] = {}
    for when, value, *group in zip(*(one.values[:rows] for one in (time, column, *groups)), strict=True):
        if when is not None and value is not None:
            series.setdefault(tuple(group), []).append((when, value))
    return [[value for _, value in sorted(points)] for points in series.values()]


def _rises_and_falls(runs: Sequence[Sequence[Any]]) -> tuple[int, int]:
    steps = [b - a for run in runs for a, b in pairwise(run)]
    return sum(step > 0 for step in steps), sum(step < 0 for step in steps)
