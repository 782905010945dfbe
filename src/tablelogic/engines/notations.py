"""The usual spellings of cells, which an engine can read by itself.

They decide nothing. A column's type comes from `typed_column`, which also reads each cell that its notation leaves.
"""

import re
from datetime import datetime
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from tablelogic.engines.engine import Engine, both, literal
from tablelogic.engines.source import Storage
from tablelogic.tables.columns import IN_DIGITS, Column, ColumnType
from tablelogic.tables.conventions import EMPTY_CELLS, Conventions
from tablelogic.tables.dates import zone_of
from tablelogic.tables.stats import filled_once
from tablelogic.tables.text_columns import WRITTEN_FOR_NOTHING
from tablelogic.tables.time_values import TIME_GRAINS, Grain
from tablelogic.tables.typed_table import DECIMAL_DIGITS, MAX_DIGITS, digits_of

DOUBLE = "DOUBLE"
QUICK_DIGITS = 18  # of a DECIMAL that fits 64 bits
_DOUBLES_DIGITS = 13  # that it keeps beside binary noise
_NUMBERS = (Storage.INTEGER, Storage.DECIMAL, Storage.DOUBLE)
# Characters whose `text_key` is just their lower case.
_PLAIN_TEXT = "[ -~£«°»À-Þà-įıĴ-ľŁ-ňŊ-žΑ-Ρά-ρσ-ώЀ-џ–—‘’“”•€ぁ-ゖァ-ヺ一-鿿가-힣]*"
_ISO_DAY = (
    "([12][0-9]{3}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
    "|([12][0-9](0[48]|[2468][048]|[13579][26])|2000)-02-29)"
)
_ISO_TIME = "[T ]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]{1,6})?"
_ZONE = re.compile(r"(?<=\d)(Z| ?UTC|[-+]\d\d(:?\d\d)?)$")
_DAYS = ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%Y/%m/%d", "%Y-%m-%d")
_TIMES = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")
_PARTS = {"%Y": "[12][0-9]{3}", "%M": "[0-5][0-9]", "%S": "[0-5][0-9]", "%p": "[AP]M", ".": "[.]"}


class Notation(NamedTuple):
    fits: str
    """The condition under which `value` is what Python would read. Empty if it always is."""
    value: str


NO_NOTATION = Notation("FALSE", "NULL")


def sql_type(column: Column, storage: Storage) -> str:
    """Return an SQL type that holds the column's values."""
    if column.type is ColumnType.TEXT:
        return "TEXT"
    if column.grain:
        return "TIMESTAMP" if column.grain in TIME_GRAINS else "DATE"
    whole, scale = digits = digits_of(column.values)
    if max(whole, 1) + scale <= (_DOUBLES_DIGITS if storage is Storage.DOUBLE else QUICK_DIGITS):
        return f"DECIMAL({QUICK_DIGITS}, {scale})"
    are_floats = all(Decimal(repr(float(value))) == value for value in column.values if value is not None)
    if not digits.fit_decimal or storage is Storage.DOUBLE or (storage is Storage.TEXT and scale and are_floats):
        return DOUBLE
    return f"DECIMAL({DECIMAL_DIGITS}, {scale})"


def notation_of(column: Column, cell: str, storage: Storage, conventions: Conventions, engine: Engine) -> Notation:
    """Return the notation of the cells that are written as these examples mostly are."""
    if column.type is ColumnType.TEXT:
        key, is_filled = text_value(cell, conventions)
        plain = _PLAIN_TEXT if engine.lowers_accents else "[ -~]*"
        text = f"CAST({cell} AS TEXT)"
        return Notation(both(matches(text, plain), f"{text} NOT LIKE '%&%;%'", is_filled), key)  # as in "&amp;"
    if column.convention == IN_DIGITS:
        fits, value = _unix_time(column, cell, storage)
    elif column.type is ColumnType.NUMBER and storage in _NUMBERS:
        fits, value = _stored_number(column, cell, storage)
    elif column.type is ColumnType.NUMBER:
        fits, value = _written_number(column, cell)
    elif storage in (Storage.DATE, Storage.TIMESTAMP) and column.grain is Grain.DAY:
        value = f"CAST({cell} AS DATE)"
        fits = f"{cell} = {value}" if storage is Storage.TIMESTAMP else ""
    elif storage is Storage.TIMESTAMP and column.grain is Grain.MOMENT:
        fits, value = "", cell
    elif storage is Storage.TEXT and column.grain in (Grain.DAY, Grain.MOMENT):
        fits, value = _written_date(column, cell, engine.dialect)
    else:
        return NO_NOTATION
    if (fits, value) == NO_NOTATION:
        return NO_NOTATION
    for amount in sorted(conventions.empty_amounts) if column.type is ColumnType.NUMBER else ():
        value = f"NULLIF({value}, {literal(amount)})"
    if conventions.missing and not (column.type is ColumnType.NUMBER and storage in _NUMBERS):
        fits = both(fits, f"{lowered(cell)} NOT IN ({', '.join(map(literal, sorted(conventions.missing)))})")
    return Notation(fits, value)


def text_value(cell: str, conventions: Conventions) -> tuple[str, str]:
    """Return the SQL for a text's key, and the condition that it is surely not an empty cell."""
    key = lowered(cell)
    empty = sorted(EMPTY_CELLS | conventions.missing | set(map(str.lower, WRITTEN_FOR_NOTHING)))
    return key, f"{key} NOT IN ({', '.join(map(literal, empty))})"


