"""The typed table that SQL queries read: each column's SQL name, type and values."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import MAX_PREC, Context, Decimal
from functools import reduce
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from tablelogic.language.matching import name_key
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.dates import UNIX_EPOCH
from tablelogic.tables.stats import first_cells
from tablelogic.tables.time_values import NO_YEAR, Grain

if TYPE_CHECKING:
    import pyarrow as pa

DECIMAL_DIGITS = 38
MAX_DIGITS = 30  # leaves room for the sum of a hundred million rows
_INTEGER_DIGITS = 15
_UNROUNDED = Context(prec=MAX_PREC)
_SPELLINGS: WeakKeyDictionary[Column, dict[str, str]] = WeakKeyDictionary()


def sql_names(header: Sequence[str]) -> list[str]:
    """Return the header, with replacements for the names that SQL cannot quote: an empty one, or one with a NUL."""
    names, taken = [], set(map(name_key, header))
    for position, given in enumerate(header, start=1):
        name = encodable(given).replace("\0", " ").strip() or f"column {position}"
        while name != given and name_key(name) in taken:
            name += f" {position}"
        taken.add(name_key(name))
        names.append(name)
    return names


def spellings(column: Column) -> dict[str, str]:
    """Map each text's key to its first cell. The typed table holds those, so that `=` ignores case and spacing."""
    if column not in _SPELLINGS:
        firsts = first_cells(column.cells, column.values)
        _SPELLINGS[column] = {key: encodable(cell) for key, cell in firsts.items() if key is not None}
    return _SPELLINGS[column]


def spelling_of(column: Column, key: str) -> str | None:
    """Return one entry of `spellings`, without fetching a whole column from an engine."""
    if not column.is_stored:
        return spellings(column).get(key)
    return encodable(column.stats.spelling(key)) if column.stats.count(key) else None


def without_padding(amount: Decimal) -> Decimal:
    """Return the amount without trailing zeros after the point."""
    return Decimal(f"{amount.normalize(_UNROUNDED):f}")


class Digits(NamedTuple):
    """The number of digits before the decimal point (0.001 has -2), and after it."""

    whole: int
    scale: int

    @property
    def fit_decimal(self) -> bool:
        """Return whether a DECIMAL can hold such amounts and their sums."""
        return max(self.whole, 1) + self.scale <= MAX_DIGITS

    @property
    def fit_integer(self) -> bool:
        """Return whether a BIGINT can."""
        return not self.scale and self.whole <= _INTEGER_DIGITS


def digits_of(amounts: Iterable[Decimal | None]) -> Digits:
    """Return the digits that hold all of these amounts."""
    if not (plain := list(map(_UNROUNDED.normalize, filter(None, amounts)))):
        return Digits(1, 0)
    exponent = reduce(_UNROUNDED.add, plain).as_tuple().exponent  # an exact sum has its terms' smallest exponent
    return Digits(max(map(Decimal.adjusted, plain)) + 1, max(0, -int(exponent)))


def column_digits(column: Column) -> Digits:
    """Return the digits that hold a column's amounts. An engine's examples may lack the least and the greatest."""
    extremes = (column.stats.least, column.stats.greatest) if column.is_stored else ()
    return digits_of([*column.examples.values, *extremes])


def arrow_array(column: Column) -> pa.Array:
    """Return a column of the typed table. Every value passes through Python."""
    if column.is_stored:
        column = replace(column, values=list(column.values))
    values = column.values
    if column.type is ColumnType.TEXT:
        return text_array(list(map(spellings(column).get, values)))
    kind, number = _arrow_type(column)
    width = kind.bit_width // 8
    packed = {value: number(value).to_bytes(width, "little", signed=True) for value in set(values) - {None}}
    packed[None] = bytes(width)
    return _from_buffers(kind, values, b"".join(map(packed.__getitem__, values)))


def text_array(texts: Sequence[str | None]) -> pa.Array:
    import pyarrow as pa

    cells = [text.encode() if text else b"" for text in texts]
    offsets = struct.pack(f"={len(cells) + 1}q", 0, *accumulate(map(len, cells)))
    return _from_buffers(pa.large_string(), texts, offsets, b"".join(cells))


def _arrow_type(column: Column) -> tuple[pa.DataType, Callable[[Any], int]]:
    """Return the column's Arrow type, and a function from a value to the integer that Arrow stores."""
    import pyarrow as pa

    if column.grain is Grain.MOMENT:
        return pa.timestamp("us"), lambda date: (date.start - UNIX_EPOCH) // timedelta(microseconds=1)
    if column.grain is Grain.TIME_OF_DAY:
        return pa.time64("us"), lambda date: (date.start - datetime(NO_YEAR, 1, 1)) // timedelta(microseconds=1)
    if column.grain:
        return pa.date32(), lambda date: (date.start - UNIX_EPOCH).days
    digits = digits_of(column.values)
    if not digits.fit_decimal:
        return pa.float64(), lambda amount: struct.unpack("q", struct.pack("d", float(amount)))[0]
    kind = pa.int64() if digits.fit_integer else pa.decimal128(DECIMAL_DIGITS, digits.scale)
    return kind, lambda amount: int(amount.scaleb(digits.scale, _UNROUNDED))


def _from_buffers(kind: pa.DataType, values: Sequence[Any], *buffers: bytes) -> pa.Array:
    """Build an array by hand, since `pyarrow.array` imports pandas, which takes longer than describing a table."""
    import pyarrow as pa

    bits = "".join(["0" if value is None else "1" for value in reversed(values)])
    filled = int(bits or "0", 2).to_bytes(len(values) // 8 + 1, "little")
    return pa.Array.from_buffers(kind, len(values), [pa.py_buffer(buffer) for buffer in (filled, *buffers)])


def encodable(text: str) -> str:
    """Escape lone surrogates, which UTF-8 cannot encode."""
    return text.encode(errors="backslashreplace").decode()
