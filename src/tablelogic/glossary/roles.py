"""The role of each column."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tablelogic.english.words import is_plural, word_set
from tablelogic.glossary.amounts import is_rank, names_an_amount
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.headers import Sense
from tablelogic.glossary.meanings import Role
from tablelogic.glossary.phrasing import Phrase
from tablelogic.tables.columns import ColumnType
from tablelogic.tables.dates import DATE_ORDERS, YEAR, read_date
from tablelogic.tables.periods import header_period
from tablelogic.tables.stats import FIRST_ROWS
from tablelogic.tables.time_values import Date

NEARLY_UNIQUE = 0.98  # two people may share a name
_MOST_CODES = 7
_MOST_LEVELS = 30
_MOST_NAMES = 20
_MOST_SOURCES = 15  # of energy, traffic or leads
_FEW_LISTS = 0.03
SHORT_TABLE = 30

NUMBERING = word_set("id no number # code key index uuid guid identifier")
_IDENTIFIERS = NUMBERING | word_set(
    "zip zipcode postcode postal fips phone telephone tel mobile fax isbn issn sku upc ean barcode ssn iban ref "
    "reference account ticket invoice serial version bib iso abbreviation email hash lane"
)
_CLASSES = word_set(
    "class type group category cluster grade tier level stage phase zone sex status kind segment division race "
    "priority severity code origin education weekday period wave cohort condition treatment block batch set floor"
)
# Things that are known by their number.
_NUMBERED = word_set(
    "flight train trip order transaction case user subject participant session sensor device machine ward tract "
    "precinct room seat gate lot plot site"
)
# A few of these are compared by their IDs, as they often have no names.
_SITES = word_set("sensor device machine server store shop branch station site warehouse plant")
_CALENDAR = {"month": (1, 12), "quarter": (1, 4), "week": (0, 53), "day": (1, 366), "hour": (0, 24), "minute": (0, 59)}
_YEARS = word_set("year season cycle decade vintage fy time period date")
_REMARKS = word_set("note notes comment comments description remarks summary text message review details reason")
_CITATIONS = word_set("citation citations footnote footnotes attribution provenance")
_LATITUDES, _LONGITUDES = word_set("latitude lat"), word_set("longitude long lon")
_NO_FOR = {"yes": "no", "y": "n", "true": "false", "t": "f", "on": "off", "ja": "nein", "oui": "non", "si": "no"}
_TICKS = word_set("yes y true x ✓ ✔ checked")
_LINK = re.compile(
    r"(?i)(https?://|www\.)\S+|\S+\.(png|jpe?g|gif|svg|pdf|html?)|(multi)?(point|polygon) ?\(.*|[{\[].*[]}]"
)
_POSITION = re.compile(r"\(?-?\d+\.\d{3,}, ?-?\d+\.\d{3,}\)?")
_SEPARATOR = re.compile(r"[/,;|]")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_CODE = re.compile(r"(?=.*\d)[\w#+./:-]+|[\d ()+.-]{7,}|[A-Z]+ ?[\d/. -]{3,}")
# "18-24" and the score "2:1", but not the duration "1:30".
_RANGE = re.compile(r"\D{0,2}[\d,.]{1,7} ?([-–]|:(?![0-5]\d\b)|to) ?\D?[\d,.]{1,7}\D{0,8}|\d+\+")


class RoleGuess(NamedTuple):
    role: Role
    is_guess: bool = False


COUNTED_FROM_AN_EPOCH = RoleGuess(Role.IGNORE, True)
"""For a spreadsheet's day numbers and for Unix time."""


