"""What settles how cells are read, where the cells themselves leave a choice."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import Any, NamedTuple, Protocol, TypeVar

from tablelogic.tables.numbers import read_number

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
    LITERAL = "literal"
    """As text, in which NA, NULL and NaN are values too."""
    NUMBER = "number"
    """Also where cells look like codes or placeholders: 007 is 7, and -999 an amount."""
    DATE = "date"
    """Also digits alone: 20240131, Unix time, or a spreadsheet's day number."""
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


TEXT_READINGS = (ReadAs.TEXT, ReadAs.LITERAL)


class Hints(Protocol):
    """What the table's other columns show. `TableHints` says what each means."""

    @property
    def decimal(self) -> str | None: ...
    @property
    def date_order(self) -> str | None: ...
    @property
    def writes_na(self) -> bool: ...


class _NoHints(NamedTuple):
    decimal: str | None = None
    date_order: str | None = None
    writes_na: bool = False


@dataclass(frozen=True)
class Conventions:
    """What the user said about a table's spelling, and what the rest of the table shows."""

    date_order: str | None = None
    decimal: str | None = None
    missing: frozenset[str] = frozenset()
    hints: Hints = field(default_factory=_NoHints)
    delimiter: str = ""
    """The file's delimiter. Files with decimal commas have semicolons or tabs, and hardly ever commas."""
    flags: frozenset[str] = frozenset()
    """Marks after a number that are notes on it, as p for provisional."""
    latest_year: int | None = None
    reading: ReadAs | None = None

    # An engine passes only examples of a column's cells, and says here what they stand for.
    rows: Sequence[int] = ()
    """The row of each example."""
    counts: Mapping[str, int] = field(default_factory=dict)
    """The number of rows that have a cell, where that is known."""
    unseen_rows: int = 0
    """At least so many more rows are written as the examples mostly are."""

    @property
    def empty_amounts(self) -> frozenset[Decimal]:
        """The numbers that stand for no value, however many zeros a cell pads them with."""
        numbers = (read_number(text, self.decimal or ".") for text in self.missing)
        amounts = frozenset(number.amount for number in numbers if number and not number.unit)
        return amounts | {Decimal(0)} if self.reading is ReadAs.NONZERO else amounts


def filled_cells(cells: Iterable[str], missing: Collection[str] = ()) -> list[str]:
    """Return the distinct cells that must be read for a column to have a type."""
    empty = EMPTY_CELLS | _EMPTY_UNLESS_TEXT | set(missing)
    return [
        cell
        for cell in dict.fromkeys(cells)
        if (cell[-1:].isdigit() and not missing) or cell.casefold().replace(" ", "") not in empty
    ]


def read_all(filled: Iterable[str], read: Callable[[str], T | None]) -> dict[str, T] | None:
    """Return each cell's value, or None as soon as one cannot be read."""
    values = {}
    for cell in filled:
        if (value := read(cell)) is None:
            return None
        values[cell] = value
    return values


def first_difference(readings: Mapping[str, Mapping[str, Any]]) -> str | None:
    """Return a cell on which several ways to read a column disagree."""
    first, *others = readings.values()
    return next((cell for other in others for cell in first if first[cell] != other[cell]), None)
