"""Which columns name the rows, tell them apart, and place them in time."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import prod

from tablelogic.english.words import word_set
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.meanings import Role
from tablelogic.glossary.roles import is_years, names_an_identifier
from tablelogic.glossary.things import thing_named
from tablelogic.tables.stats import FEW_VALUES

Roles = Mapping[Evidence, Role]

_MOST_CANDIDATES = 9
_NEARLY_FULL = 0.8
_WIDEST_KEY = 4
# These can name rows, but beside another name they describe it: a club has a coach and a city.
_ATTRIBUTES = word_set(
    "coach manager director author writer owner stadium venue capital city town country nation region state county"
)
_ASIDES = word_set("birth born dob founded established incorporated record updated modified as")
_ENDS = word_set("end finish due left closed")


def having(roles: Roles, *wanted: Role) -> list[Evidence]:
    return [column for column, role in roles.items() if role in wanted]


def is_fixture_list(columns: Sequence[Evidence]) -> bool:
    sides = {" ".join(column.phrase.words).removesuffix(" team") for column in columns if column.is_text}
    if any(pair <= sides for pair in ({"home", "away"}, {"home", "visitor"}, {"team 1", "team 2"})):
        return True
    is_dated = any(
        column.phrase.head in ("date", "week", "game", "round") and column.distinct > 0.8 * column.size
        for column in columns
    )
    return is_dated and not sides.isdisjoint(("opponent", "opponents"))


def is_an_aside(column: Evidence) -> bool:
    """Whether it tells of what another column names, as a club's coach or year of founding does."""
    return column.phrase.head in _ATTRIBUTES or column.phrase.has(_ASIDES)


def label_of(roles: Roles) -> Evidence | None:
    """Of the columns that could name rows, the one that does."""
    columns = list(roles)
    if is_fixture_list(columns):
        return None
    labels = having(roles, Role.LABEL)
    if roles[first := columns[0]] is Role.IDENTIFIER and first.is_unique and (numbered := thing_named(first)):
        # Beside an order's ID, a customer's name does not name the row, even if each has ordered once.
        labels = [
            column for column in labels if "id" not in first.phrase.words or thing_named(column) in ("", numbered)
        ]
    return min(
        labels,
        key=lambda column: (
            not column.phrase.grammar.names_rows and column is not first,
            column.phrase.head in _ATTRIBUTES and column is not first,
            not column.is_unique,
        ),
        default=None,
    )


def key_of(roles: Roles, label: Evidence | None) -> tuple[Evidence, ...]:
    if label is not None and label.is_unique:
        return (label,)
    identifiers = [column for column in having(roles, Role.IDENTIFIER) if column.is_unique]
    named = [column for column in identifiers if names_an_identifier(column.phrase) and len(column.phrase.words) > 1]
    times = [column for column in having(roles, Role.TIME) if column.is_unique and not column.phrase.has(_ASIDES)]
    if named or times:
        return (named[0] if named else max(times, key=lambda column: column.is_sorted),)
    return _panel(roles) or tuple(identifiers[:1])


def time_of(roles: Roles, key: Sequence[Evidence]) -> Evidence | None:
    times = [
        column for column in having(roles, Role.TIME) if column.stats.variety > 1 and column.filled > column.size / 2
    ]
    times = [column for column in times if column in key or not column.phrase.has(_ASIDES)]
    # A month or an hour without its year is the main time only where the table has no other.
    dated = [column for column in times if _has_years(column)]
    return max(
        dated or [column for column in times if column in key or column.phrase.head in ("month", "quarter", "date")],
        key=lambda column: (
            not column.phrase.has(_ENDS),
            not column.is_number or column.is_whole,
            column in key,
            not column.is_number,
            column.is_sorted,
            column.filled,
        ),
        default=None,
    )


def is_full_grid(key: Sequence[Evidence]) -> bool:
    """Whether most combinations of the key's values have a row."""
    return len(key) > 1 and prod(column.distinct for column in key) <= 2 * key[0].size


def _has_years(column: Evidence) -> bool:
    if column.is_number:
        return is_years(column) or column.phrase.head == "year" or column.is_within(1700, 2200)
    return bool(column.least.has_year)


def _panel(roles: Roles) -> tuple[Evidence, ...]:
    """The fewest columns that together tell rows apart, and not by chance."""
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
    candidates = [column for column in roles if column in candidates[:_MOST_CANDIDATES]]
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