def roles_of(columns: Sequence[Evidence]) -> list[RoleGuess]:
    periods = periods_across(columns)
    verdicts = {column: RoleGuess(Role.MEASURE) if column in periods else _role(column) for column in columns}
    texts = [column for column in columns if column.is_text and verdicts[column].role in (Role.LABEL, Role.CATEGORY)]
    names = [column for column in texts if not _looks_coded(column)][:_MOST_NAMES]
    for column, verdict in verdicts.items():
        if _stands_for_a_name(column, verdict, names) or (is_rank(column) and _is_alphabetical(column, names)):
            verdicts[column] = RoleGuess(Role.IDENTIFIER)
        elif verdict.role in (Role.CATEGORY, Role.FLAG) and _is_provenance(column, columns):
            verdicts[column] = RoleGuess(Role.IGNORE)
        elif verdict == (Role.LABEL, True) and column is not texts[0]:
            verdicts[column] = RoleGuess(Role.CATEGORY, True)  # in a short table any column may be unique by chance
    return list(verdicts.values())


def periods_across(columns: Sequence[Evidence]) -> dict[Evidence, Date]:
    """The columns of amounts whose headers are periods. Beside a Q5, Q1 is a question."""
    has_questions = any(re.fullmatch(r"(?i)q(5|\d\d)", column.header) for column in columns)
    return {
        column: period
        for column in columns
        if column.is_number and (period := header_period(column.header)) and (period.has_year or not has_questions)
    }


def years_across(measures: Sequence[Evidence]) -> dict[Evidence, str]:
    """The columns whose headers differ from another's only in a year, as "votes 2019" does from "votes 2023"."""
    runs: dict[tuple[str, ...], dict[Evidence, str]] = {}
    for column in measures:
        words = column.phrase.words
        if len(years := list(filter(YEAR.fullmatch, words))) == 1 and len(words) > 1 and not column.phrase.question:
            runs.setdefault(tuple(word for word in words if word not in years), {})[column] = years[0]
    return {
        column: year for run in runs.values() if len(set(run.values())) == len(run) > 1 for column, year in run.items()
    }


def yes_of(column: Evidence) -> str:
    """The cell that means yes, if the column is one of yes and no."""
    if column.is_number:
        return column.spelling(1) if 1 in column.counts and column.counts.keys() <= {0, 1} else ""
    if not column.is_text or column.distinct > 2:
        return ""
    for value in column.counts:
        others = column.counts.keys() - {value}
        if others and others <= {
            _NO_FOR.get(value),
            f"not{value}",
            f"non{value}",
            f"non-{value}",
            f"no{value}",
            f"un{value}",
        }:
            return column.spelling(value)
        # A survey's tick box holds its own option, or nothing.
        is_option = (
            column.filled < column.size and len(value) > 2 and column.header.casefold().replace(" ", "").endswith(value)
        )
        if not others and (value in _TICKS or is_option):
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


def has_leading_zeros(column: Evidence) -> bool:
    return any(re.fullmatch(r"0\d{2,}|\+\d{9,}", cell) for cell in column.spellings)


def is_row_number(column: Evidence) -> bool:
    return (
        column.is_whole
        and column.size > 2
        and column.greatest - column.least == column.size - 1
        and column.is_unique
        and column.is_sorted
    )


def is_years(column: Evidence) -> bool:
    return column.is_whole and column.is_within(1000, 2200) and column.column.sample is None


def _role(column: Evidence) -> RoleGuess:
    if not column.filled:
        return RoleGuess(Role.IGNORE)
    if column.column.type is ColumnType.DATE:
        return RoleGuess(Role.TIME)
    if column.column.type is ColumnType.DURATION:
        return RoleGuess(Role.MEASURE)
    is_site = column.phrase.words[1:] == ("id",) and column.phrase.words[0] in _SITES
    if is_site and column.distinct <= min(_MOST_LEVELS, column.filled / 10):
        return RoleGuess(Role.CATEGORY, True)
    return _role_of_text(column) if column.is_text else _role_of_numbers(column)


