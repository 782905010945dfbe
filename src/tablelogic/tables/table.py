"""The Table that forms are executed on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from tablelogic.errors import InputError, shorten, tell
from tablelogic.glossary.inference import infer
from tablelogic.glossary.meanings import Glossary
from tablelogic.glossary.overrides import GlossarySource, read_overrides
from tablelogic.glossary.readings import reading_of
from tablelogic.tables.cells import cell_text
from tablelogic.tables.column_types import typed_column
from tablelogic.tables.columns import Column, ColumnType, text_key
from tablelogic.tables.conventions import EMPTY_CELLS, Conventions, Reading, filled_cells
from tablelogic.tables.dates import DATE_ORDERS, YEAR_FIRST
from tablelogic.tables.formats import read_grid
from tablelogic.tables.limits import require_size
from tablelogic.tables.number_columns import decimal_marks
from tablelogic.tables.totals import total_rows

DATE_ORDER_CHOICES = (*DATE_ORDERS, YEAR_FIRST)
TOTALS_CHOICES = ("auto", "keep", "drop")


class Table:
    """A header and rows of cells, kept as written. Columns get their type when they are first used.

    Args:
        date_order: "dmy", "mdy" or "ymd", for columns whose dates could be read in several ways.
        latest_year: the last year that two digits can mean: with 2025, "40" is 1940.
        decimal: the decimal mark, "." or ",", for columns whose numbers could have either.
        missing: further texts that stand for an empty cell, such as "DNF".
        totals: "auto" leaves out rows that really are totals, "drop" all that are so labelled, "keep" none.
        number_duplicates: call a repeated header "Name 2", instead of refusing it.
        glossary: a YAML file, or a mapping like it, that overrides any part of `glossary`.
    """

    def __init__(
        self,
        header: Iterable[Any],
        rows: Iterable[Iterable[Any]],
        caption: str = "",
        *,
        date_order: str | None = None,
        latest_year: int | None = None,
        decimal: str | None = None,
        missing: Iterable[str] = (),
        totals: Literal["auto", "keep", "drop"] = "auto",
        number_duplicates: bool = False,
        glossary: GlossarySource | None = None,
    ) -> None:
        for name, value, choices in (
            ("date_order", date_order, (None, *DATE_ORDER_CHOICES)),
            ("decimal", decimal, (None, ".", ",")),
            ("totals", totals, TOTALS_CHOICES),
        ):
            if value not in choices:
                raise InputError(f"{name} must be {' or '.join(repr(c) for c in choices if c)}, not {value!r}")
        if latest_year is not None and latest_year not in range(1000, 10_000):
            raise InputError(f"latest_year must be a year of four digits, not {latest_year!r}")
        self.header = _distinct_names([cell_text(name) for name in header], number_duplicates)
        self.caption = caption
        self._float_columns: set[int] = set()
        given = list(rows)
        require_size(len(given), len(self.header))
        self._given_rows = [self._texts(row, number) for number, row in enumerate(given, start=1)]
        self._totals = totals
        missing = [missing] if isinstance(missing, str) else missing
        self._conventions = Conventions(
            date_order, decimal, frozenset(map(text_key, missing)), lambda: self._shown_decimal, latest_year=latest_year
        )
        self._indices = {name: index for index, name in enumerate(self.header)}
        self._indices_by_key = {_name_key(name): index for index, name in enumerate(self.header)}
        self._columns: dict[int, Column] = {}
        self._readings: dict[tuple[int, Reading | None], Column] = {}
        self._stated = read_overrides(glossary, self.header)
        self._file_name = ""

    @classmethod
    def read(
        cls,
        path: str | PathLike[str],
        caption: str = "",
        *,
        encoding: str | None = None,
        delimiter: str | None = None,
        sheet: str | None = None,
        header_row: int | None = None,
        **options: Any,
    ) -> Table:
        """Read a CSV, TSV, xlsx, Parquet, JSON or JSON Lines file. `options` are the constructor's.

        A title above the header becomes the caption, unless one is given. `header_row` counts lines from 1.
        """
        grid = read_grid(Path(path), encoding, delimiter, sheet, header_row)
        try:
            table = cls(grid.header, grid.rows, caption or grid.title, **options)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        table._conventions = replace(table._conventions, semicolons=grid.delimiter == ";")
        table._file_name = Path(path).stem
        if not table.rows:
            raise InputError(f"{path} has a header but no rows. If its header is elsewhere, pass --header-row.")
        return table

    @classmethod
    def from_dataframe(cls, frame: Any, caption: str = "", **options: Any) -> Table:
        """From a pandas DataFrame. An index that has a name or holds labels becomes the first column."""
        require_size(*frame.shape)
        if any(frame.index.names) or frame.index.dtype.kind not in "iu":
            frame = frame.reset_index()
        header = [" ".join(map(str, name)) if isinstance(name, tuple) else name for name in frame.columns]
        cells = frame.astype(object).where(frame.notna(), None)
        return cls(header, cells.itertuples(index=False, name=None), caption, **options)

    @cached_property
    def rows(self) -> list[tuple[str, ...]]:
        """The rows that hold data: not empty ones, repeats of the header, or totals."""
        return [self._given_rows[index] for index in self._data_row_indices]

    def column(self, name: str | int) -> Column:
        """A typed column, by position or by name in any case or spacing."""
        index = self._position(name)
        if index not in self._columns:
            column = self._settled(index)[0]
            if self._columns.setdefault(index, column) is column and column.doubt:
                tell(f"Column {column.name!r}: {column.doubt}.")
        return self._columns[index]

    @cached_property
    def glossary(self) -> Glossary:
        """What a row is and what each column means: inferred, except where the `glossary` option says."""
        columns, readings = zip(*map(self._settled, range(len(self.header))), strict=True)
        return infer(columns, readings, (self.caption, self._file_name), self._stated)

    def _column_as(self, name: str | int, reading: Reading | None) -> Column:
        """How a column would be read, without a warning and without changing the table. None: as its cells show."""
        index = self._position(name)
        if (index, reading) not in self._readings:
            conventions = replace(self._conventions, reading=reading)
            if index in self._float_columns:
                conventions = replace(conventions, decimal=".")
            column = typed_column(self.header[index], [row[index] for row in self.rows], conventions)
            self._readings.setdefault((index, reading), column)
        return self._readings[index, reading]

    def _settled(self, index: int) -> tuple[Column, Reading | None]:
        """A column as its header or the user's glossary has it read."""
        reading = reading_of(partial(self._column_as, index), self._stated.columns.get(self.header[index], {}))
        column = self._column_as(index, reading)
        if column.type is ColumnType.TEXT and reading not in (None, Reading.TEXT) and any(column.values):
            cause = column.why_text or f"it has cells such as {shorten(next(filter(None, column.cells)), 40)!r}"
            raise InputError(f"the column {column.name!r} cannot be read as {str(reading)!r}: {cause}.")
        return column, reading

    def _position(self, name: str | int) -> int:
        index = name if isinstance(name, int) else self._index_of(name)
        if index is None:
            raise KeyError(name)
        return index

    def __repr__(self) -> str:
        return f"<Table of {len(self._given_rows):,} rows: {shorten(', '.join(self.header))}>"

    def _index_of(self, name: str) -> int | None:
        index = self._indices.get(name)
        return self._indices_by_key.get(_name_key(name)) if index is None else index

    def _texts(self, row: Iterable[Any], number: int) -> tuple[str, ...]:
        if isinstance(row, str | dict):
            raise InputError(f"row {number} must be a list of cells, not a {type(row).__name__}")
        given = tuple(row)
        try:
            cells = tuple(map(str.strip, given))
        except TypeError:
            self._float_columns.update(
                index for index, cell in enumerate(given) if isinstance(cell, float | Decimal) and cell == cell
            )
            cells = tuple(map(cell_text, given))
        width = len(self.header)
        if any(cells[width:]):
            raise InputError(f"row {number} has {len(cells)} cells, and the header has {width}")
        return cells[:width] + ("",) * (width - len(cells))

    @cached_property
    def _data_row_indices(self) -> list[int]:
        filled = [index for index, row in enumerate(self._given_rows) if not EMPTY_CELLS.issuperset(row)]
        if len(self.header) > 1 and self.header in self._given_rows:
            tell("Rows that repeat the header are left out.")
            filled = [index for index in filled if self._given_rows[index] != self.header]
        if self._totals == "keep":
            return filled
        totals = total_rows([self._given_rows[index] for index in filled], trust_labels=self._totals == "drop")
        if totals:
            first = shorten(", ".join(filter(None, self._given_rows[filled[min(totals)]])), 50)
            more = f" and {len(totals) - 1} more" if len(totals) > 1 else ""
            tell(f"Left out as a total: the row {first!r}{more}. To keep it, pass --totals keep (totals= in Python).")
        return [index for position, index in enumerate(filled) if position not in totals]

    @cached_property
    def _shown_decimal(self) -> str | None:
        shown = set()
        for index in set(range(len(self.header))) - self._float_columns:
            marks = decimal_marks(filled_cells(row[index] for row in self.rows))
            if len(marks) == 1:
                shown |= marks.keys() - {""}
        return shown.pop() if len(shown) == 1 else None


def _name_key(name: str) -> str:
    return text_key(name.replace("_", ""))


def _distinct_names(header: Sequence[str], number_duplicates: bool) -> tuple[str, ...]:
    if not header:
        raise InputError("a table needs at least one column")
    names: dict[str, str] = {}
    for position, name in enumerate(header, start=1):
        name = " ".join(name.split())
        if not name and header.count("") > 1:
            name = f"column {position}"
        if _name_key(name) in names and not number_duplicates:
            raise InputError(
                f"the header {name!r} stands twice (again in column {position}). Rename one, or pass "
                "--number-duplicates (number_duplicates=True in Python)."
            )
        distinct, copy = name, 1
        while _name_key(distinct) in names:
            copy += 1
            distinct = f"{name} {copy}"
        names[_name_key(distinct)] = distinct
    return tuple(names.values())
