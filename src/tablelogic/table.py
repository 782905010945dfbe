"""The Table that forms are executed on."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from numbers import Integral, Number
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from tablelogic.engines.databases import database_grid
from tablelogic.engines.files import scanned_grid
from tablelogic.engines.urls import is_url
from tablelogic.errors import InputError, shorten, warn
from tablelogic.glossary.inference import infer
from tablelogic.glossary.meanings import Glossary
from tablelogic.glossary.overrides import GlossarySource, read_overrides
from tablelogic.glossary.readings import reading_of
from tablelogic.language.matching import name_key, text_key
from tablelogic.tables.body import Body, ListedBody
from tablelogic.tables.cells import cell_text
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.conventions import Conventions, ReadAs, filled_cells
from tablelogic.tables.date_columns import shown_order
from tablelogic.tables.dates import DATE_ORDERS, YEAR_FIRST
from tablelogic.tables.formats import FILE_TYPES, objects_grid, read_grid
from tablelogic.tables.frames import frame_grid, is_frame
from tablelogic.tables.layout import Grid
from tablelogic.tables.limits import require_size
from tablelogic.tables.number_columns import decimal_marks
from tablelogic.tables.totals import KEEP_OPTION, margin_columns
from tablelogic.tables.typed_table import arrow_table, sql_names

DATE_ORDER_CHOICES = (*DATE_ORDERS, YEAR_FIRST)
HIDDEN_CHOICES = ("keep", "drop")
TOTALS_CHOICES = ("auto", "keep", "drop")


class Table:
    """A header and rows of cells, kept as written. Columns get their type when they are first used.

    Nothing changes it once it is made, so threads can share it.

    Args:
        header: the columns' names. Without `rows`, a whole table instead: a path, a data frame of pandas, Polars,
            Arrow or DuckDB, a `datasets.Dataset`, a list of dicts or a dict of lists.
        date_order: "dmy", "mdy" or "ymd", for columns whose dates could be read in several ways.
        latest_year: the last year that two digits can mean: with 2025, "40" is 1940.
        decimal: the decimal mark, "." or ",", for columns whose numbers could have either.
        missing: further texts that stand for an empty cell, such as "DNF".
        flags: marks after a number that are notes on it, such as "p" in "5.6 p".
        totals: "auto" leaves out rows that really are totals, "drop" all that are so labelled, "keep" none.
        number_duplicates: call a repeated header "Name 2", instead of refusing it.
        glossary: a YAML file, or a mapping like it, that overrides any part of `glossary`.
    """

    def __init__(
        self,
        header: Any,
        rows: Iterable[Iterable[Any]] | None = None,
        caption: str = "",
        *,
        date_order: str | None = None,
        latest_year: int | None = None,
        decimal: str | None = None,
        missing: Iterable[str] = (),
        flags: Iterable[str] = (),
        totals: Literal["auto", "keep", "drop"] = "auto",
        number_duplicates: bool = False,
        glossary: GlossarySource | None = None,
    ) -> None:
        _require_choice("date_order", date_order, (None, *DATE_ORDER_CHOICES))
        _require_choice("decimal", decimal, (None, ".", ","))
        _require_choice("totals", totals, TOTALS_CHOICES)
        if latest_year is not None and latest_year not in range(1000, 10_000):
            raise InputError(f"latest_year must be a year of four digits, not {latest_year!r}")
        grid = _grid_of(header) if rows is None else Grid(list(header), list(rows))
        self.caption = caption or grid.title
        self._totals = totals
        try:
            require_size(0, len(grid.header))
            self.header = _distinct_names([cell_text(name) for name in grid.header], number_duplicates)
            self._body = grid.rows if isinstance(grid.rows, Body) else ListedBody(grid.rows, len(self.header))
        except InputError as error:
            raise InputError(f"{grid.path}: {error}" if grid.path else str(error)) from None
        if totals != "keep":
            self._leave_out_margins()
        self._conventions = Conventions(
            date_order=date_order,
            latest_year=latest_year,
            decimal=decimal,
            missing=_keys(missing),
            flags=_keys(flags) - {""},
            delimiter=grid.delimiter,
            settle_decimal=partial(getattr, self, "_shown_decimal"),
            settle_date_order=partial(getattr, self, "_shown_date_order"),
        )
        self._indices = {name: index for index, name in enumerate(self.header)}
        self._indices_by_key = {name_key(name): index for index, name in enumerate(self.header)}
        self._columns: dict[int, Column] = {}
        self._readings: dict[tuple[int, ReadAs | None], Column] = {}
        self._stated = read_overrides(glossary, self.header)
        self._file_name = Path(grid.path.name.removesuffix(".gz")).stem if grid.path else grid.name
        if isinstance(grid.rows, Body):
            _ = self.rows  # an engine's queries count the rows that are left
        if grid.path and not self.rows:
            raise InputError(f"{grid.path} has a header but no rows. If its header is elsewhere, pass --header-row.")
        if glossary is not None:
            _ = self.glossary  # a glossary that does not fit the cells is refused now, not when it is first used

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
        hidden: Literal["keep", "drop"] | None = None,
        file_type: str | None = None,
        **options: Any,
    ) -> Table:
        """Read a CSV, TSV, xlsx, Parquet, JSON or JSON Lines file. `options` are the constructor's.

        It may be a pipe, `-` or packed as `.gz`. `file_type` stands in for a suffix. A title above the header becomes
        the caption, unless one is given. `header_row` counts lines from 1. `hidden` is for a sheet's hidden cells.
        A large CSV or Parquet file, or a folder or pattern of them, is scanned where it lies, and must not change.
        """
        _require_choice("hidden", hidden, (None, *HIDDEN_CHOICES))
        _require_choice("file_type", file_type, (None, *FILE_TYPES))
        grid = scanned_grid(_path(path), encoding, delimiter, header_row, file_type)
        grid = grid or read_grid(Path(path), encoding, delimiter, sheet, header_row, hidden, file_type)
        return cls(grid, None, caption, **options)

    @classmethod
    def from_dataframe(cls, frame: Any, caption: str = "", **options: Any) -> Table:
        """From any data frame. A pandas index that has a name or holds labels becomes the first columns."""
        return cls(frame, None, caption, **options)

    @classmethod
    def from_sql(cls, connection: Any, table_or_query: str, caption: str = "", **options: Any) -> Table:
        """A table that stays in its database. `options` are the constructor's.

        `connection` is a DB-API connection to PostgreSQL, DuckDB or SQLite, or a `SparkSession`. It must stay open,
        and the rows must not change, while the table is in use. Only SELECT is sent.
        """
        return cls(database_grid(connection, table_or_query), None, caption, **options)

    @cached_property
    def rows(self) -> Sequence[tuple[str, ...]]:
        """The rows that hold data: not empty ones, repeats of the header, or totals. An engine's are lazy."""
        return self._body.settle(self.header, self._totals)

    def column(self, name: str | int) -> Column:
        """A typed column, by position or by name in any case or spacing."""
        index = self._position(name)
        if index not in self._columns:
            column = self._settled(index)[0]
            if self._columns.setdefault(index, column) is column and column.doubt:
                warn(f"Column {column.name!r}: {column.doubt}.")
        return self._columns[index]

    @cached_property
    def glossary(self) -> Glossary:
        """What a row is and what each column means: inferred, except where the `glossary` option says."""
        with self._body.working():
            columns, readings = zip(*map(self._settled, range(len(self.header))), strict=True)
            self._body.prepare(columns)
            return infer(columns, readings, (self.caption, self._file_name), self._stated)

    def to_arrow(self, columns: Iterable[str] | None = None) -> Any:
        """The typed table, or these columns of it, as a `pyarrow.Table`. The queries of `to_sql` run on it."""
        names = sql_names(self.header)
        indices = range(len(names)) if columns is None else map(self._position, columns)
        return arrow_table({names[index]: self.column(index) for index in indices})

    def _column_as(self, name: str | int, reading: ReadAs | None) -> Column:
        """How a column would be read, without a warning and without changing the table. None: as its cells show."""
        index = self._position(name)
        if (index, reading) not in self._readings:
            conventions = replace(self._conventions, reading=reading)
            if self._has_fractions(index):
                conventions = replace(conventions, decimal=".")
            if reading is None and self._body.cell_types[index] == {datetime.time}:
                conventions = replace(conventions, reading=ReadAs.TIME_OF_DAY)
            _ = self.rows
            self._readings.setdefault((index, reading), self._body.column(index, self.header[index], conventions))
        return self._readings[index, reading]

    def _settled(self, index: int) -> tuple[Column, ReadAs | None]:
        """A column as its header or the user's glossary has it read."""
        reading = reading_of(partial(self._column_as, index), self._stated.columns.get(self.header[index], {}))
        column = self._column_as(index, reading)
        if column.type is ColumnType.TEXT and reading not in (None, ReadAs.TEXT) and column.first is not None:
            cause = (
                column.why_text or f"it has cells such as {shorten(next(filter(None, column.examples.cells)), 40)!r}"
            )
            raise InputError(f"the column {column.name!r} cannot be read as {str(reading)!r}: {cause}.")
        return column, reading

    def _position(self, name: str | int) -> int:
        index = name if isinstance(name, int) else self._index_of(name)
        if index is None:
            raise KeyError(name)
        return index

    def __repr__(self) -> str:
        return f"<Table of {len(self._body.given):,} rows: {shorten(', '.join(self.header))}>"

    def _index_of(self, name: str) -> int | None:
        index = self._indices.get(name)
        return self._indices_by_key.get(name_key(name)) if index is None else index

    def _has_fractions(self, index: int) -> bool:
        """Whether it was given typed numbers, whose decimal mark is then known."""
        return any(issubclass(kind, Number) and not issubclass(kind, Integral) for kind in self._body.cell_types[index])

    def _leave_out_margins(self) -> None:
        if margins := margin_columns(self.header, self._body.given):
            warn(f"Left out as a total: the column {self.header[margins[0]]!r}. To keep it, {KEEP_OPTION}.")
            kept = [index for index in range(len(self.header)) if index not in margins]
            self.header = tuple(self.header[index] for index in kept)
            self._body.keep_columns(kept)

    @cached_property
    def _shown_decimal(self) -> str | None:
        marks = [decimal_marks(filled) for filled in self._written_columns()]
        return _agreed(next(iter(readings)) for readings in marks if len(readings) == 1)

    @cached_property
    def _shown_date_order(self) -> str | None:
        return _agreed(map(shown_order, self._written_columns()))

    def _written_columns(self) -> Iterator[list[str]]:
        for index in range(len(self.header)):
            if not self._has_fractions(index):
                yield filled_cells(self._body.cells(index))