def _role_of_numbers(column: Evidence) -> RoleGuess:
    phrase, sense = column.phrase, column.phrase.grammar.sense
    is_amount = names_an_amount(phrase)
    if _is_coordinate(column):
        return RoleGuess(Role.IGNORE)
    if (sample := column.column.sample) is not None:
        is_decade = sample.suffix == "s" and all(value % 10 == 0 and value > 1000 for value in column.counts)
        is_class = is_decade or (sample.suffix == "th" and not is_rank(column))
        return RoleGuess(Role.CATEGORY if is_class else Role.MEASURE)
    if time := _as_time(column):
        return time
    if names_an_identifier(phrase) and column.least >= 0 and (column.is_whole or phrase.head in ("version", "code")):
        is_class = phrase.head in ("code", "number") and _repeats(column, _MOST_CODES)
        return RoleGuess(Role.CATEGORY if is_class else Role.IDENTIFIER, is_class)
    if yes_of(column) and phrase.head not in ("sex", "gender"):
        # In a short table a count may happen never to pass 1, and 1.0000 is a probability.
        is_chance = (is_amount and column.size < 50) or len(yes_of(column)) > len("1.00")
        if not is_chance and (column.distinct == 2 or column.size > 9):
            return RoleGuess(Role.FLAG, is_amount)
        return RoleGuess(Role.MEASURE, not is_amount)
    if not column.is_whole or is_rank(column):
        return RoleGuess(Role.MEASURE)
    if phrase.head in _CLASSES or phrase.grammar.is_category or phrase.head in ("day",) or sense is Sense.SEQUENCE:
        if _repeats(column, _MOST_LEVELS) and column.is_within(0, 999):
            return RoleGuess(Role.CATEGORY)
        is_serial = column.is_unique and column.is_sorted and column.greatest - column.least < 2 * column.size
        if is_serial or (sense is Sense.SEQUENCE and column.is_within(0, 999)):
            return RoleGuess(Role.IDENTIFIER if column.is_unique else Role.CATEGORY, True)
    is_thing = len(phrase.words) == 1 and (phrase.head in _NUMBERED or bool(phrase.grammar.entity))
    if is_thing and column.least >= 0 and column.size > SHORT_TABLE and phrase.head != "peak":
        if _repeats(column, 2 * _MOST_LEVELS):
            return RoleGuess(Role.CATEGORY, True)
        if phrase.head in _NUMBERED or column.distinct < column.filled / 3:
            return RoleGuess(Role.IDENTIFIER, True)
    if not is_amount and (_numbers_rows(column) or _is_serial_number(column)):
        return RoleGuess(Role.IDENTIFIER, bool(phrase.words))
    if _is_small_code(column):
        return RoleGuess(Role.CATEGORY, True)
    return RoleGuess(Role.MEASURE, not is_amount and not phrase.is_clear)


def _is_coordinate(column: Evidence) -> bool:
    phrase = column.phrase
    if phrase.has(word_set("easting northing coordinate coord coords")):
        return True
    return not (column.is_whole or (column.column.sample and column.column.sample.unit == "%")) and (
        (phrase.has(_LATITUDES) and column.is_within(-90, 90))
        or (phrase.has(_LONGITUDES) and phrase.words[1:2] != ("term",) and column.is_within(-180, 360))
    )


def _as_time(column: Evidence) -> RoleGuess | None:
    phrase = column.phrase
    if phrase.question or phrase.unit:
        return None
    head = phrase.words[0] if phrase.words[1:] in (("id",), ("number",), ("no",)) else phrase.head
    is_rate = "per" in phrase.words
    if (head in _YEARS or phrase.grammar.sense is Sense.DATE) and not is_rate:
        if is_years(column) or (head in ("year", "date", "time") and column.is_within(1700, 2200)):
            return RoleGuess(Role.TIME)
        if head == "year" and column.is_whole and column.is_within(-5000, 2200):
            return RoleGuess(Role.TIME, True)
        if column.least > (10_000 if head in ("date", "timestamp") else 10**9):
            return COUNTED_FROM_AN_EPOCH
    if phrase.words[:1] in (("day",), ("date",)) and phrase.words[-1] in ("week", "month"):
        return RoleGuess(Role.CATEGORY if phrase.words[-1] == "week" else Role.TIME)
    if head in _CALENDAR and not is_rate and column.is_whole and column.is_within(*_CALENDAR[head]):
        return RoleGuess(Role.TIME)
    is_plain = not any("," in cell for cell in column.spellings)
    if is_years(column) and column.is_within(1850, 2040) and is_plain and column.size > 3:
        return None if names_an_amount(phrase) or names_an_identifier(phrase) else RoleGuess(Role.TIME, True)
    return None


