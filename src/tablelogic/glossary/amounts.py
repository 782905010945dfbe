"""What a measure counts, and whether it adds up."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import Any

from tablelogic.english.words import is_plural, word_set
from tablelogic.glossary.dictionary import is_common_word
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.headers import Sense
from tablelogic.glossary.meanings import Aggregate
from tablelogic.glossary.phrasing import Phrase
from tablelogic.glossary.units import TIME_UNITS, bracketed_unit, is_money, is_scale, is_unit, scale_of, unit_of_cells
from tablelogic.tables.columns import ColumnType
from tablelogic.tables.periods import header_period
from tablelogic.tables.stats import FIRST_ROWS

_MONEY = word_set(
    "sales revenue revenues profit profits cost costs amount earnings winnings expenses expense spend spending "
    "expenditure budget gross exports imports donation donations tip tax funding money subtotal"
)
# What happens during a period, so that periods add up.
_FLOWS = _MONEY | word_set(
    "quantity count ridership traffic production generation units orders transactions visits visitors views clicks "
    "impressions downloads sessions signups conversions purchases returns refunds bookings calls tickets requests "
    "errors complaints trips rides flights passengers arrivals departures births deaths cases admissions injuries "
    "fatalities accidents crashes incidents murders crimes arrests votes goals points wins losses draws games matches "
    "assists runs medals"
)
PAYMENTS = word_set("donation order invoice transaction payment purchase sale loan claim expense grant contract")
# What is there at a moment.
_STOCKS = word_set(
    "population headcount workforce force staff employment enrollment enrolment inventory stock balance capacity "
    "assets debt membership circulation area gdp"
)
# Totals in some tables, and in others figures for each head, mile or unit. Totals differ far more from row to row.
_TOTALS_OR_RATES = word_set("volume output consumption emissions capacity area gdp inventory")
_AT_ONE_PLACE = word_set("precipitation rainfall rain snowfall")
_FATES = word_set(
    "employed unemployed killed injured wounded infected confirmed recovered tested vaccinated enrolled admitted "
    "arrested sold shipped ordered delivered returned produced allocated registered completed cancelled canceled"
)
_LEVELS = word_set(
    "/ average mean median per % percent percentage rate ratio share index score rating price probability odds "
    "minimum maximum peak record high low highest lowest best margin change growth difference deviation error "
    "density age temperature speed unit level stars percentile"
)
_OTHER_AMOUNTS = word_set(
    "total value size weight height length width depth distance duration salary wage income pay fare fee discount "
    "mass pressure elevation frequency delay attendance crowd immigration unemployment inflation"
)
AMOUNTS = _FLOWS | _STOCKS | _TOTALS_OR_RATES | _AT_ONE_PLACE | _LEVELS | _OTHER_AMOUNTS
_GENERIC = word_set("value values data observation obs amount figure estimate")
_KINDS_OF_VALUE = word_set("unit units indicator measure metric variable series statistic element")
# Other rates may be per thousand, or per hour.
_PERCENTAGE = re.compile(
    r"(?!.*\b(per|price|of)\b)(.* )?(share|turnout|relative humidity|(unemployment|employment|inflation|interest|tax|"
    r"literacy|poverty|graduation|conversion|churn|bounce|retention|attrition|vacancy|occupancy|participation|"
    r"completion|response|success|pass|win|obesity|vaccination) rate)"
)
_LARGEST_FRACTION = 2  # a ratio may pass 1 a little
_MEDALS = word_set("gold silver bronze")
_LONGEST_SEASON = 170
_ROWS_TRIED = 5000
_LONG_RUN = 20
_MOSTLY_WHOLE = 0.7  # some counts are estimates
_MOST_GROUPS = 40


def names_an_amount(phrase: Phrase) -> bool:
    if phrase.question:
        return bool(re.match(r"(?i)how (many|old)", phrase.question))
    return (
        bool(phrase.unit)
        or phrase.grammar.sense is Sense.COUNT
        or phrase.head in AMOUNTS
        or phrase.words[:1] == ("number",) != phrase.words
    ) and phrase.head != "level"


def names_a_total(phrase: Phrase) -> bool:
    """Whether it is money or a count, so that "m" after it is a million and not a metre."""
    is_count = phrase.grammar.sense is Sense.COUNT and not is_unit(phrase.head)
    return is_count or phrase.head in (_FLOWS | _STOCKS) - {"area", "capacity", "total"}


def is_generic(phrase: Phrase) -> bool:
    """Whether the header leaves it to another column to say what is measured."""
    return bool(phrase.words) and _GENERIC.issuperset(phrase.words)


def says_what_is_measured(column: Evidence) -> bool:
    return (column.is_text and not _KINDS_OF_VALUE.isdisjoint(column.phrase.words[:1])) or (
        column.is_text and column.phrase.head in ("indicator", "metric")
    )


def is_rank(column: Evidence) -> bool:
    is_named = column.phrase.grammar.sense is Sense.RANK and not column.phrase.question
    if column.column.sample is not None:
        return column.column.sample.suffix == "th" and (is_named or column.least < 10)
    return is_named and column.is_within(0, 1e6) and column.stats.count(0) <= 1


def is_headcount(column: Evidence) -> bool:
    """Whether it counts those that its header, a participle, is true of."""
    return column.is_whole and column.least >= 0 and " ".join(column.phrase.words) in _FATES and not column.phrase.unit


def makes_a_hundred(column: Evidence) -> bool:
    return column.is_within(0, 100) and abs(column.stats.total - 100) < 1


def is_tallied(plural: str) -> bool:
    """Whether they are events, such as complaints, that a table gives counts of."""
    return plural in _FLOWS - _MONEY and is_plural(plural)


def unit_of(column: Evidence) -> str:
    phrase = column.phrase
    if unit := unit_of_cells(column.column):
        return unit
    if len(phrase.unit) == 1 and names_a_total(phrase) and (scale := scale_of(phrase.unit.lower())):
        return scale
    if phrase.unit == "%" or (not phrase.unit and phrase.has(word_set("% percent percentage"))):
        # Fractions often stand under such a header, and 0.4 must not be said as 0.4%.
        return "" if column.is_within(-1, 1) else "%"
    is_percentage = _PERCENTAGE.fullmatch(" ".join(word for word in phrase.words if not word.isdigit()))
    if not phrase.unit and is_percentage and column.is_within(0, 100) and column.greatest > _LARGEST_FRACTION:
        return "%"
    return phrase.unit


def unit_beside(column: Evidence, groups: Sequence[Evidence], is_the_value: bool) -> str:
    """The unit that another column gives, if the same in every row. `is_the_value` if nothing else is measured."""
    for group in groups[:_MOST_GROUPS]:
        is_general = is_the_value and group.phrase.words in (("unit",), ("units",), ("measure",))
        if group.distinct == 1 and group.is_text and (is_general or _gives_unit(group, column)):
            cell = group.spellings[0]
            unit = "%" if re.match(r"PC(_|$)|(?i:per ?cent(age)? of )", cell) else bracketed_unit(cell)
            if unit and not (unit == "%" and column.is_within(-1, 1)) and unit not in ("K", "k", "M", "B", "m"):
                return unit
    return ""


def counted_by(column: Evidence, unit: str) -> str:
    """The plural that fits "9 ___", if the column counts things."""
    phrase = column.phrase
    if not column.is_number or column.least < 0 or (unit and not is_scale(unit)) or phrase.question:
        return ""
    spoken = [word for word in phrase.spoken if word != "total"] or list(phrase.spoken)
    if len(spoken) > 1 and spoken[0] in ("number", "no", "#", "count"):
        things = spoken[1 + (spoken[1] == "of") :]
        return " ".join(things) if any(map(is_plural, things)) and "per" not in things else ""
    is_whole = (
        column.share(lambda cell: (value := column.column.read(cell)) == value.to_integral_value()) > _MOSTLY_WHOLE
    )
    if not (is_whole or unit) or phrase.has(_LEVELS) or is_unit(phrase.head):
        return ""
    if phrase.grammar.sense is not Sense.COUNT or not is_common_word(phrase.head):
        return ""
    if is_plural(phrase.head):
        is_a_code = len(phrase.head) < 4 and phrase.head.endswith("s")
        return "" if is_a_code else " ".join(spoken)
    if len(spoken) > 1 or column.least > (10 if phrase.head in _MEDALS else _LONGEST_SEASON):
        return ""  # the price of gold, say
    return f"{phrase.head} medals" if phrase.head in _MEDALS else phrase.grammar.counted


def aggregate_of(
    column: Evidence, unit: str, groups: Sequence[Evidence], key: Sequence[Evidence], time: Evidence | None
) -> tuple[Aggregate, bool]:
    """How the measure is summarised, and whether that is a guess. `groups` are the table's categories."""
    phrase = column.phrase
    if is_rank(column) or _is_running(phrase) or _mixes_units(column, groups):
        return Aggregate.NONE, False
    if unit == "%" and phrase.head == "share" and len(key) == 1 and key[0] is not time and makes_a_hundred(column):
        return Aggregate.SUM, False
    is_per_head = "per" in phrase.remark.split()
    if (
        phrase.has(_LEVELS)
        or is_per_head
        or unit in ("%", *TIME_UNITS)
        or "/" in unit
        or column.column.type is ColumnType.DURATION
    ):
        return Aggregate.MEAN, False
    is_count = bool(counted_by(column, unit)) or (column.is_whole and phrase.words[:1] == ("number",))
    is_count |= is_headcount(column)
    is_flow = phrase.head in _FLOWS or (phrase.head == "total" and (is_money(unit) or len(phrase.words) == 1))
    is_flow |= phrase.head in ("value", "total") and phrase.words[0] in PAYMENTS
    is_stock = phrase.head in _STOCKS
    is_series = time is not None and time in key
    if phrase.head in _AT_ONE_PLACE:
        return Aggregate.SUM if is_series and len(key) == 1 else Aggregate.MEAN, True
    if phrase.head in _TOTALS_OR_RATES:
        if not (is_series and len(key) == 1 and column.is_whole) and not _varies_widely(column):
            return Aggregate.MEAN, True
        is_flow = not is_stock
    is_flow |= is_count and phrase.words[0] == "new"
    if not (is_count or is_flow or is_stock):
        return Aggregate.MEAN, phrase.head not in _OTHER_AMOUNTS
    if any(group.determines(column) for group in groups[:_MOST_GROUPS]):
        return Aggregate.MEAN, True  # a sum would count things twice
    if not is_series and not is_stock and column.filled > _LONG_RUN and column.least > column.greatest * 6 / 10:
        return Aggregate.MEAN, True  # marks out of 100, say
    series = [part for part in key if part is not time] if is_series else sorted(groups, key=lambda g: g.distinct)[-1:]
    if time is not None and is_count and not is_stock and _never_falls(column, time, series):
        return Aggregate.NONE, True
    if is_stock or (is_series and (not is_flow or phrase.head in ("count", "total"))):
        return Aggregate.STOCK, not is_stock
    return Aggregate.SUM, not is_flow


