"""Infers each column's role. Its values decide first, and its header settles what they leave open."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tablelogic import lexicon
from tablelogic.english.words import is_plural, word_set
from tablelogic.glossary.amounts import is_rank, names_an_amount
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.headers import Sense
from tablelogic.glossary.meanings import Role
from tablelogic.glossary.phrasing import Phrase
from tablelogic.tables.columns import ColumnType
from tablelogic.tables.dates import YEAR, read_any_date
from tablelogic.tables.periods import header_period
from tablelogic.tables.stats import FIRST_ROWS
from tablelogic.tables.time_values import Date

NEARLY_UNIQUE = 0.98  # two people may share a name
SHORT_TABLE = 30
_MAX_CODES = 7
_MAX_LEVELS = 30
_MAX_NAME_COLUMNS = 20
_MAX_SHARE_OF_LISTS = 0.03

NUMBERING = lexicon.words("headers.numbering")
_IDENTIFIERS = NUMBERING | lexicon.words("headers.identifiers")
_CLASSES = lexicon.words("headers.classes")
_YEARS = lexicon.words("headers.years")
_REMARKS = lexicon.words("headers.remarks")
_COORDINATES = lexicon.words("headers.coordinates")
_CALENDAR = {"month": (1, 12), "quarter": (1, 4), "week": (0, 53), "day": (1, 366), "hour": (0, 24), "minute": (0, 59)}
_NO_FOR = {"yes": "no", "y": "n", "true": "false", "t": "f", "on": "off", "ja": "nein", "oui": "non", "si": "no"}
_TICKS = word_set("yes y true x ✓ ✔ checked")

_LINK = re.compile(
    r"(?i)(https?://|www\.)\S+|\S+\.(png|jpe?g|gif|svg|pdf|html?)|(multi)?(point|polygon) ?\(.*|[{\[].*[]}]"
    r"|\(?-?\d+\.\d{3,}, ?-?\d+\.\d{3,}\)?"
)
_SEPARATOR = re.compile(r"[/,;|]")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_CODE = re.compile(r"(?=.*\d)[\w#+./:-]+|[\d ()+.-]{7,}|[A-Z]+ ?[\d/. -]{3,}")
# "18-24" and the score "2:1", but not the duration "1:30".
_RANGE = re.compile(r"\D{0,2}[\d,.]{1,7} ?([-–]|:(?![0-5]\d\b)|to) ?\D?[\d,.]{1,7}\D{0,8}|\d+\+")


class RoleGuess(NamedTuple):
    role: Role
    is_guess: bool = False


COUNTED_FROM_AN_EPOCH = RoleGuess(Role.IGNORE, True)
"""For dates that are saved as numbers, in a way that the reader could not settle."""


def roles_of(columns: Sequence[Evidence]) -> list[RoleGuess]:
    """Infer a role for each column, in the light of the others."""
    periods = periods_across(columns)
    guesses = {column: RoleGuess(Role.MEASURE) if column in periods else _role(column) for column in columns}
    texts = [column for column in columns if column.is_text and guesses[column].role in (Role.LABEL, Role.CATEGORY)]
    names = [column for column in texts if not _looks_coded(column)][:_MAX_NAME_COLUMNS]
    for column, guess in guesses.items():
        is_index = column is columns[0] and guess.role is Role.MEASURE and column not in periods and _is_index(column)
        if is_index or _is_code_for_a_name(column, guess, names) or _is_alphabetical_rank(column, names):
            guesses[column] = RoleGuess(Role.IDENTIFIER)
        elif guess.role is Role.CATEGORY and _is_provenance(column, columns):
            guesses[column] = RoleGuess(Role.IGNORE)
        elif guess == (Role.LABEL, True) and column is not texts[0]:
            guesses[column] = RoleGuess(Role.CATEGORY, True)  # in a short table any column may be unique by chance
    return list(guesses.values())


def periods_across(columns: Sequence[Evidence]) -> dict[Evidence, Date]:
    """Return the numeric columns whose headers are periods. Beside a Q5, Q1 is a question and no quarter."""
    has_questions = any(re.fullmatch(r"(?i)q(5|\d\d)", column.header) for column in columns)
    return {
        column: period
        for column in columns
        if column.is_number and (period := header_period(column.header)) and (period.has_year or not has_questions)
    }


def years_across(measures: Sequence[Evidence]) -> dict[Evidence, str]:
    """Return the columns whose headers differ from another's only in a year, each with that year."""
    runs: dict[tuple[str, ...], dict[Evidence, str]] = {}
    for column in measures:
        words = column.phrase.words
        if len(years := list(filter(YEAR.fullmatch, words))) == 1 and len(words) > 1 and not column.phrase.question:
            runs.setdefault(tuple(word for word in words if word not in years), {})[column] = years[0]
    return {
        column: year for run in runs.values() if len(set(run.values())) == len(run) > 1 for column, year in run.items()
    }


