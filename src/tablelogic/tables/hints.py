"""What a table's other columns show about how its cells are written."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from tablelogic.tables.body import Body
from tablelogic.tables.conventions import filled_cells
from tablelogic.tables.date_columns import shown_order
from tablelogic.tables.number_columns import decimal_marks, list_of_choices
from tablelogic.tables.numbers import read_number


class TableHints:
    """Each hint is worked out when a column first needs it."""

    def __init__(self, body: Body) -> None:
        self._body = body

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark that the columns show, if they agree."""
        marks = [decimal_marks(filled) for filled in self._written_columns() if not list_of_choices(filled, "")]
        return _agreed(next(iter(readings)) for readings in marks if len(readings) == 1)

    @cached_property
    def date_order(self) -> str | None:
        """The order of day and month that the columns show, if they agree."""
        return _agreed(map(shown_order, self._written_columns()))

    @cached_property
    def writes_na(self) -> bool:
        """Whether "NA" stands among numbers, where it can only mean that there is no value."""
        columns = (set(self._body.cells(index)) for index in range(len(self._body.cell_types)))
        return any("NA" in cells and all(map(read_number, filled_cells(cells))) for cells in columns)

    def _written_columns(self) -> Iterator[list[str]]:
        for index in range(len(self._body.cell_types)):
            if not self._body.has_fractions(index):
                yield filled_cells(self._body.cells(index))


def _agreed(answers: Iterable[str | None]) -> str | None:
    shown = set(filter(None, answers))
    return shown.pop() if len(shown) == 1 else None
