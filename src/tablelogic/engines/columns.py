"""A column that an engine holds: typed from examples of its cells, and confirmed on every row."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import MAXYEAR, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

from tablelogic.engines.engine import literal
from tablelogic.engines.notations import DOUBLE, NO_NOTATION, Notation, lowered, notation_of, sql_type, text_value
from tablelogic.engines.source import Lazy, Source, Storage, ValueCount
from tablelogic.engines.stats import EngineColumnStats
from tablelogic.language.matching import text_key
from tablelogic.tables.column_types import typed_column
from tablelogic.tables.columns import Column, ColumnType, Stored
from tablelogic.tables.conventions import Conventions, ReadAs
from tablelogic.tables.stats import FEW_VALUES, FIRST_ROWS
from tablelogic.tables.time_values import TIME_GRAINS, Date, Grain
from tablelogic.tables.typed_table import without_padding

_MOST_CASES = 20
_MOST_ODD_TEXTS = 100_000
_MOST_GUESSES = 12
_MOST_DAYS = {Grain.DAY: 1, Grain.WEEK: 7, Grain.MONTH: 31, Grain.QUARTER: 92, Grain.YEAR: 366}


class StoredValues(Lazy, Stored):
    """A column's values in an engine. `sql` names them in the source's queries, and `amount` gives them as floats."""

    def __init__(
        self, source: Source, index: int, examples: Column, sql: str, read: Callable[[str], Any], is_double: bool
    ) -> None:
        super().__init__(source, lambda row: read(source.cell(row, index)))
        self.position, self.examples, self.sql, self.read, self.is_double = index, examples, sql, read, is_double
        self.amount = f"CAST({sql} AS DOUBLE)"
        self.cells = Lazy(source, partial(source.cell, index=index))
        self.spelt: Mapping[str, str] = {}
        """The texts that the engine has in place of their keys."""
        self.noted_spellings: dict[str, str] | None = None
        """A spelling of each key in use, if the engine only lowers its texts, which may then differ from their keys."""
        self.counts: list[ValueCount] | None = None
        """The count of each value, if the column has few enough cells for all to be fetched."""
        self.seen: set[Any] = set()
        """Values that an answer has shown it to have."""
        self.inline_sql: Callable[[], str]
        """Returns an expression for the values that needs no join, and so can define a further field."""
        self._stats_by_condition: dict[str, EngineColumnStats] = {}
        self._as_written = {value: value for value in reversed(examples.values)}

    @property
    def stats(self) -> EngineColumnStats:
        return self.stats_where("")

    @property
    def column(self) -> Column:
        return replace(self.examples, cells=self.cells, values=self)

    def stats_where(self, where: str) -> EngineColumnStats:
        cached = self._stats_by_condition
        return cached.get(where) or cached.setdefault(where, EngineColumnStats(self, where))

    def literal(self, value: Any) -> str:
        if self.noted_spellings and value in self.noted_spellings:
            return lowered(literal(self.noted_spellings[value]))
        if isinstance(value, str):
            return literal(self.spelt.get(value, value))
        return literal(float(value) if self.is_double else _plain(value))

    def note_spellings(self, texts: Iterable[str]) -> None:
        if self.noted_spellings is not None:
            self.noted_spellings.update((text_key(text), text) for text in texts)

    def near(self, value: Any) -> str:
        """Return a cheap condition that each row with this value passes, so that an engine can skip the others."""
        if isinstance(value, Date):
            is_period = value.grain in _MOST_DAYS and value.has_year
            if not self.examples.has_days or not is_period or value.start.year > MAXYEAR - 2:
                return ""
            start = value.start.date()
            return f"{self.sql} BETWEEN {literal(start)} AND {literal(start + timedelta(_MOST_DAYS[value.grain]))}"
        if self.amount != f"c{self.position}":
            return ""
        low, high = sorted(float(value) * (1 + slack) for slack in (-1e-14, 1e-14))
        return f"{self.amount} BETWEEN {literal(low)} AND {literal(high)}"

    def decode(self, found: Any) -> Any:
        """Convert a query's result to one of the column's values."""
        if found is None or isinstance(found, str):
            return found and self.examples.read(found)
        if isinstance(shape := self.examples.first, Date):
            return shape._replace(start=found if isinstance(found, datetime) else datetime.combine(found, time()))
        amount = Decimal(repr(found) if isinstance(found, float) else found)
        return self._as_written.get(amount) or without_padding(amount)


def stored_values(column: Column) -> StoredValues:
    assert isinstance(column.values, StoredValues)
    return column.values


def stored_column(source: Source, index: int, name: str, conventions: Conventions) -> Column:
    reader = _ColumnReader(source, index, name, conventions)
    few = source.few_cells(index)
    return (reader.of_many_cells() if few is None else reader.of_few_cells(few)).column


class _ColumnReader:
    def __init__(self, source: Source, index: int, name: str, conventions: Conventions) -> None:
        self._source, self._index, self._name, self._conventions = source, index, name, conventions
        self._field, self._cell = source.fields[index], f"c{index}"
        self._examples = [(row, source.stored_row(row)[index]) for row in source.sample]
        self._counts: dict[Any, int] = {}
        self._unseen_rows = 0

    def of_few_cells(self, few: list[ValueCount]) -> StoredValues:
        """Read every distinct cell in Python."""
        column = self._typed_with(few)
        values = self._values_of(few, column)
        spelt, notation = {}, self._notation(column)
        if column.type is ColumnType.TEXT:
            is_text = self._field.storage is Storage.TEXT
            spelt = {key: cell if is_text else key for cell, key in reversed(values.items()) if key is not None}
            odd = {cell: spelt.get(key) for cell, key in values.items() if spelt.get(key) != cell}
            notation = Notation("", self._cell) if is_text else NO_NOTATION
        elif self._field.storage is Storage.TEXT or notation == NO_NOTATION:
            odd, notation = values, NO_NOTATION
        else:
            odd = {cell: None for cell, value in values.items() if value is None}
        stored = self._stored(column, notation, odd)
        stored.spelt, stored.counts = spelt, [one._replace(value=values[one.value]) for one in few]
        return stored

    def of_many_cells(self) -> StoredValues:
        """Let the engine read the cells in the usual notation, and Python the rest, which may change the type."""
        self._unseen_rows = FEW_VALUES
        column, limit = self._typed_with([]), FEW_VALUES
        if column.why_text:  # the first stray cell may lie between the sampled ones
            head = self._typed([one for one in self._examples if one[0] < FIRST_ROWS])
            column = head if head.type is not ColumnType.TEXT else column
        for _ in range(_MOST_GUESSES):
            notation = self._notation(column) if column.first is not None else NO_NOTATION
            odd = self._source.counted(self._cell, f"NOT ({notation.fits})", limit) if notation.fits else []
            column = self._typed_with(odd)
            if self._notation(column) != notation:
                continue
            most = self._source.engine.most_cells
            most = min(most, _MOST_ODD_TEXTS) if column.type is ColumnType.TEXT else most
            if len(odd) <= limit:
                return self._stored(column, notation, self._values_of(odd, column))
            if limit == most:
                break
            limit = most
        return self._as_plain_text(column)

    def _as_plain_text(self, column: Column) -> StoredValues:
        if column.type is not ColumnType.TEXT:
            why = (
                f"it has over {self._source.engine.most_cells:,} different cells, such as "
                f"{column.stats.spelling(column.first)!r}, in a notation that the engine cannot read. Store or "
                "cast it as plain numbers or ISO dates"
            )
            as_text = replace(self._conventions, reading=ReadAs.TEXT, unseen_rows=self._unseen_rows)
            column = replace(typed_column(self._name, column.cells, as_text), why_text=why)
        key, is_filled = text_value(self._cell, self._conventions)
        stored = self._stored(column, Notation("", f"CASE WHEN {is_filled} THEN {key} END"), {})
        stored.noted_spellings = {}
        return stored

    def _values_of(self, cells: list[ValueCount], column: Column) -> dict[Any, Any]:
        """Map each stored cell to its value in the typed examples."""
        read = dict(zip(column.cells, column.values, strict=True))
        return {one.value: read[self._field.text(one.value)] for one in cells}

    def _notation(self, column: Column) -> Notation:
        return notation_of(column, self._cell, self._field.storage, self._conventions, self._source.engine)

    def _typed_with(self, more: list[ValueCount]) -> Column:
        seen = {(stored, row) for row, stored in self._examples}
        self._examples += [(one.first_row, one.value) for one in more if (one.value, one.first_row) not in seen]
        self._counts |= {one.value: one.rows for one in more}
        self._examples.sort(key=lambda example: example[0])
        return self._typed(self._examples)

    def _typed(self, examples: list[tuple[int, Any]]) -> Column:
        counts = Counter[str]()
        for stored, size in self._counts.items():
            counts[self._field.text(stored)] += size
        rows = [row for row, _ in examples]
        conventions = replace(self._conventions, rows=rows, counts=counts, unseen_rows=self._unseen_rows)
        return typed_column(self._name, [self._field.text(stored) for _, stored in examples], conventions)

    def _stored(self, column: Column, notation: Notation, odd: Mapping[Any, Any]) -> StoredValues:
        cell, storage, join = self._cell, self._field.storage, ""
        kind = sql_type(column, storage)
        usual = f"CAST(NULL AS {kind})" if notation == NO_NOTATION else notation.value
        lookup = ""
        if len(odd) > _MOST_CASES:
            pairs = self._source.engine.lookup({_as_text(cell) or "": _as_text(one) for cell, one in odd.items()})
            alias = f"odd{self._index}"
            lookup = f"{pairs} AS {alias}(cell, meant)"
            is_odd, meant = f"CAST({alias}.cell AS {storage}) = {cell}", f"CAST({alias}.meant AS {kind})"
            join = f"LEFT JOIN {lookup} ON {is_odd}"
            value = f"CASE WHEN {alias}.cell IS NULL THEN {usual} ELSE {meant} END"
        else:
            value = _with_cases(cell, usual, odd, kind)

        def inline_sql() -> str:
            # A subquery is quicker than many cases, but could reorder rows that have no numbers of their own.
            if lookup and notation.fits and self._source.is_numbered:
                looked_up = f"(SELECT MIN({meant}) FROM {lookup} WHERE {is_odd})"
                sql = f"CASE WHEN {notation.fits} THEN {usual} ELSE {looked_up} END"
            else:
                sql = _with_cases(cell, usual, odd, kind)
            return re.sub(rf"'[^']*'|\b({cell})\b", lambda found: self._field.cell if found[1] else found[0], sql)

        known = dict(zip(column.cells, column.values, strict=True))
        empty = self._conventions.empty_amounts

        def read(text: str) -> Any:
            if text in known or not text:
                return known.get(text)
            return None if (found := column.read(text)) in empty else found

        is_double = kind == DOUBLE and storage in (Storage.TEXT, Storage.DOUBLE)
        stored = StoredValues(self._source, self._index, column, self._source.define(value, join), read, is_double)
        stored.inline_sql = inline_sql
        if storage is Storage.DOUBLE and not odd and not empty:
            stored.amount = cell
        return stored


def _with_cases(cell: str, usual: str, odd: Mapping[Any, Any], kind: str) -> str:
    cases = (f"WHEN {literal(stored)} THEN CAST({literal(_as_text(one))} AS {kind})" for stored, one in odd.items())
    return f"CASE {cell} {' '.join(cases)} ELSE {usual} END" if odd else usual


def _plain(value: Any) -> Any:
    if not isinstance(value, Date):
        return value
    return value.start if value.grain in TIME_GRAINS else value.start.date()


def _as_text(value: Any) -> str | None:
    return None if value is None else f"{value:f}" if isinstance(value, Decimal) else str(_plain(value))
