"""What settles how cells are read, where the cells themselves leave a choice."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar

T = TypeVar("T")

_SPREADSHEET_ERRORS = ("#n/a", "#null!", "#div/0!", "#value!", "#ref!", "#name?", "#num!")
EMPTY_CELLS = frozenset({"", "-", "'-", "--", "–", "—", "n/a", "<na>", "\\n", *_SPREADSHEET_ERRORS})
# Among numbers these mean "no value"; among words they may be a country's code or a real answer.
_EMPTY_UNLESS_TEXT = frozenset(
    {"na", "nan", "nat", "null", "none", "?", "tba", "tbd", "unknown", ".", "..", "...", ":", "*", "**", "***"}
)


class ReadAs(StrEnum):
    """A way to read one column that its cells alone do not show."""

    TEXT = "text"
    """Cells match by their spelling, as identifiers do."""
    NUMBER = "number"
    """Though they look like codes: 007 is 7."""
    YEAR = "year"
    TIME_OF_DAY = "time of day"
    """14:30, and also 911 for 9:11."""
    HOURS = "h:mm"
    MINUTES = "m:ss"
    SCALED = "scaled"
    """K, M and B after a number are thousands, millions and billions."""
    UNSCALED = "unscaled"
    """They are units, such as kelvins."""
    NONZERO = "nonzero"
    """0 stands for no value."""


@dataclass(frozen=True)
class Conventions:
    """What the user said about a table's spelling, and what the rest of the table shows."""

    date_order: str | None = None
    decimal: str | None = None
    missing: frozenset[str] = frozenset()
    settle_decimal: Callable[[], str | None] = lambda: None
    """The decimal mark that the table's other columns show, if they agree."""
    settle_date_order: Callable[[], str | None] = lambda: None
    """Likewise the order of day and month."""
    delimiter: str = ""
    """Of the file. Those with decimal commas have semicolons, and hardly ever commas."""
    flags: frozenset[str] = frozenset()
    """Marks after a number that are notes on it, as p for provisional."""
    latest_year: int | None = None
    reading: ReadAs | None = None
    rows: Sequence[int] = ()
    """Where the cells stand, if they are only some of their column's."""


def filled_cells(cells: Iterable[str], missing: Collection[str] = ()) -> list[str]:
    """The distinct cells that must be read for a column to have a type."""
    empty = EMPTY_CELLS | _EMPTY_UNLESS_TEXT | set(missing)
    return [
        cell
        for cell in dict.fromkeys(cells)
        if (cell[-1:].isdigit() and not missing) or cell.casefold().replace(" ", "") not in empty
    ]


def read_all(filled: Iterable[str], read: Callable[[str], T | None]) -> dict[str, T] | None:
    """Each cell's value, or None as soon as one cannot be read."""
    values = {}
    for cell in filled:
        if (value := read(cell)) is None:
            return None
        values[cell] = value
    return values


def first_difference(readings: Mapping[str, Mapping[str, Any]]) -> str | None:
    """A cell on which several ways to read a column disagree."""
    first, *others = readings.values()
    return next((cell for other in others for cell in first if first[cell] != other[cell]), None)