def yes_of(column: Evidence) -> str:
    """Return the cell that means yes, or "" if the column is not one of yes and no."""
    if column.is_number:
        return column.spelling(1) if 1 in column.counts and column.counts.keys() <= {0, 1} else ""
    if not column.is_text or column.distinct > 2:
        return ""
    for value in column.counts:
        others = column.counts.keys() - {value}
        denials = {_NO_FOR.get(value), *(prefix + value for prefix in ("not", "non", "non-", "no", "un"))}
        # A survey's tick box holds its own option, or nothing.
        is_option = len(value) > 2 and column.header.casefold().replace(" ", "").endswith(value)
        is_ticked = value in _TICKS or (is_option and column.filled < column.size)
        if others <= denials if others else is_ticked:
            return column.spelling(value)
    return ""


def names_an_identifier(phrase: Phrase) -> bool:
    words = phrase.words
    if phrase.question or not words or phrase.unit:
        return False
    if words[-1] == "id" or (words[0] == "id" and len(words) < 3):
        return True
    if words[0] in ("number", "no", "#") and len(words) > 1:
        return words[1] == "in" or words[1].isdigit()  # "no. in series", but not "number employed"
    if words[-1] == "index":
        return words[:-1] in ((), ("row",))
    return phrase.head in _IDENTIFIERS and phrase.head == words[-1] and len(words) < 5


def is_years(column: Evidence) -> bool:
    return column.is_whole and column.is_within(1000, 2200) and column.column.sample is None


def _role(column: Evidence) -> RoleGuess:
    if not column.filled:
        return RoleGuess(Role.IGNORE)
    if column.column.type is ColumnType.DATE:
        return RoleGuess(Role.TIME)
    if column.column.type is ColumnType.DURATION:
        return RoleGuess(Role.MEASURE)
    if names_an_identifier(column.phrase) and column.stats.variety <= min(_MAX_LEVELS, column.filled / 10):
        return RoleGuess(Role.CATEGORY, True)  # a few stores or sensors, which are known by their IDs
    return _role_of_text(column) if column.is_text else _role_of_numbers(column)


def _role_of_numbers(column: Evidence) -> RoleGuess:
    phrase, is_amount = column.phrase, names_an_amount(column.phrase)
    if (sample := column.column.sample) is not None:
        is_decade = sample.suffix == "s" and all(value % 10 == 0 and value > 1000 for value in column.counts)
        is_class = is_decade or (sample.suffix == "th" and not is_rank(column))
        return RoleGuess(Role.CATEGORY if is_class else Role.MEASURE)
    if phrase.has(_COORDINATES) and not column.is_whole and (not is_amount or phrase.words[-1] in _COORDINATES):
        return RoleGuess(Role.IGNORE)
    if time := _as_time(column):
        return time
    if names_an_identifier(phrase) and column.least >= 0 and (column.is_whole or phrase.head in ("version", "code")):
        return RoleGuess(Role.IDENTIFIER)
    if yes_of(column) and phrase.head not in ("sex", "gender"):
        # In a short table a count may happen never to pass 1, and 1.0000 is a probability.
        is_chance = (is_amount and column.size < 50) or len(yes_of(column)) > len("1.00")
        if not is_chance and (column.distinct == 2 or column.size > 9):
            return RoleGuess(Role.FLAG, is_amount)
        return RoleGuess(Role.MEASURE, not is_amount)
    if not column.is_whole or is_rank(column):
        return RoleGuess(Role.MEASURE)
    if _numbers_the_rows(column):
        return RoleGuess(Role.IDENTIFIER)
    is_class = phrase.head in _CLASSES or phrase.grammar.is_category or phrase.grammar.sense is Sense.SEQUENCE
    if is_class and not is_amount and column.least >= 0:
        is_few = column.stats.variety <= min(_MAX_LEVELS, column.filled / 2)
        return RoleGuess(Role.CATEGORY if is_few else Role.IDENTIFIER, True)
    if not is_amount and _is_serial_number(column):
        return RoleGuess(Role.IDENTIFIER, True)
    if _is_small_code(column) or (not is_amount and _is_code_list(column)):
        return RoleGuess(Role.CATEGORY, True)
    return RoleGuess(Role.MEASURE, not is_amount)