def _is_running(phrase: Phrase) -> bool:
    return bool(re.search(r"\b(cumulative|ytd|to date|running (total|sum|count))\b", " ".join(phrase.words)))


def _mixes_units(column: Evidence, groups: Sequence[Evidence]) -> bool:
    """Whether another column gives each row's unit or currency, and they differ."""
    for group in groups[:_MOST_GROUPS]:
        is_its_kind = (is_generic(column.phrase) or header_period(column.header) is not None) and says_what_is_measured(
            group
        )
        if group.distinct > 1 and not column.phrase.unit and (_gives_unit(group, column) or is_its_kind):
            return True
    return False


def _gives_unit(group: Evidence, column: Evidence) -> bool:
    words = group.phrase.words
    if words == ("currency",):
        return column.phrase.head in ("amount", "price", "salary", "total", "cost", "revenue", "value")
    return words[-1:] in (("unit",), ("currency",)) and words[:-1] == column.phrase.words


def _varies_widely(column: Evidence) -> bool:
    middle = median(map(column.stats.at, ((column.filled - 1) // 2, column.filled // 2)))
    return bool(column.greatest > 20 * middle)


def _never_falls(column: Evidence, time: Evidence, groups: Sequence[Evidence]) -> bool:
    """Whether it is a running total: in each series it starts low and only rises."""
    first = _series(column, time, groups, FIRST_ROWS)
    rises, falls = _steps(first)
    if falls > 10 + rises / 4 or len(first) > _ROWS_TRIED / _LONG_RUN:
        return False  # with no need to read on
    runs = [run for run in _series(column, time, groups, _ROWS_TRIED) if len(run) > _LONG_RUN]
    rises, falls = _steps(runs)
    return rises >= _LONG_RUN and falls <= rises / 50 and sum(run[0] for run in runs) * 5 < sum(run[-1] for run in runs)


def _series(column: Evidence, time: Evidence, groups: Sequence[Evidence], rows: int) -> list[list[Any]]:
    """Each group's values in the first rows, in order of time."""
    series: dict[tuple[Any, ...], list[tuple[Any, Any]]] = {}
    for when, value, *group in zip(*(one.values[:rows] for one in (time, column, *groups)), strict=True):
        if when is not None and value is not None:
            series.setdefault(tuple(group), []).append((when, value))
    return [[value for _, value in sorted(points)] for points in series.values()]


def _steps(runs: Sequence[Sequence[Any]]) -> tuple[int, int]:
    """How many rise, and how many fall."""
    steps = [b - a for run in runs for a, b in pairwise(run)]
    return sum(step > 0 for step in steps), sum(step < 0 for step in steps)
