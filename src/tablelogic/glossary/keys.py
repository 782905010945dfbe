"""Infers which columns name the rows, tell them apart, and place them in time."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import combinations, pairwise
from math import prod

from tablelogic import lexicon
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.meanings import Role
from tablelogic.glossary.roles import NEARLY_UNIQUE, is_years, names_an_identifier
from tablelogic.glossary.row_noun import ATTRIBUTES, thing_named
from tablelogic.tables.stats import FEW_VALUES, FIRST_ROWS
from tablelogic.tables.time_values import Grain

Roles = Mapping[Evidence, Role]

_MAX_CANDIDATES = 9
_NEARLY_FULL = 0.8
_WIDEST_KEY = 4
_SECONDARY_TIMES = lexicon.words("headers.secondary_times")


def having(roles: Roles, *wanted: Role) -> list[Evidence]:
    return [column for column, role in roles.items() if role in wanted]


def label_of(roles: Roles) -> Evidence | None:
    """Choose the column that names rows, among those that could."""
    labels, first = having(roles, Role.LABEL), next(iter(roles))
    if roles[first] is Role.IDENTIFIER and first.is_unique and (numbered := thing_named(first)):
        # Beside an order's ID, a customer's name does not name the row, even if each has ordered once.
        labels = [column for column in labels if thing_named(column) in ("", numbered)]
    return min(
        # A game's opponent did not have the game's points.
        (column for column in labels if column.phrase.grammar.can_be_subject or column is first),
        key=lambda column: (
            not column.phrase.grammar.names_rows and column is not first,
            column.phrase.head in ATTRIBUTES,
            not column.is_unique,
        ),
        default=None,
    )


def key_of(roles: Roles, label: Evidence | None) -> tuple[Evidence, ...]:
    if label is not None and label.is_unique:
        return (label,)
    identifiers = [column for column in having(roles, Role.IDENTIFIER) if column.is_unique]
    named = [column for column in identifiers if names_an_identifier(column.phrase) and len(column.phrase.words) > 1]
    times = [
        column
        for column in having(roles, Role.TIME)
        if column.distinct == column.filled >= NEARLY_UNIQUE * column.size and not column.phrase.has(_SECONDARY_TIMES)
    ]
    # Moments that differ do so by chance, unless a clock sets them.
    times = [column for column in times if column.column.grain is not Grain.MOMENT or _is_regular(column)]
    if named or times:
        return (named[0] if named else max(times, key=lambda column: column.is_sorted),)
    return _panel(roles) or tuple(identifiers[:1])


def time_of(roles: Roles, key: Sequence[Evidence]) -> Evidence | None:
    """Choose the time at which the rows happened."""
    times = [one for one in having(roles, Role.TIME) if one.stats.variety > 1 and one.filled > one.size / 2]
    times = [column for column in times if column in key or not column.phrase.has(_SECONDARY_TIMES)]
    if having(roles, Role.LABEL):  # a year beside a list of named things is when each was founded, or last counted
        times = [column for column in times if column in key or not column.is_number or column.phrase.head == "year"]
    # A month or an hour without its year is the main time only where the table has no other.
    dated = [column for column in times if _has_years(column)]
    return min(
        dated or [column for column in times if column in key or column.phrase.head in ("month", "quarter", "date")],
        key=lambda column: (
            column.is_number and not column.is_whole,
            column not in key,
            column.is_number,
            column.filled < 0.9 * column.size,  # as an end is where rows are unfinished
            datetime.min if column.is_number else column.median.start,  # what happened first sets the rest going
        ),
        default=None,
    )


def _is_regular(moments: Evidence) -> bool:
    """Return whether most of the first moments are about equally far apart."""
    starts = [date.start for date, _ in moments.stats.ends(-1, FIRST_ROWS)]
    steps = sorted(later - earlier for earlier, later in pairwise(starts))
    return bool(steps) and steps[len(steps) // 4] > 0.9 * steps[2 * len(steps) // 3]


def _has_years(column: Evidence) -> bool:
    if column.is_number:
        return is_years(column) or column.phrase.head == "year" or column.is_within(1700, 2200)
    return bool(column.least.has_year)


def _panel(roles: Roles) -> tuple[Evidence, ...]:
    """Return the fewest columns that together tell rows apart, and not by chance."""
    candidates = [
        column
        for column in having(roles, Role.TIME, Role.CATEGORY, Role.LABEL, Role.IDENTIFIER)
        if 1 < column.distinct < column.size and column.filled > 0.9 * column.size
    ]
    candidates += [
        column
        for column in having(roles, Role.MEASURE)
        if 2 < column.stats.variety < min(column.size / 2, FEW_VALUES) and len(set(column.counts.values())) == 1
    ]
    # A panel's columns use each of their values about equally often.
    candidates.sort(key=lambda column: (round(column.chance_of_a_match * column.distinct), column.header))
    candidates = [column for column in roles if column in candidates[:_MAX_CANDIDATES]]
    for width in range(2, _WIDEST_KEY + 1):
        choices = sorted(
            filter(_could_be_key, combinations(candidates, width)),
            key=lambda key: (prod(c.distinct for c in key), sum(c.is_number for c in key)),
        )
        all_stats = [tuple(column.stats for column in key) for key in choices]
        for key in candidates[0].stats.keys_among(all_stats) if choices else ():
            return choices[all_stats.index(tuple(key))]
    return ()


def _could_be_key(columns: Sequence[Evidence]) -> bool:
    size = columns[0].size
    combinations_possible = prod(column.distinct for column in columns)
    clashes_expected = size * (size - 1) / 2 * prod(column.chance_of_a_match for column in columns)
    return combinations_possible >= size and (size >= _NEARLY_FULL * combinations_possible or clashes_expected >= 5)