def _as_time(column: Evidence) -> RoleGuess | None:
    phrase = column.phrase
    if phrase.question or phrase.unit or "per" in phrase.words:
        return None
    head = phrase.words[0] if phrase.words[1:] in (("id",), ("number",), ("no",)) else phrase.head
    if head in _YEARS or phrase.grammar.sense is Sense.DATE:
        if is_years(column) or (head in ("year", "date", "time") and column.is_within(1700, 2200)):
            return RoleGuess(Role.TIME)
        if phrase.words == ("year",) and column.is_whole and column.is_within(-5000, 2200):
            return RoleGuess(Role.TIME, True)
        if column.least > (10_000 if head in ("date", "timestamp") else 10**9):
            return COUNTED_FROM_AN_EPOCH
    if phrase.words[:1] in (("day",), ("date",)) and phrase.words[-1] in ("week", "month"):
        return RoleGuess(Role.CATEGORY if phrase.words[-1] == "week" else Role.TIME)
    if head in _CALENDAR and column.is_whole and column.is_within(*_CALENDAR[head]):
        return RoleGuess(Role.TIME)
    is_plain = not any("," in cell for cell in column.spellings)
    looks_like_years = is_years(column) and column.is_within(1400, 2040) and column.greatest > 1800
    if looks_like_years and is_plain and column.size > 3 and not names_an_amount(phrase):
        return None if names_an_identifier(phrase) else RoleGuess(Role.TIME, True)
    return None


def _numbers_the_rows(column: Evidence) -> bool:
    """Return whether it runs 1, 2, 3…, whatever its header says. A few rows may do that by chance."""
    is_run = column.greatest - column.least == column.size - 1 and column.is_unique and column.is_sorted
    return is_run and (column.size > 9 or (column.size > 2 and column.least in (0, 1) and column.stats.runs(1)))


def _is_index(column: Evidence) -> bool:
    """Return whether a first column holds what is left of row numbers, or has no name."""
    if not column.is_number or column.filled < column.size or column.least < 0 or is_rank(column):
        return False
    is_unnamed = not column.phrase.words or column.phrase.words[0] in ("unnamed", "row", "column")
    rises = column.is_whole and column.size > 9 and not names_an_amount(column.phrase) and column.stats.runs(1)
    return (is_unnamed or rises) and column.is_unique


def _is_serial_number(column: Evidence) -> bool:
    """Return whether it has long numbers of one width, none of them twice."""
    widths = {len(cell) for cell in column.spellings}
    if len(widths) > 1 or column.share(str.isdigit) < 1:
        return False
    (width,) = widths
    return (width > 14 or (width > 4 and column.filled > SHORT_TABLE)) and column.distinct == column.filled


def _is_code_list(column: Evidence) -> bool:
    """Return whether it repeats a few scattered numbers of one width, such as 200, 302 and 404, not all round."""
    is_few = 1 < column.stats.variety <= min(_MAX_LEVELS, column.filled / 3) and column.chance_of_a_match > 0.1
    if not is_few or is_plural(column.phrase.head) or column.least < 100:
        return False
    is_scattered = column.greatest - column.least > 4 * column.distinct
    return is_scattered and len({*map(len, column.spellings)}) == 1 and any(value % 5 for value in column.counts)


def _is_small_code(column: Evidence) -> bool:
    """Return whether it has a few small numbers, each many times over: a class, or a point on a scale."""
    phrase = column.phrase
    if not column.is_within(-3, 12) or column.filled < max(SHORT_TABLE, 5 * column.distinct):
        return False
    if phrase.question:
        return True
    if column.distinct > _MAX_CODES or names_an_amount(phrase) or is_plural(phrase.head):
        return False
    thins_out = column.least == 0 and column.distinct > 3 and column.counts[0] == max(column.counts.values())
    return not thins_out  # as a count does