def _repeats(column: Evidence, most: int) -> bool:
    return column.stats.variety <= min(most, column.filled / 2)


def _numbers_rows(column: Evidence) -> bool:
    is_unnamed = not column.phrase.words or column.phrase.words[0] in ("unnamed", "row", "column")
    if is_unnamed and column.is_unique and column.least >= 0:
        return True
    return is_row_number(column) and (column.size > 9 or not column.phrase.is_clear or column.least in (0, 1))


def _is_serial_number(column: Evidence) -> bool:
    """Long numbers of one width, none of them twice, under a header that does not say what they measure."""
    widths = {len(cell) for cell in column.spellings}
    if len(widths) > 1 or column.distinct < column.filled or column.share(str.isdigit) < 1:
        return False
    (width,) = widths
    is_thing = column.phrase.grammar.is_category or column.phrase.head in _NUMBERED
    return width > 14 or (width > 3 and is_thing) or (width > 4 and column.filled > 30 and not column.phrase.is_clear)


def _is_small_code(column: Evidence) -> bool:
    """A few small numbers, each many times over: a class, a point on a scale, an engine's cylinders."""
    phrase = column.phrase
    if not column.is_within(-3, 12) or column.filled < max(30, 5 * column.distinct):
        return False
    if phrase.question:
        return True
    is_counted = phrase.grammar.sense is Sense.COUNT
    if column.distinct > _MOST_CODES or (names_an_amount(phrase) and not is_counted):
        return False
    if is_counted:  # counts of events start from none or one
        return column.least > 1 and is_plural(phrase.head)
    thins_out = column.least == 0 and column.distinct > 3 and column.counts[0] == max(column.counts.values())
    return not thins_out


def _role_of_text(column: Evidence) -> RoleGuess:
    phrase = column.phrase
    if yes_of(column):
        return RoleGuess(Role.FLAG)
    if column.share(lambda cell: _LINK.fullmatch(cell) or _POSITION.fullmatch(cell)) > 0.5:
        return RoleGuess(Role.IGNORE)
    if column.share(_EMAIL.fullmatch) > 0.5 or (has_leading_zeros(column) and column.share(_CODE.fullmatch) == 1):
        return RoleGuess(Role.IDENTIFIER)
    is_varied = column.distinct > column.filled / 2
    names_each_row = column.distinct >= NEARLY_UNIQUE * column.size
    if names_an_identifier(phrase):
        is_code = column.share(_CODE.fullmatch) > 0.5
        if is_varied or (is_code and (phrase.head not in ("code", "version") or column.distinct > _MOST_LEVELS)):
            return RoleGuess(Role.IDENTIFIER)
        return RoleGuess(Role.CATEGORY, True)
    if column.column.why_text and not phrase.grammar.names_rows and column.share(_RANGE.fullmatch) < 0.2:
        return RoleGuess(_role_of_unread(column), True)
    words = sum(len(cell.split()) for cell in column.spellings) / len(column.spellings)
    is_remark = phrase.head in _REMARKS or bool(
        re.search(r"(?i)please (specify|provide|explain|describe)", column.header)
    )
    if is_remark and (is_varied or column.distinct > _MOST_LEVELS or is_plural(phrase.head)):
        return RoleGuess(Role.TEXT)
    if is_varied and words > (14 if phrase.grammar.names_rows or names_each_row else 7):
        return RoleGuess(Role.TEXT, True)
    if is_varied and column.filled > 9 and not phrase.grammar.names_rows and _is_serial_code(column):
        return RoleGuess(Role.IDENTIFIER, True)
    if names_each_row:
        return RoleGuess(Role.LABEL, column.size < SHORT_TABLE and not phrase.grammar.names_rows)
    return RoleGuess(Role.TEXT, True) if _holds_lists(column) else RoleGuess(Role.CATEGORY, is_varied)


