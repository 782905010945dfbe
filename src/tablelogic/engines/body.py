"""A table's rows where an engine holds them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from decimal import Decimal
from typing import Any

from tablelogic.engines.arrays import engine_array
from tablelogic.engines.columns import StoredValues, stored_column, stored_values
from tablelogic.engines.engine import both, literal, rows_where
from tablelogic.engines.notations import NO_NOTATION, matches, notation_of
from tablelogic.engines.source import Field, Lazy, Source, Storage
from tablelogic.tables.body import Amounts, Body, CellChoices
from tablelogic.tables.cells import cell_text
from tablelogic.tables.column_types import typed_column
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.conventions import Conventions, ReadAs
from tablelogic.tables.durations import NEVER, Duration
from tablelogic.tables.numbers import read_number

_SPACES = "[\t-\r \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*"  # which Python strips from a cell


class EngineBody(Body):
    def __init__(self, source: Source) -> None:
        self.source = source
        self.rows = self.given = Lazy(source, source.row)
        self.kept = range(source.size)
        self.cell_types = [field.cell_types for field in source.fields]
        self._stored_as: defaultdict[tuple[int, str], list[str]] = defaultdict(list)

    def select(self, columns: Sequence[int]) -> Body:
        return EngineBody(self.source.only(columns))

    def without_matches(self, cells: CellChoices) -> Body:
        tests = [self._is_one_of(column, choices) for column, choices in cells.items()]
        # One column usually shows that no row matches, and the others need not be read.
        if all(self.source.count(where) for where in (tests[0], both(*tests))):
            return EngineBody(self.source.without(both(*tests)))
        return self

    def without_rows(self, positions: Collection[int]) -> Body:
        return EngineBody(self.source.without(self._is_copy_of(positions)))

    def with_durations(self, durations: Sequence[Duration]) -> Body:
        source = self.source.only(range(len(self.source.fields)))
        source.fields += [Field("double", Storage.DOUBLE, _duration_sql(one)) for one in durations]
        return EngineBody(source)

    def find(self, cells: CellChoices, limit: int) -> list[int]:
        if not (tests := [self._is_one_of(column, choices) for column, choices in cells.items() if choices]):
            return []
        self.source.load(positions := sorted(self.source.select(" OR ".join(tests), limit)))
        return positions

    def count_cells(self, column: int, pattern: str) -> Counter[str]:
        source, counts = self.source, Counter[str]()
        if source.fields[column].storage is Storage.TEXT:
            test = f"REGEXP_MATCHES(c{column}, {literal('(?i)' + pattern)})"
            found = source.few_cells(column) or source.counted(f"c{column}", test, source.engine.most_cells)
            for stored, rows, _ in found:
                if re.search(pattern, cell := cell_text(stored), re.IGNORECASE):
                    counts[cell] += rows
                    self._stored_as[column, cell].append(stored)
        return counts

    def amounts_between(self, cuts: Sequence[int], column: int, decimal: str) -> list[Amounts]:
        """Add up the numbers in the column's usual notation in the engine, and the others in Python."""
        source, cell, field = self.source, f"c{column}", self.source.fields[column]
        conventions = Conventions(decimal=decimal, reading=ReadAs.NUMBER)
        examples = typed_column("", [one for one in self.cells(column) if read_number(one, decimal)], conventions)
        fits, value = NO_NOTATION
        if examples.type is ColumnType.NUMBER:
            fits, value = notation_of(examples, cell, field.storage, conventions, source.engine)
        is_chosen = _is_among("r", cuts) if source.is_numbered else self._is_copy_of(cuts)
        fits, is_cut = fits or "TRUE", f"CASE WHEN {is_chosen} THEN 1 ELSE 0 END"
        numbered = (
            f"SELECT {is_cut} AS is_cut, SUM({is_cut}) OVER (ORDER BY r) AS run, "
            f"CASE WHEN {fits} THEN CAST({value} AS DOUBLE) END AS amount, "
            f"CASE WHEN NOT ({fits}) THEN {cell} END AS odd FROM t"
        )
        runs, limit = [Amounts()] * (len(cuts) + 1), len(cuts) + source.engine.most_rows
        found = source.ask(
            f"SELECT run, odd, COUNT(odd), COUNT(amount), SUM(amount), MIN(amount), MAX(amount) FROM ({numbered}) s "
            f"WHERE is_cut = 0 GROUP BY 1, 2 LIMIT {limit}"
        )
        for run, odd, repeats, size, *figures in found if len(found) < limit else ():
            if size:
                part = Amounts(size, *(Decimal(cell_text(figure)) for figure in figures))
            else:
                part = Amounts.of([field.text(odd)] * repeats, decimal)
            at = min(int(run), len(cuts))  # a copy of one of the rows cuts too
            runs[at] = runs[at].merge(part)
        return runs

    def column(self, index: int, name: str, conventions: Conventions) -> Column:
        return stored_column(self.source, index, name, conventions)

    def cells(self, index: int) -> Iterable[str]:
        few = [self.source.fields[index].text(one.value) for one in self.source.few_cells(index) or ()]
        return few or [self.source.cell(row, index) for row in self.source.sample]

    def array(self, column: Column) -> Any:
        # A database's rows must all come in one query, since it may order them otherwise in the next.
        return engine_array(column) if self.source.is_numbered else super().array(column)

    def prepare(self, columns: Sequence[Column]) -> None:
        stored = [column.values for column in columns if isinstance(column.values, StoredValues)]
        parsed = [one for one in stored if one.examples.type is not ColumnType.TEXT]
        if any(self.source.fields[one.position].storage is Storage.TEXT for one in parsed):
            self.source.keep([one.sql for one in stored] + [one.amount for one in stored if one.amount.isalnum()])

    def working(self) -> AbstractContextManager[None]:
        return self.source.engine.working()

    def _is_copy_of(self, positions: Collection[int]) -> str:
        """Return a condition that tells these rows by their cells, since a database may reorder them in each query."""
        source, rows = self.source, set(map(self.source.stored_row, positions))
        cells = [f"c{at}" for at in range(len(source.fields))]
        texts = ", ".join(f"COALESCE(CAST({cell} AS TEXT), '')" for cell in cells)
        whole_row = f"CONCAT_WS('\x1f', {texts})"
        alike = (
            _is_among(cell, set(column))
            for cell, field, column in zip(cells, source.fields, zip(*rows, strict=True), strict=True)
            if field.storage in (Storage.TEXT, Storage.INTEGER) or set(column) == {None}
        )
        found = source.ask(f"SELECT DISTINCT {whole_row}, {', '.join(cells)} FROM {rows_where(*alike)}")
        return _is_among(whole_row, {row[0] for row in found if row[1:] in rows})

    def _is_one_of(self, column: int, cells: Collection[str]) -> str:
        """Return the condition that a column's cell, once it is stripped, is one of these."""
        tests = [f"c{column} IS NULL"] if "" in cells else []
        if self.source.fields[column].storage is Storage.TEXT:
            if known := [stored for cell in sorted(cells) for stored in self._stored_as.get((column, cell), ())]:
                tests.append(_is_among(f"c{column}", known))
            if others := [re.escape(cell) for cell in sorted(cells) if (column, cell) not in self._stored_as]:
                tests.append(matches(f"c{column}", f"{_SPACES}({'|'.join(others)}){_SPACES}"))
        return f"({' OR '.join(tests) or 'FALSE'})"


def _is_among(expression: str, values: Collection[Any]) -> str:
    listed = ", ".join(sorted(literal(value) for value in values if value is not None))
    tests = [f"{expression} IN ({listed})" if listed else "FALSE"]
    if None in values:
        tests.append(f"{expression} IS NULL")
    return f"({' OR '.join(tests)})"


def _duration_sql(duration: Duration) -> str:
    """Return the SQL for what `Duration.cell` gives."""
    part = "day" if duration.in_whole_days else "second"
    start, end = (f"CAST({stored_values(column).inline_sql()} AS TIMESTAMP)" for column in duration[:2])
    end = f"NULLIF(LEAST(COALESCE({end}, {literal(NEVER)}), {literal(NEVER)}), {literal(NEVER)})"
    seconds = f"DATE_DIFF('second', DATE_TRUNC('{part}', {start}), DATE_TRUNC('{part}', {end}))"
    hundredths = f"100 * (CAST({seconds} AS DOUBLE) - ({duration.zone_seconds})) + {duration.unit_seconds // 2}"
    return f"(CAST(FLOOR(({hundredths}) / {duration.unit_seconds}) AS DOUBLE) / 100)"