def lowered(cell: str) -> str:
    return f"LOWER(REPLACE(CAST({cell} AS TEXT), ' ', ''))"


def _unix_time(column: Column, cell: str, storage: Storage) -> Notation:
    if column.grain is not Grain.MOMENT or column.zone is None or storage not in (Storage.TEXT, Storage.INTEGER):
        return NO_NOTATION
    digits, unit = (12, "MILLISECOND") if len(column.stats.spelling(column.first)) == 13 else (9, "SECOND")
    value = f"(CAST('1970-01-01' AS TIMESTAMP) + INTERVAL 1 {unit} * CAST({cell} AS BIGINT))"
    return Notation(matches(f"CAST({cell} AS TEXT)", f"[1-3][0-9]{{{digits}}}"), value)


def _stored_number(column: Column, cell: str, storage: Storage) -> Notation:
    kind, scale = sql_type(column, storage), digits_of(column.values).scale
    if storage is Storage.INTEGER:
        return Notation("", cell)
    if storage is Storage.DECIMAL:
        return Notation(f"{cell} = ROUND({cell}, {scale})", cell)
    if kind == DOUBLE:
        return Notation(f"ABS({cell}) <= 1.797e308", cell)
    whole = f"({cell} * 1e{scale})"
    fits = f"ABS({whole}) < 1e{_DOUBLES_DIGITS} AND ABS({whole} - ROUND({whole})) <= 5e-16 * ABS({whole})"
    return Notation(fits, f"CAST({cell} AS {kind})")


def _written_number(column: Column, cell: str) -> Notation:
    kind, scale = sql_type(column, Storage.TEXT), digits_of(column.values).scale
    room = 15 if kind == DOUBLE else (QUICK_DIGITS if f"({QUICK_DIGITS}," in kind else MAX_DIGITS) - scale
    point, group = (",", ".") if column.convention == "," else (".", ",")
    cells = filled_once(column.cells, column.values)
    wholes, dropped = ["0", f"[1-9][0-9]{{0,{room - 1}}}"], []
    if column.convention and any(group in one for one in cells) and room >= 6:
        wholes, dropped = [*wholes, f"[1-9][0-9]{{0,2}}([{group}][0-9]{{3}}){{1,{room // 3 - 1}}}"], [group]
    places = f"[0-9]{{1,{25 if kind == DOUBLE else scale}}}0{{0,9}}" if scale else "0{1,9}"
    digits = f"({'|'.join(wholes)})" + (f"([{point}]{places})?" if column.convention else "")
    if column.doubt:  # 1.234 may be a thousand times as much, until a cell of another shape settles it
        digits = "[1-9][0-9]{0,2}" + (f"([{point}][0-9]{{3}})?" if scale >= 3 and room >= 3 else "")
        digits += f"([{group}][0-9]{{3}})?" if dropped and scale < 3 else ""
    prefix, suffix = column.sample[1:] if column.sample else ("", "")
    value = cell
    for text in filter(None, (prefix, suffix, *dropped)):
        value = f"REPLACE({value}, {literal(text)}, '')"
    value = f"REPLACE({value}, ',', '.')" if point == "," else value
    fits = matches(cell, f" *-?{re.escape(prefix)}{digits}{re.escape(suffix)} *")
    return Notation(fits, f"CAST({value} AS {kind})")


def _written_date(column: Column, cell: str, dialect: str) -> Notation:
    example, date = column.stats.spelling(column.first), column.first
    if column.grain is Grain.DAY:
        midnight = "([T ]00:00:00([.]0{1,9})?)?"
        is_iso = re.fullmatch(_ISO_DAY + midnight, example)
        day = Notation(matches(cell, _ISO_DAY + midnight), f"CAST(SUBSTRING({cell}, 1, 10) AS DATE)")
        return day if is_iso else NO_NOTATION
    zone = found[0] if column.zone is not None and (found := _ZONE.search(example)) else ""
    if column.zone is not None and zone_of(example) != column.zone:
        return NO_NOTATION
    if re.fullmatch(pattern := _ISO_DAY + _ISO_TIME + re.escape(zone), example):
        bare = f"SUBSTRING({cell}, 1, LENGTH({cell}) - {len(zone)})" if zone else cell
        return Notation(matches(cell, pattern), f"CAST({bare} AS TIMESTAMP)")
    order = {"dmy": "%m/%d", "mdy": "%d"}.get(column.convention)  # how the other order's layouts begin
    for layout in map(" ".join, product(_DAYS, _TIMES)) if dialect == "duckdb" and column.zone is None else ():
        is_in_order = layout.startswith("%Y") or (order and not layout.startswith(order))
        if is_in_order and _strptime(example, layout) == date.start:
            pattern = re.sub(r"%.|\.", lambda part: _PARTS.get(part[0], "[0-9]{1,2}"), layout)
            value = f"TRY_STRPTIME({cell}, '{layout}')"
            return Notation(both(matches(cell, pattern), f"{value} IS NOT NULL"), value)
    return NO_NOTATION


def _strptime(text: str, layout: str) -> datetime | None:
    try:
        return datetime.strptime(text, layout)
    except ValueError:
        return None


def matches(cell: str, pattern: str) -> str:
    return f"REGEXP_MATCHES({cell}, {literal(f'^({pattern})$')})"