def _holds_lists(column: Evidence) -> bool:
    """Whether cells such as "US/UK" join values that also stand alone, so that a count of "US" would fall short."""
    lists = sum(
        count
        for value, count in column.counts.items()
        if len(parts := {*_SEPARATOR.split(value)}) > 1 and 2 * len(parts & column.counts.keys()) > len(parts)
    )
    return lists > _FEW_LISTS * column.counts.total()


def _is_provenance(column: Evidence, columns: Sequence[Evidence]) -> bool:
    """Whether it says where other cells came from, or how they were coded: "GDP source", "race known"."""
    *subject, last = column.phrase.words or ("",)
    if column.phrase.question or last not in ("source", "sources", "known", "imputed"):
        return column.is_text and column.phrase.head in _CITATIONS
    others = [other for other in columns if other is not column]
    if not subject:
        is_an_end = any(other.phrase.head in ("target", "destination") for other in others)
        is_cited = column.distinct > _MOST_SOURCES or column.share(_LINK.search) > 0
        return last.startswith("source") and is_cited and not is_an_end
    if last.startswith("source"):  # in a list of payments, an income source is no citation
        cited = [other for other in others if other.is_number and other.phrase.words[: len(subject)] == (*subject,)]
        is_named = any(other.is_text and other.is_unique and other.phrase.grammar.entity for other in others)
        return subject == ["data"] or column.share(_LINK.search) > 0 or (bool(cited) and is_named)
    return any(other.phrase.head == subject[-1] for other in others)


def _is_alphabetical(rank: Evidence, names: Sequence[Evidence]) -> bool:
    if not rank.is_unique or rank.size < 10:
        return False
    ranks = rank.values[:FIRST_ROWS]
    runs = (sorted(zip(ranks, name.values[:FIRST_ROWS], strict=True)) for name in names if name.is_unique)
    return any(sum(a[1] > b[1] for a, b in pairwise(run)) <= len(ranks) / 20 for run in runs)


def _role_of_unread(column: Evidence) -> Role:
    """For numbers or dates that a stray or ambiguous cell has left as text."""
    phrase = column.phrase
    if column.share(lambda cell: any(read_date(cell, order) for order in DATE_ORDERS)) > 0.5:
        return Role.TIME
    if phrase.grammar.sense is Sense.DATE:
        return Role.TIME if column.share(YEAR.search) > 0.5 else Role.CATEGORY
    is_class = len(phrase.words) == 1 and phrase.grammar.is_category
    return (
        Role.CATEGORY if is_class or (_repeats(column, _MOST_LEVELS) and not names_an_amount(phrase)) else Role.MEASURE
    )


def _is_serial_code(column: Evidence) -> bool:
    return column.share(lambda cell: _CODE.fullmatch(cell) and not _RANGE.fullmatch(cell)) > 0.8


def _looks_coded(column: Evidence) -> bool:
    return column.share(lambda cell: len(cell) < 6 and (cell.isupper() or cell.isdigit())) > 0.9


def _stands_for_a_name(column: Evidence, verdict: RoleGuess, names: Sequence[Evidence]) -> bool:
    """Whether it is a code for what another column spells out: "AK" or 2 beside "Alaska"."""
    is_open = verdict.role in (Role.LABEL, Role.CATEGORY) or (column.is_whole and verdict == (Role.MEASURE, True))
    if not is_open or not (column.is_number or _looks_coded(column)):
        return False
    if verdict.role is Role.LABEL:
        is_named = column.phrase.grammar.names_rows or column.size < 10
        return not is_named and any(name.distinct >= NEARLY_UNIQUE * name.size for name in names)
    is_code = names_an_identifier(column.phrase) or (column.is_number and column.stats.variety > _MOST_CODES)
    return is_code and any(name.determines(column) and name.distinct == column.distinct for name in names)