def as_table(source: Any) -> Table:
    """A Table as it is, or one from a path or a data frame."""
    return source if isinstance(source, Table) else Table(source)


def _grid_of(source: Any) -> Grid:
    if isinstance(source, Grid):
        return source
    if isinstance(source, str | PathLike):
        return scanned_grid(_path(source)) or read_grid(Path(source))
    if is_frame(source):
        return frame_grid(source)
    if isinstance(source, dict) or (isinstance(source, list) and all(isinstance(row, dict | list) for row in source)):
        return objects_grid(source, "the table")
    raise InputError(
        f"a table cannot be made from this {type(source).__name__}. Pass a path, a data frame, or a header and rows."
    )


def _path(place: str | PathLike[str]) -> Path:
    if isinstance(place, str) and is_url(place):  # which may hold a password, and so is not repeated
        raise InputError("this is a URL, not a path. Download the file or, for a database, use Table.from_sql.")
    return Path(place)


def _require_choice(name: str, value: Any, choices: Sequence[str | None]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be {' or '.join(map(repr, filter(None, choices)))}, not {value!r}")


def _keys(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(map(text_key, [texts] if isinstance(texts, str) else texts))


def _agreed(answers: Iterable[str | None]) -> str | None:
    shown = set(filter(None, answers))
    return shown.pop() if len(shown) == 1 else None


def _distinct_names(header: Sequence[str], number_duplicates: bool) -> tuple[str, ...]:
    if not header:
        raise InputError("a table needs at least one column")
    names: dict[str, str] = {}
    for position, name in enumerate(header, start=1):
        name = " ".join(name.split())
        if not name and header.count("") > 1:
            name = f"column {position}"
        if name_key(name) in names and not number_duplicates:
            raise InputError(
                f"the header {shorten(name)!r} stands twice (again in column {position}). Rename one, or pass "
                "--number-duplicates (number_duplicates=True in Python)."
            )
        distinct, copy = name, 1
        while name_key(distinct) in names:
            copy += 1
            distinct = f"{name} {copy}"
        names[name_key(distinct)] = distinct
    return tuple(names.values())
