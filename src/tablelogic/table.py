"""The Table that forms are executed on."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

from tablelogic.engines.databases import database_grid
from tablelogic.engines.files import scanned_grid
from tablelogic.engines.urls import is_url
from tablelogic.errors import InputError, shorten, warn
from tablelogic.glossary.inference import infer
from tablelogic.glossary.meanings import Glossary
from tablelogic.glossary.overrides import GlossaryDocument, GlossarySource, as_yaml
from tablelogic.glossary.readings import reading_of
from tablelogic.language.matching import name_key, text_key
from tablelogic.tables import durations
from tablelogic.tables.body import Body, MemoryBody
from tablelogic.tables.cells import cell_text
from tablelogic.tables.cleanup import clean_rows, without_margins
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.conventions import TEXT_READINGS, Conventions, ReadAs
from tablelogic.tables.formats import objects_grid, read_grid
from tablelogic.tables.frames import frame_grid, is_frame
from tablelogic.tables.hints import TableHints
from tablelogic.tables.layout import Grid
from tablelogic.tables.limits import require_size
from tablelogic.tables.options import ReadOptions
from tablelogic.tables.sentinels import find_sentinel
from tablelogic.tables.typed_table import sql_names


class _File(NamedTuple):
    path: str | PathLike[str]
    options: ReadOptions = ReadOptions()


class Table:
    """A header and rows of cells, kept as written. Columns get their type when they are first used.

    Nothing changes a table once it is made, so threads can share it.

    Args:
        header: The columns' names. Without `rows`, a whole table instead: a path, a data frame of pandas, Polars,
            Arrow or DuckDB, a `datasets.Dataset`, a list of dicts or a dict of lists.
        rows: The cells of each row, as text or typed values.
        caption: What the table is about.
        date_order: "dmy", "mdy" or "ymd", for columns whose dates could be read in several ways.
        latest_year: The last year that two digits can mean: with 2025, "40" is 1940.
        decimal: The decimal mark, "." or ",", for columns whose numbers could have either.
        missing: Further texts or numbers that stand for an empty cell, such as "DNF" or "-999".
        flags: Marks after a number that are notes on it, such as "p" in "5.6 p".
        totals: "auto" (the default) leaves out rows that really are totals, "drop" all that are so labelled, and
            "keep" none.
        number_duplicates: Call a repeated header "Name 2" without a warning, also where `rows` are given.
        glossary: A YAML file, or a mapping like it, that overrides any part of `glossary`. Its `read` section gives
            the options that are not set here.

    Attributes:
        header: The columns' names, followed by those of the `durations`.
        durations: The header of each computed duration column, with the headers of its start and its end.

    Example:
        >>> table = Table(["team", "points"], [["Ayr", "12"], ["Hull", "9"], ["Total", "21"]], totals="keep")
        >>> table.header, len(table.rows)
        (('team', 'points'), 3)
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
        totals: Literal["auto", "keep", "drop"] | None = None,
        number_duplicates: bool = False,
        glossary: GlossarySource | None = None,
    ) -> None:
        document = GlossaryDocument(glossary)
        self._glossary_version = document.version
        self._options = replace(
            header.options if isinstance(header, _File) else ReadOptions(),
            date_order=date_order,
            latest_year=latest_year,
            decimal=decimal,
            missing=_texts(missing),
            flags=_texts(flags),
            totals=totals,
            number_duplicates=number_duplicates,
        ).overriding(document.read_options())
        grid = _grid_of(header, self._options) if rows is None else Grid(list(header), list(rows))
        self.caption = caption or grid.title
        self.name = grid.path.name if grid.path else grid.name
        self._delimiter = grid.delimiter
        try:
            require_size(0, len(grid.header))
            names = _distinct_names(list(map(cell_text, grid.header)), self._options.number_duplicates, rows is None)
            body = grid.rows if isinstance(grid.rows, Body) else MemoryBody.from_rows(grid.rows, len(names))
        except InputError as error:
            raise InputError(f"{grid.path}: {error}" if grid.path else str(error)) from None
        self._disputed = {names[at]: cause for at, cause in grid.disputed.items()}
        if self._options.totals != "keep":
            names, body = without_margins(names, body)
        self._set_header(names)
        self._uncleaned = self._body = body
        self._columns: dict[int, Column] = {}
        self._readings: dict[tuple[int, ReadAs | None], Column] = {}
        if isinstance(grid.rows, Body):
            _ = self.rows  # an engine's queries count the rows that are left
        if grid.path and not self.rows:
            raise InputError(f"{grid.path} has a header but no rows. If its header is elsewhere, pass --header-row.")
        self._stated = document.overrides(self.header, is_partial=True)
        self.durations = self._add_durations(document.durations(self.header), may_infer=rows is None)
        self._stated = document.overrides(self.header)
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
        """Read a CSV, TSV, xlsx, Parquet, JSON or JSON Lines file.

        A large CSV or Parquet file, or a folder or pattern of files, is scanned where it lies, and must not change.

        Args:
            path: A file, perhaps packed as `.gz`, a pipe, `-`, a folder or a pattern.
            caption: What the table is about. By default, any title above the header.
            encoding: The text's encoding, if it is not UTF-8.
            delimiter: The character between cells, or "tab".
            sheet: The name of a workbook's sheet.
            header_row: The header's line, counted from 1.
            hidden: Whether to "keep" or "drop" a sheet's hidden rows and columns.
            file_type: "csv", "xlsx", "parquet", "json" or "jsonl", where no suffix shows it.
            **options: The constructor's options.

        Returns:
            The table.

        Example:
            >>> Table.read("examples/tables/league.csv").header[0]
            'Club'
        """
        file = _File(path, ReadOptions(encoding, delimiter, file_type, sheet, hidden, header_row))
        return cls(file, None, caption, **options)

    @classmethod
    def from_dataframe(cls, frame: Any, caption: str = "", **options: Any) -> Table:
        """Make a table from a data frame. A pandas index that has a name or holds labels becomes the first columns.

        Args:
            frame: A frame of pandas, Polars, Arrow or DuckDB, or a `datasets.Dataset`.
            caption: What the table is about.
            **options: The constructor's options.

        Returns:
            The table.

        Example:
            >>> import pyarrow
            >>> Table.from_dataframe(pyarrow.table({"team": ["Ayr"], "points": [12]})).rows
            [('Ayr', '12')]
        """
        return cls(frame, None, caption, **options)

    @classmethod
    def from_sql(cls, connection: Any, table_or_query: str, caption: str = "", **options: Any) -> Table:
        """Open a table that stays in its database. Only SELECT is sent.

        Args:
            connection: A DB-API connection to PostgreSQL, DuckDB or SQLite, or a `SparkSession`. It must stay open,
                and the rows must not change, while the table is in use.
            table_or_query: The name of a table or view, or one SELECT.
            caption: What the table is about.
            **options: The constructor's options.

        Returns:
            The table.

        Example:
            >>> import duckdb
            >>> len(Table.from_sql(duckdb.connect(), "SELECT range AS n FROM range(1000)").rows)
            1000
        """
        return cls(database_grid(connection, table_or_query), None, caption, **options)

    @cached_property
    def rows(self) -> Sequence[tuple[str, ...]]:
        """The rows that hold data: not empty ones, repeats of the header, or totals. An engine's are lazy."""
        decimal = self._options.decimal or ("," if self._delimiter == ";" else ".")
        self._body = clean_rows(self.header, self._uncleaned, self._options.totals, decimal)
        return self._body.rows

    def column(self, name: str | int) -> Column:
        """Return a typed column, and warn of any doubt about it the first time.

        Args:
            name: Its position, or its header in any case or spacing.

        Returns:
            The column, with its `type`, its `cells` as written and their `values`.

        Example:
            >>> Table(["item", "price"], [["desk", "$1,200"], ["lamp", "n/a"]]).column("Price").values
            [Decimal('1200'), None]
        """
        index = self._position(name)
        if index not in self._columns:
            column = self._settled(index)[0]
            if self._columns.setdefault(index, column) is column:
                for note in filter(None, (column.doubt, *column.notes)):
                    warn(f"Column {column.name!r}: {note}.")
        return self._columns[index]

    @cached_property
    def glossary(self) -> Glossary:
        """What a row is and what each column means: inferred, except where the `glossary` option says."""
        with self._body.working():
            columns, readings = zip(*map(self._settled, range(len(self.header))), strict=True)
            self._body.prepare(columns)
            return infer(columns, readings, self._stated)

    def to_arrow(self, columns: Iterable[str] | None = None) -> Any:
        """Return the typed table, on which the queries of `to_sql` run.

        Args:
            columns: The headers of the columns to include. By default, all.

        Returns:
            A `pyarrow.Table`.

        Example:
            >>> Table(["team", "points"], [["Ayr", "1,200"]]).to_arrow(["points"]).to_pydict()
            {'points': [1200]}
        """
        import pyarrow

        names = sql_names(self.header)
        indices = range(len(names)) if columns is None else map(self._position, columns)
        with self._body.working():
            arrays = {names[index]: self._body.array(self.column(index)) for index in indices}
        return pyarrow.Table.from_arrays(list(arrays.values()), names=list(arrays))

    def __repr__(self) -> str:
        return f"<Table of {len(self._body.given):,} rows: {shorten(', '.join(self.header))}>"

    def _glossary_yaml(self) -> str:
        """Return the glossary as a file that also settles the durations and the options in use."""
        if self._glossary_version == 1 and not self.durations and not self._options.given():
            return as_yaml(self.glossary, version=1)  # so that it still opens wherever it did
        return as_yaml(self.glossary, self.durations, self._options.given())

    def _set_header(self, names: Sequence[str]) -> None:
        self.header = tuple(names)
        self._indices = {name: index for index, name in enumerate(names)}
        self._indices_by_key = {name_key(name): index for index, name in enumerate(names)}

    def _index_of(self, name: str) -> int | None:
        index = self._indices.get(name)
        return self._indices_by_key.get(name_key(name)) if index is None else index

    def _position(self, name: str | int) -> int:
        index = name if isinstance(name, int) else self._index_of(name)
        if index is None:
            raise KeyError(name)
        return index

    @cached_property
    def _conventions(self) -> Conventions:
        _, options = self.rows, self._options
        return Conventions(
            date_order=options.date_order,
            latest_year=options.latest_year,
            decimal=options.decimal,
            missing=frozenset(map(text_key, options.missing)),
            flags=frozenset(map(text_key, options.flags)) - {""},
            delimiter=self._delimiter,
            hints=TableHints(self._body),
        )

    def _settled(self, index: int) -> tuple[Column, ReadAs | None]:
        """Return a column as its header or the user's glossary has it read, and that reading."""
        reading = reading_of(partial(self._column_as, index), self._stated.columns.get(self.header[index], {}))
        column = self._column_as(index, reading)
        if column.type is ColumnType.TEXT and reading not in (None, *TEXT_READINGS) and column.first is not None:
            example = shorten(next(filter(None, column.examples.cells)), 40)
            cause = column.why_text or f"it has cells such as {example!r}"
            raise InputError(f"the column {column.name!r} cannot be read as {str(reading)!r}: {cause}.")
        return column, reading

    def _column_as(self, index: int, reading: ReadAs | None) -> Column:
        """Return a column under a reading, or for None as its cells show, without a warning."""
        if (index, reading) not in self._readings:
            self._readings.setdefault((index, reading), self._read_column(index, reading))
        return self._readings[index, reading]

    def _read_column(self, index: int, reading: ReadAs | None) -> Column:
        conventions, name = replace(self._conventions, reading=reading), self.header[index]
        read = partial(self._body.column, index, name)
        if name in self._disputed:
            return replace(read(replace(conventions, reading=ReadAs.TEXT)), why_text=self._disputed[name])
        if self._body.has_fractions(index):
            conventions = replace(conventions, decimal=".")
        if reading is None and self._body.cell_types[index] == {datetime.time}:
            conventions = replace(conventions, reading=ReadAs.TIME_OF_DAY)
        column = read(conventions)
        if reading is None and (sentinel := find_sentinel(column)) is not None:
            column = read(replace(conventions, missing=conventions.missing | {str(sentinel)}))
            note = f"{sentinel} is read as no value. If it is an amount, give the column read_as: number in a glossary"
            return replace(column, notes=(*column.notes, note))
        return column

    def _add_durations(
        self, stated: Mapping[str, tuple[str, str]] | None, may_infer: bool
    ) -> dict[str, tuple[str, str]]:
        """Append the duration columns that the glossary states or, if it does not, those that are inferred."""

        def column(name: str) -> Column:
            return self._settled(self._position(name))[0]

        if stated is not None:
            found = dict(durations.stated_duration(name, *map(column, ends)) for name, ends in stated.items())
        elif may_infer and any(durations.named_pairs(self.header)) and len(self.rows) >= durations.MIN_ROWS:
            found = durations.infer_durations(self.header, column)
        else:
            found = {}
        if taken := next((name for name in found if self._index_of(name) is not None), None):
            raise InputError(f"the table has a column {taken!r} already. Give the duration another name.")
        if found:
            self._body = self._body.with_durations(list(found.values()))
            self.rows = self._body.rows
            if not isinstance(self._body, MemoryBody):
                self._readings.clear()  # an engine's columns can only be queried with others of the same body
            self._set_header([*self.header, *found])
        return {name: (one.start.name, one.end.name) for name, one in found.items()}


