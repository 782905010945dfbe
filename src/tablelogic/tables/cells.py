"""Typed cells as text."""

import datetime
import html
import json
import re
from collections.abc import Iterable
from decimal import Decimal
from numbers import Number
from typing import Any

from tablelogic.errors import InputError
from tablelogic.tables.numbers import write_duration

_NOISELESS_DIGITS = 12
_PLAIN_EXPONENTS = range(-30, 30)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{2,6}|#[xX][0-9a-fA-F]{2,5}|amp|quot|apos|lt|gt|nbsp);")


def cell_text(cell: Any) -> str:
    """Write a cell of a spreadsheet, JSON or a data frame as a person would. No digit is lost."""
    if isinstance(cell, str | int):
        return unescape(str(cell)).strip()
    if cell is None or (isinstance(cell, Number | datetime.datetime) and cell != cell):
        return ""
    if isinstance(cell, float):
        return _float_text(cell)
    if isinstance(cell, Decimal):
        return _decimal_text(cell)
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time() and cell.tzinfo is None:
        return cell.date().isoformat()
    if hasattr(cell, "nanoseconds") and getattr(cell, "months", None) == 0:  # an SQL interval
        cell = datetime.timedelta(cell.days, microseconds=cell.nanoseconds / 1000)
    if isinstance(cell, datetime.timedelta):
        return write_duration(Decimal(cell_text(cell.total_seconds())), with_hours=True)
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return str(cell).strip()


def unescape(text: str) -> str:
    """Replace the HTML escapes that web exports leave in cells, such as `&#39;`, by their characters."""
    return _ENTITY.sub(lambda found: html.unescape(f"&{found[1]};"), text) if "&" in text else text


def rows_as_text(rows: Iterable[Iterable[Any]], width: int) -> tuple[list[tuple[str, ...]], list[set[type]]]:
    """Return rows of text of this width, and for each column the types of the cells that were not text."""
    texts = []
    shapes = set()
    for number, row in enumerate(rows, start=1):
        if isinstance(row, str | dict):
            raise InputError(f"row {number} must be a list of cells, not a {type(row).__name__}")
        given = tuple(row)
        try:
            cells = tuple(map(cell_text if "&" in "".join(given) else str.strip, given))
        except TypeError:
            cells = tuple(map(cell_text, given))
            shapes.add(tuple([type(cell) if text else str for cell, text in zip(given, cells, strict=True)]))
        if len(cells) != width:
            if any(cells[width:]):
                raise InputError(f"row {number} has {len(cells)} cells, and the header has {width}")
            cells = cells[:width] + ("",) * (width - len(cells))
        texts.append(cells)
    return texts, [{shape[at] for shape in shapes if at < len(shape)} - {str} for at in range(width)]


def _float_text(number: float) -> str:
    text = f"{number:.15g}"
    # Only a short number that binary arithmetic has blurred, such as 0.1 + 0.2, is rounded.
    if float(text) != number and (number.is_integer() or text != f"{number:.{_NOISELESS_DIGITS}g}"):
        text = repr(float(number)).removesuffix(".0")
    return _decimal_text(Decimal(text)) if "e" in text else text


def _decimal_text(number: Decimal) -> str:
    return f"{number:f}" if number.adjusted() in _PLAIN_EXPONENTS else f"{number:e}"
