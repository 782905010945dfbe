"""A column's type, settled from all of its cells."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from tablelogic.errors import shorten
from tablelogic.language.matching import text_key
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.conventions import EMPTY_CELLS, Conventions, ReadAs, filled_cells
from tablelogic.tables.date_columns import as_dates, as_years
from tablelogic.tables.dates import read_date
from tablelogic.tables.number_columns import as_durations, as_numbers
from tablelogic.tables.numbers import read_duration, read_number

_Attempt = Callable[[str, Sequence[str], list[str], Conventions], Column | str]

_ATTEMPTS: dict[ReadAs | None, tuple[_Attempt, ...]] = {
    None: (as_dates, as_numbers, as_durations),
    ReadAs.TEXT: (),
    ReadAs.NUMBER: (as_numbers,),
    ReadAs.YEAR: (as_years,),
    ReadAs.TIME_OF_DAY: (as_dates,),
    ReadAs.HOURS: (as_durations,),
    ReadAs.MINUTES: (as_durations,),
    ReadAs.SCALED: (as_numbers,),
    ReadAs.UNSCALED: (as_numbers,),
    ReadAs.NONZERO: (as_numbers,),
}
_MOSTLY = 0.7
WRITTEN_FOR_NOTHING = frozenset({"NA", "NULL", "NaN"})  # by R, SQL and pandas
_CAPITALS = re.compile("[A-Z]{2,5}")


def typed_column(name: str, cells: Sequence[str], conventions: Conventions) -> Column:
    """The first of date, number and duration that reads every filled cell, else text."""
    if conventions.flags and (column := _without_flags(name, cells, conventions)):
        return column
    filled = filled_cells(cells, conventions.missing)
    why_text = ""
    for attempt in _ATTEMPTS[conventions.reading] if filled else ():
        result = attempt(name, cells, filled, conventions)
        if isinstance(result, Column):
            return _without_zeros(result) if conventions.reading is ReadAs.NONZERO else result
        why_text = why_text or result
        if result and attempt is as_dates:
            break
    if conventions.reading is not ReadAs.TEXT:
        why_text = why_text or _stray_cell(filled, cells, conventions.rows or range(len(cells)))
    return Column(name, cells, ColumnType.TEXT, _text_keys(cells, conventions.missing), why_text=why_text)


def _without_zeros(column: Column) -> Column:
    doubt = "0 is read as no value. If it is an amount, give the column read_as: number in a glossary"
    return replace(column, values=[value or None for value in column.values], doubt=column.doubt or doubt)


def _without_flags(name: str, cells: Sequence[str], conventions: Conventions) -> Column | None:
    flags = "|".join(map(re.escape, conventions.flags))
    flagged = re.compile(rf"(?<=[\d:%)])(?: ?(?:{flags})){{1,4}}$", re.IGNORECASE)
    bare = [flagged.sub("", cell) for cell in cells]
    column = typed_column(name, bare, replace(conventions, flags=frozenset()))
    if column.type is ColumnType.TEXT or bare == list(cells):
        return None
    return replace(column, cells=cells, flags=flagged)


def _text_keys(cells: Sequence[str], missing: frozenset[str]) -> list[str | None]:
    empty = EMPTY_CELLS | missing
    keys = {cell: key for cell in dict.fromkeys(cells) if (key := text_key(cell)) not in empty}
    others = keys.keys() - WRITTEN_FOR_NOTHING
    for cell in WRITTEN_FOR_NOTHING & keys.keys():
        if cell != "NA" or 2 * sum(map(bool, map(_CAPITALS.fullmatch, others))) < max(len(others), 1):
            del keys[cell]  # but among other codes, NA is Namibia or North America
    return list(map(keys.get, cells))


def _stray_cell(filled: Sequence[str], cells: Sequence[str], rows: Sequence[int]) -> str:
    """Names the cell that keeps a column of mostly numbers, dates or durations from being one."""
    readers: dict[str, Callable[[str], object]] = {
        "date": lambda cell: read_date(cell, "dmy") or read_date(cell, "mdy"),
        "number": lambda cell: read_number(cell, ".") or read_number(cell, ","),
        "duration": lambda cell: read_duration(cell) is not None,
    }
    sample = filled[:200]
    for kind, read in readers.items():
        fitting = sum(bool(read(cell)) for cell in sample)
        mostly = fitting >= max(2, min(_MOSTLY * len(sample), len(sample) - 1))
        if mostly and (stray := next((cell for cell in filled if not read(cell)), None)):
            return (
                f"{shorten(stray, 40)!r} in row {rows[cells.index(stray)] + 1} is not a {kind}. Correct it or, if it "
                "stands for no value, name it with --missing (missing= in Python)"
            )
    return ""
