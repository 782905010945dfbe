"""Settles a column's type from all of its cells."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.conventions import TEXT_READINGS, Conventions, ReadAs, filled_cells
from tablelogic.tables.date_columns import as_dates, as_digit_dates, as_years
from tablelogic.tables.number_columns import as_durations, as_numbers
from tablelogic.tables.odd_cells import describe_odd_cells, explain_stray_cell, find_odd_cells, misread_durations
from tablelogic.tables.text_columns import as_text

_Attempt = Callable[[str, Sequence[str], list[str], Conventions], Column | str]

_ATTEMPTS: dict[ReadAs | None, tuple[_Attempt, ...]] = {
    None: (as_dates, as_numbers, as_durations),
    ReadAs.NUMBER: (as_numbers,),
    ReadAs.DATE: (as_digit_dates, as_dates),
    ReadAs.YEAR: (as_years,),
    ReadAs.TIME_OF_DAY: (as_dates,),
    ReadAs.HOURS: (as_durations,),
    ReadAs.MINUTES: (as_durations,),
    ReadAs.SCALED: (as_numbers,),
    ReadAs.UNSCALED: (as_numbers,),
    ReadAs.NONZERO: (as_numbers,),
}
# As statistical offices write them: b for a break in the series, e for estimated, p for provisional, u for unreliable.
_STATISTICAL_FLAGS = re.compile(r"[\d:] ([bcdefnpruz]{1,3})$")


def typed_column(name: str, cells: Sequence[str], conventions: Conventions) -> Column:
    """Return the column as the first of date, number and duration that reads its cells, or else as text."""
    filled = filled_cells(cells, conventions.missing)
    if conventions.reading in TEXT_READINGS or not filled:
        return as_text(name, cells, conventions)
    if conventions.flags and (column := _without_flags(name, cells, conventions)):
        return column
    result = _first_fit(name, cells, filled, conventions)
    flags = frozenset() if isinstance(result, Column) or conventions.flags else _statistical_flags(filled)
    if flags and (column := _without_flags(name, cells, replace(conventions, flags=flags))):
        note = (
            f"the letters after its numbers ({', '.join(sorted(flags))}) are read as notes, and not as units. "
            "To settle it, name each with --flag (flags= in Python)"
        )
        return replace(column, notes=(*column.notes, note))
    odd = misread_durations(result) if isinstance(result, Column) else find_odd_cells(filled, cells, conventions)
    if odd:
        result = _first_fit(name, cells, [cell for cell in filled if cell not in odd], conventions) or result
        if isinstance(result, Column):
            result = replace(result, notes=(*result.notes, describe_odd_cells(odd, result, conventions)))
    if isinstance(result, Column):
        return _without_empty_amounts(result, conventions)
    return replace(as_text(name, cells, conventions), why_text=result or explain_stray_cell(filled, cells, conventions))


def _first_fit(name: str, cells: Sequence[str], filled: list[str], conventions: Conventions) -> Column | str:
    """Return the typed column, or why it only nearly has a type, or ""."""
    why_text = ""
    for attempt in _ATTEMPTS[conventions.reading]:
        result = attempt(name, cells, filled, conventions)
        if isinstance(result, Column) or (result and attempt is as_dates):
            return result
        why_text = why_text or result
    return why_text


def _without_empty_amounts(column: Column, conventions: Conventions) -> Column:
    if column.type is not ColumnType.NUMBER or not (empty := conventions.empty_amounts):
        return column
    if conventions.reading is ReadAs.NONZERO:
        note = "0 is read as no value. If it is an amount, give the column read_as: number in a glossary"
        column = replace(column, notes=(*column.notes, note))
    return replace(column, values=[None if value in empty else value for value in column.values])


def _statistical_flags(filled: Sequence[str]) -> frozenset[str]:
    """Return the letters that follow some of these numbers but not others, unless they could all be one unit."""
    if not filled[0][0].isdigit() and filled[0][0] not in "-:":
        return frozenset()
    endings = {found[1] if (found := _STATISTICAL_FLAGS.search(cell)) else "" for cell in filled}
    letters = frozenset("".join(endings))
    return letters if len(endings) > 1 and not letters.isdisjoint("bepu") else frozenset()


def _without_flags(name: str, cells: Sequence[str], conventions: Conventions) -> Column | None:
    flags = "|".join(map(re.escape, conventions.flags))
    flagged = re.compile(rf"(?<=[\d:%)])(?: ?(?:{flags})){{1,4}}$", re.IGNORECASE)
    if (bare := [flagged.sub("", cell) for cell in cells]) == list(cells):
        return None
    column = typed_column(name, bare, conventions)
    return None if column.type is ColumnType.TEXT else replace(column, cells=cells, flags=flagged)