def _role_of_text(column: Evidence) -> RoleGuess:
    phrase = column.phrase
    if yes_of(column):
        return RoleGuess(Role.FLAG)
    if column.share(_LINK.fullmatch) > 0.5:
        return RoleGuess(Role.IGNORE)
    has_leading_zeros = any(re.fullmatch(r"0\d{2,}|\+\d{9,}", cell) for cell in column.spellings)
    if column.share(_EMAIL.fullmatch) > 0.5 or (has_leading_zeros and column.share(_CODE.fullmatch) == 1):
        return RoleGuess(Role.IDENTIFIER)
    is_varied = column.distinct > column.filled / 2
    names_each_row = column.distinct >= NEARLY_UNIQUE * column.size
    are_codes = column.share(lambda cell: _CODE.fullmatch(cell) and not _RANGE.fullmatch(cell)) > 0.8
    if names_an_identifier(phrase):
        return RoleGuess(Role.IDENTIFIER) if is_varied or are_codes else RoleGuess(Role.CATEGORY, True)
    if column.column.why_text and not phrase.grammar.names_rows and column.share(_RANGE.fullmatch) < 0.2:
        return RoleGuess(_role_of_unread(column), True)
    is_remark = phrase.head in _REMARKS or re.search(r"(?i)please (specify|provide|explain|describe)", column.header)
    if is_remark and (is_varied or column.distinct > _MAX_LEVELS or is_plural(phrase.head)):
        return RoleGuess(Role.TEXT)
    words = sum(len(cell.split()) for cell in column.spellings) / len(column.spellings)
    if is_varied and words > (14 if phrase.grammar.names_rows or names_each_row else 7):
        return RoleGuess(Role.TEXT, True)
    if are_codes and column.distinct > 9 and not (names_each_row and phrase.grammar.names_rows):
        is_many = is_varied or column.distinct > _MAX_LEVELS
        return RoleGuess(Role.IDENTIFIER if is_many else Role.CATEGORY, True)
    if names_each_row:
        return RoleGuess(Role.LABEL, column.size < SHORT_TABLE and not phrase.grammar.names_rows)
    return RoleGuess(Role.TEXT, True) if _holds_lists(column) else RoleGuess(Role.CATEGORY, is_varied)


def _holds_lists(column: Evidence) -> bool:
    """Return whether cells such as "US/UK" join values that also stand alone, so that a count of "US" falls short."""
    lists = sum(
        count
        for value, count in column.counts.items()
        if len(parts := {*_SEPARATOR.split(value)}) > 1 and 2 * len(parts & column.counts.keys()) > len(parts)
    )
    return lists > _MAX_SHARE_OF_LISTS * column.counts.total()


def _is_provenance(column: Evidence, columns: Sequence[Evidence]) -> bool:
    """Return whether it says where other cells came from, as "GDP source" does beside "GDP"."""
    *subject, last = column.phrase.words or ("",)
    if last not in ("source", "sources"):
        return False
    cites = any(other.is_number and other.phrase.words[: len(subject)] == (*subject,) for other in columns)
    return (bool(subject) and cites) or subject == ["data"] or column.share(_LINK.search) > 0


def _is_alphabetical_rank(rank: Evidence, names: Sequence[Evidence]) -> bool:
    if not is_rank(rank) or not rank.is_unique or rank.size < 10:
        return False
    ranks = rank.values[:FIRST_ROWS]
    runs = (sorted(zip(ranks, name.values[:FIRST_ROWS], strict=True)) for name in names if name.is_unique)
    return any(sum(a[1] > b[1] for a, b in pairwise(run)) <= len(ranks) / 20 for run in runs)


def _role_of_unread(column: Evidence) -> Role:
    """Return the role of numbers or dates that ambiguous cells have left as text."""
    phrase = column.phrase
    if column.share(read_any_date) > 0.5:
        return Role.TIME
    if phrase.grammar.sense is Sense.DATE:
        return Role.TIME if column.share(lambda cell: YEAR.search(re.sub("[.,]", "", cell))) > 0.5 else Role.CATEGORY
    is_few = column.stats.variety <= min(_MAX_LEVELS, column.filled / 2)
    is_amount = names_an_amount(phrase) or phrase.grammar.sense is Sense.COUNT
    return Role.CATEGORY if phrase.grammar.is_category or (is_few and not is_amount) else Role.MEASURE


def _looks_coded(column: Evidence) -> bool:
    return column.share(lambda cell: len(cell) < 9 and (cell.isupper() or cell.isdigit())) > 0.9


def _is_code_for_a_name(column: Evidence, guess: RoleGuess, names: Sequence[Evidence]) -> bool:
    """Return whether another column spells it out, as "Alaska" does "AK" or 2."""
    is_open = guess.role in (Role.LABEL, Role.CATEGORY) or (column.is_whole and guess == (Role.MEASURE, True))
    if not is_open or not (column.is_number or _looks_coded(column)):
        return False
    if guess.role is Role.LABEL:
        is_named = column.phrase.grammar.names_rows or column.size < 10
        return not is_named and any(name.distinct >= NEARLY_UNIQUE * name.size for name in names)
    is_code = column.is_number or names_an_identifier(column.phrase) or column.stats.variety > _MAX_CODES
    return is_code and any(name.determines(column) and name.distinct == column.distinct for name in names)
