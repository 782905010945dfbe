"""The typed table's columns, as DuckDB produces them from scanned files."""

from typing import Any

from tablelogic.engines.columns import StoredValues, stored_values
from tablelogic.engines.engine import literal
from tablelogic.engines.notations import QUICK_DIGITS
from tablelogic.engines.source import Storage
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.time_values import Grain
from tablelogic.tables.typed_table import DECIMAL_DIGITS, Digits, column_digits, text_array

# Finds every cell that `cell_text` would change: one with an HTML escape, or with white space at an end.
_UNTIDY = r"&.*;|^[\pZ\pC]|[\pZ\pC]$"


def engine_array(column: Column) -> Any:
    """Return what `arrow_array` would, without fetching the rows into Python."""
    stored = stored_values(column)
    if column.type is ColumnType.TEXT:
        return _texts(stored)
    if column.grain:
        return stored.source.array(f"CAST({stored.sql} AS {date_type(column.grain)})")
    digits = exact_digits(column)
    # A float stands for its shortest text, not for its binary fraction.
    value = f"CAST({stored.sql} AS TEXT)" if stored.is_double and digits.fit_decimal else stored.sql
    return stored.source.array(f"CAST({value} AS {amount_type(digits)})")


def date_type(grain: Grain) -> str:
    return {Grain.MOMENT: "TIMESTAMP", Grain.TIME_OF_DAY: "TIME"}.get(grain, "DATE")


def amount_type(digits: Digits, is_narrow: bool = False) -> str:
    """Return the SQL type for such amounts. A narrow one is quicker to work with, if they fit it."""
    if not digits.fit_decimal:
        return "DOUBLE"
    is_quick = is_narrow and max(digits.whole, 1) + digits.scale <= QUICK_DIGITS
    precision = QUICK_DIGITS if is_quick else DECIMAL_DIGITS
    return "BIGINT" if digits.fit_integer else f"DECIMAL({precision}, {digits.scale})"


def exact_digits(column: Column) -> Digits:
    """Return the digits that hold all of a column's amounts. Among floats, any may have more than the examples."""
    digits, stored = column_digits(column), column.values
    if not isinstance(stored, StoredValues) or not stored.is_double:
        return digits
    mantissa, exponent = (f"SPLIT_PART(CAST({stored.sql} AS TEXT), 'e', {part})" for part in (1, 2))
    places = f"LENGTH(RTRIM(SPLIT_PART({mantissa}, '.', 2), '0')) - COALESCE(TRY_CAST({exponent} AS INT), 0)"
    return digits._replace(scale=max(stored.source.one(f"MAX({places})")[0] or 0, 0))


def _texts(stored: StoredValues) -> Any:
    """Return the first cell with each row's key."""
    source, cell = stored.source, f"c{stored.position}"
    field = source.fields[stored.position]
    is_text = field.storage is Storage.TEXT
    if is_text and stored.counts is not None:
        cells = source.array(f"CAST({stored.sql} AS TEXT)")
        is_tidy = all(field.text(one) == one for one in stored.spelt.values())
    else:
        first = f"CASE WHEN {stored.sql} IS NOT NULL THEN ARG_MIN({cell}, r) OVER (PARTITION BY {stored.sql}) END"
        cells = source.array(cell if stored.stats.is_unique else first)
        is_tidy = is_text and not source.count(f"REGEXP_MATCHES({cell}, {literal(_UNTIDY)})")
    return cells if is_tidy else text_array([None if one is None else field.text(one) for one in cells.to_pylist()])
