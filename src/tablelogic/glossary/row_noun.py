"""What one row is. No noun is better than a wrong one."""

import re
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise, takewhile
from statistics import median_low

from tablelogic.english.words import PREPOSITIONS, is_plural, plural, singular, word_set
from tablelogic.glossary.amounts import is_tallied
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.headers import Sense
from tablelogic.glossary.keys import Roles, having, is_an_aside, is_fixture_list, is_full_grid
from tablelogic.glossary.meanings import Role
from tablelogic.glossary.phrasing import phrase_of
from tablelogic.glossary.roles import NEARLY_UNIQUE, NUMBERING, SHORT_TABLE, is_years
from tablelogic.glossary.things import NAMING, is_thing, thing_named
from tablelogic.glossary.units import TIME_UNITS
from tablelogic.tables.stats import FIRST_ROWS
from tablelogic.tables.time_values import Grain

_FILE_WORDS = word_set("data dataset list table raw clean cleaned final sample full all copy export new db csv v")
_EVENTS = word_set("race tournament championship event episode film movie album song book")
# What rows are, where no column names them as things but the others show it.
_SIGNS = {
    "player": ("name", "position", "team|club", "height|goals|caps|appearances"),
    "employee": ("salary|attrition", "department|job title|job role|hire date"),
    "patient": ("age", "glucose|cholesterol|diagnosis", "blood pressure|bmi|heart rate|admission"),
    "passenger": ("survived", "fare"),
    "customer": ("churn|churned", "tenure"),
    "flight": ("departure delay|arrival delay", "carrier|airline|origin"),
    "trip": ("pickup|start station", "drop ?off|end station"),
    "car": ("mpg|miles per gallon", "cylinders|horsepower"),
    "property": ("bedrooms", "bathrooms", "price|rent"),
    "order line": ("order (id|number|no)", "product|item|sku", "quantity"),
    "earthquake": ("mag|magnitude", "depth", "latitude"),
    "poll": ("pollster", "sample size"),
    "reading": ("sensor", "timestamp|time"),
    "person": ("name", "last name|surname|occupation"),
}
_LONG_LIST = 500
_SUMMARIES = word_set("average mean median count")
_OCCASIONS = word_set("championship award election playoff qualifier trial")
_TALLIES = (("count",), ("frequency",), ("value",), ("data", "value"))
_DAYS_IN: dict[str, Sequence[float]] = {
    "hour": [1 / 24],
    "day": [1],
    "week": [7],
    "month": range(28, 32),
    "quarter": range(89, 93),
    "year": [365, 366],
}
TIME_NOUNS = frozenset(_DAYS_IN)
_STEPS = {days: noun for noun, lengths in _DAYS_IN.items() for days in lengths}


def row_noun(roles: Roles, label: Evidence | None, key: Sequence[Evidence], titles: Sequence[str]) -> tuple[str, bool]:
    """The noun, and whether it is a guess. `titles` are the table's caption and its file's name."""
    columns = list(roles)
    if label is not None and (noun := thing_named(label)) and not _may_be_chance(label, roles):
        is_a_kind = is_tallied(plural(noun)) and any(column.phrase.words in _TALLIES[:2] for column in columns)
        return f"{noun} type" if is_a_kind else noun, False
    identifiers = having(roles, Role.IDENTIFIER)
    for column in identifiers:
        is_numbered = column.phrase.has(NUMBERING) or column.phrase.grammar.sense is Sense.SEQUENCE
        is_main = column.size > SHORT_TABLE or column is columns[0] or (label is None and column is identifiers[0])
        if column.is_unique and is_numbered and is_main and (noun := thing_named(column)):
            return noun, False
    if is_fixture_list(columns):
        return "match" if any(column.phrase.head == "surface" for column in columns) else "game", True
    if sum(bool(column.phrase.question) for column in columns) > 2:
        return "respondent", True
    if len(key) == 1 and roles[key[0]] is Role.TIME and (noun := _period(key[0], roles)):
        return noun, False
    if len(key) > 1 and all(roles[column] is Role.TIME for column in key):
        parts = {"day" if column.phrase.head == "date" else column.phrase.head for column in key}
        return next(
            (part for part in ("minute", "hour", "day", "week", "month", "quarter") if part in parts), ""
        ), False
    is_tally = label is None and any(column.phrase.words in _TALLIES for column in having(roles, Role.MEASURE))
    if is_full_grid(key) or is_tally:
        return "", False
    noun = next(filter(None, (_subject(title, roles) for title in titles)), "")
    noun = noun or _by_its_columns(roles, label, key)
    return noun, bool(noun)