def as_table(source: Any) -> Table:
    """Return a Table as it is, or make one from a path or a data frame."""
    return source if isinstance(source, Table) else Table(source)


def _grid_of(source: Any, options: ReadOptions) -> Grid:
    if isinstance(source, Grid):
        return source
    if isinstance(place := source.path if isinstance(source, _File) else source, str | PathLike):
        if isinstance(place, str) and is_url(place):  # which may hold a password, and so is not repeated
            raise InputError("this is a URL, not a path. Download the file or, for a database, use Table.from_sql.")
        return scanned_grid(Path(place), options) or read_grid(Path(place), options)
    if is_frame(source):
        return frame_grid(source)
    if isinstance(source, dict) or (isinstance(source, list) and all(isinstance(row, dict | list) for row in source)):
        return objects_grid(source, "the table")
    raise InputError(
        f"a table cannot be made from this {type(place).__name__}. Pass a path, a data frame, or a header and rows."
    )


def _texts(given: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(str, [given] if isinstance(given, str) else given))


def _distinct_names(header: Sequence[str], number_duplicates: bool, is_export: bool) -> tuple[str, ...]:
    """Number repeated names. A header that was passed by itself is its caller's to mend, unless they ask for this."""
    if not header:
        raise InputError("a table needs at least one column")
    names: dict[str, str] = {}
    renamed = []
    for position, name in enumerate(header, start=1):
        name = " ".join(name.split())
        if not name and header.count("") > 1:
            name = f"column {position}"
        distinct, copy = name, 1
        while name_key(distinct) in names:
            copy += 1
            distinct = f"{name} {copy}"
        names[name_key(distinct)] = distinct
        if copy > 1:
            renamed.append((shorten(name), position, shorten(distinct)))
    if renamed and not number_duplicates:
        name, position, distinct = renamed[0]
        if not is_export:
            raise InputError(
                f"the header {name!r} stands twice (again in column {position}). Rename one, or pass "
                "--number-duplicates (number_duplicates=True in Python)."
            )
        more = f", and {len(renamed) - 1} more are numbered likewise" if len(renamed) > 1 else ""
        warn(f"The header {name!r} stands twice, so column {position} is called {distinct!r}{more}.")
    return tuple(names.values())
