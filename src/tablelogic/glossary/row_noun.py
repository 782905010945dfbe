"""Infers what one row is, from a column that names each row. Without one, rows have no noun."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from statistics import median_low

from tablelogic import lexicon
from tablelogic.english.words import singular
from tablelogic.glossary.dictionary import is_countable
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.meanings import Role
from tablelogic.glossary.roles import NUMBERING, SHORT_TABLE, is_years
from tablelogic.tables.stats import FIRST_ROWS
from tablelogic.tables.time_values import Grain

ATTRIBUTES = lexicon.words("headers.attributes")
EVENTS = lexicon.words("headers.events")
_THINGS = (lexicon.words("headers.entities") | EVENTS) - ATTRIBUTES
_NAMING = NUMBERING | {"name", "title"}
# Parts of a table or of a name, and not what a table is about.
_NOT_THINGS = {"row", "record", "entry", "line", "object", "serial", "first", "last", "full", "short", "display"}
_DAYS_IN: dict[str, Sequence[float]] = {
    "hour": [1 / 24],
    "day": [1],
    "week": [7],
    "month": range(28, 32),
    "quarter": range(89, 93),
    "year": [365, 366],
}
_STEPS = {days: noun for noun, lengths in _DAYS_IN.items() for days in lengths}


def row_noun(roles: dict[Evidence, Role], label: Evidence | None, key: Sequence[Evidence]) -> tuple[str, bool]:
    """Return the noun in the singular, or "", and whether it is a guess."""
    columns = list(roles)
    identifiers = [column for column in columns if roles[column] is Role.IDENTIFIER]
    for column in filter(None, (label, *identifiers)):
        # In a short table, a later column may be unique by chance, as a driver's team is in a list of seasons.
        first = next((one for one in columns[: columns.index(column)] if roles[one] is not Role.IDENTIFIER), None)
        is_rival = (
            first and first.is_unique and roles[first] is not Role.MEASURE and first.phrase.head not in ATTRIBUTES
        )
        is_sure = column.size >= SHORT_TABLE or not is_rival
        if is_sure and (noun := thing_named(column)) and (column is label or column.is_unique):
            return noun, False
    if sum(bool(column.phrase.question) for column in columns) > 2:
        return "respondent", True
    is_series = len(key) == 1 and roles[key[0]] is Role.TIME
    has_names = any(roles[one] in (Role.LABEL, Role.CATEGORY) and one.distinct > one.size / 2 for one in columns)
    return _step_of(key[0]) if is_series and not has_names else "", False


def thing_named(column: Evidence) -> str:
    """Return what a column plainly names or numbers, such as "order" for "order_id", or else ""."""
    phrase = column.phrase
    words = [word for word in phrase.words if word not in _NAMING]
    if phrase.question or not phrase.is_clear or len(words) != 1:
        return ""
    noun = words[0] if words[0] in _THINGS else singular(words[0])
    says_it_names = len(phrase.words) == 2 and phrase.words[1] in ("id", "name", "title")
    is_thing = noun in _THINGS or (says_it_names and is_countable(noun) and noun not in _NOT_THINGS | ATTRIBUTES)
    return noun if is_thing else ""


def _step_of(time: Evidence) -> str:
    """Return the step of a regular series. Rows that merely have distinct dates are events of some other name."""
    if time.size < 3 or time.filled < time.size:
        return ""
    if time.phrase.words in (("season",), ("decade",), ("quarter",), ("month",), ("week",), ("hour",)):
        return time.phrase.words[0]
    if time.is_number:
        return "year" if is_years(time) else ""
    if (grain := time.column.grain) not in (Grain.DAY, Grain.MOMENT, Grain.TIME_OF_DAY, Grain.MONTH):
        return "year" if grain is Grain.SPLIT_YEAR else str(grain)
    starts = [date.start for date, _ in time.stats.ends(-1, FIRST_ROWS)]
    steps = [(later - earlier) / timedelta(days=1) for earlier, later in pairwise(starts)]
    noun = _STEPS.get(median_low(steps), "")
    return noun if sum(_STEPS.get(step) == noun for step in steps) > 0.55 * len(steps) else ""