def _by_its_columns(roles: Roles, label: Evidence | None, key: Sequence[Evidence]) -> str:
    if label is None:  # a list with namesakes, which a number tells apart
        is_numbered = len(key) == 1 and roles[key[0]] is Role.IDENTIFIER and key[0].phrase.words == ("number",)
        named = [c for c in having(roles, Role.CATEGORY) if c.phrase.head == "name" and c.distinct > 0.9 * c.size]
        if is_numbered and named:
            return thing_named(named[0])
        if next(iter(roles)).size < SHORT_TABLE or any(column.phrase.has(_SUMMARIES) for column in roles):
            return ""  # the rows may be groups
    elif label.phrase.words not in (("name",), ("full", "name")):
        return ""
    headers = " | ".join(" ".join(column.phrase.words) for column in roles)
    nouns = (noun for noun, signs in _SIGNS.items() if all(re.search(rf"\b({sign})\b", headers) for sign in signs))
    return next((noun for noun in nouns if not _recurs(noun, roles)), "")


def _may_be_chance(label: Evidence, roles: Roles) -> bool:
    """Whether it only happens to be unique, as a driver's team may be in a short list of seasons."""
    if label.size >= SHORT_TABLE or label.phrase.head in _EVENTS or label.phrase.has(NAMING):
        return False
    before = (c for c in takewhile(lambda column: column is not label, roles) if not is_an_aside(c))
    return any(column.is_unique and roles[column] in (Role.TIME, Role.CATEGORY, Role.LABEL) for column in before)


def _period(time: Evidence, roles: Roles) -> str:
    """The step of a regular series. Rows that merely have distinct dates are events of some other name."""
    if time.size < 3 or any(column.distinct > time.size / 2 for column in having(roles, Role.LABEL, Role.CATEGORY)):
        return ""
    if time.phrase.words in (("year",), ("season",), ("decade",), ("quarter",), ("month",), ("week",), ("hour",)):
        return time.phrase.words[0]
    if time.is_number:
        return "year" if is_years(time) else ""
    if (grain := time.column.grain) not in (Grain.DAY, Grain.MOMENT, Grain.TIME_OF_DAY, Grain.MONTH):
        return "year" if grain is Grain.SPLIT_YEAR else str(grain)
    starts = [date.start for date, _ in time.stats.ends(-1, FIRST_ROWS)]
    steps = [(later - earlier) / timedelta(days=1) for earlier, later in pairwise(starts)]
    noun = _STEPS.get(median_low(steps), "")
    return noun if sum(_STEPS.get(step) == noun for step in steps) > 0.55 * len(steps) else ""


def _subject(title: str, roles: Roles) -> str:
    """The things that a caption or a file's name lists: "flight" for "nyc_flights_2013"."""
    words = [word for word in phrase_of(title).words if word.isalpha()]
    if not {"by", "per", "and", "vs"}.isdisjoint(words):
        return ""
    words = words[2:] if words[:2] == ["list", "of"] else words
    words = [word for word in takewhile(lambda word: word not in PREPOSITIONS, words) if word not in _FILE_WORDS]
    if not words or not is_plural(words[-1]) or words[-1] in TIME_UNITS or not is_thing(noun := singular(words[-1])):
        return ""
    if noun in _OCCASIONS and having(roles, Role.LABEL):  # their tables list those who took part
        return ""
    if noun == words[-1] and noun not in ("series", "species"):  # "diabetes"
        return ""
    is_counted = any(
        column.phrase.head in (words[-1], "count") or column.phrase.words == (noun,)
        for column in having(roles, Role.MEASURE)
    )
    return "" if is_counted or _recurs(noun, roles) else noun


def _recurs(noun: str, roles: Roles) -> bool:
    """Whether each of these things has several rows, which are then about something else: a boxer's bouts."""
    for column, role in roles.items():
        is_shared = role is Role.CATEGORY and column.distinct < 0.9 * column.size
        names_it = {singular(word) for word in column.phrase.words} - NAMING - _FILE_WORDS == {noun}
        is_repeated_id = role is Role.IDENTIFIER and column.phrase.has(NUMBERING) and not column.is_unique
        if names_it and (is_shared or is_repeated_id):
            return True
    return any(map(_repeats_names, having(roles, Role.CATEGORY)))


def _repeats_names(column: Evidence) -> bool:
    """More often than namesakes would, which are rare in a short list."""
    is_own_name = column.phrase.words == ("name",) or (column.phrase.head == "name" and not thing_named(column))
    most = NEARLY_UNIQUE if column.size < _LONG_LIST and column.distinct > column.size / 2 else 0.8
    return is_own_name and column.distinct < most * column.size
