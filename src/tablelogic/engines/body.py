"""A table's rows where an engine has them."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from decimal import Decimal
from functools import cached_property

from tablelogic.engines.columns import StoredValues, stored_column
from tablelogic.engines.engine import both, literal, rows_where
from tablelogic.engines.source import Lazy, Source, Storage
from tablelogic.errors import warn
from tablelogic.tables.body import HEADER_CELLS, REPEATED_HEADER, Body, Row
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.conventions import EMPTY_CELLS, Conventions, ReadAs
from tablelogic.tables.stats import FEW_VALUES
from tablelogic.tables.totals import HINT, LABEL_COLUMNS, Amounts, Ledger, may_be_total, total_rows, warn_of_totals

_TOTALS_CHECKED = 20


class EngineBody(Body):
    def __init__(self, source: Source) -> None:
        self.source = source

    @property
    def given(self) -> Sequence[Row]:
        return Lazy(self.source, self.source.row)

    @property
    def cell_types(self) -> list[set[type]]:
        return [field.cell_types for field in self.source.fields]

    def keep_columns(self, indices: Sequence[int]) -> None:
        self.source = self.source.only(indices)

    def settle(self, header: Row, totals: str) -> Sequence[Row]:
        with self.working():
            self._leave_out_blanks(header)
            if totals != "keep":
                self._leave_out_totals(header, totals == "drop")
        self.kept = range(self.source.size)
        return self.given

    def column(self, index: int, name: str, conventions: Conventions) -> Column:
        return stored_column(self.source, index, name, conventions)

    def cells(self, index: int) -> Iterable[str]:
        few = [self.source.fields[index].text(one.value) for one in self.source.few_cells(index) or ()]
        return few or [self.source.cell(row, index) for row in self.source.sample]

    def prepare(self, columns: Sequence[Column]) -> None:
        """Where numbers and dates are stored as text, the search would read them again for each query."""
        stored = [column.values for column in columns if isinstance(column.values, StoredValues)]
        parsed = [one for one in stored if one.examples.type is not ColumnType.TEXT]
        if any(self.source.fields[one.position].storage is Storage.TEXT for one in parsed):
            self.source.keep([one.sql for one in stored] + [one.amount for one in stored if one.amount.isalnum()])

    def working(self) -> AbstractContextManager[None]:
        return self.source.engine.working()

    def _leave_out_blanks(self, header: Row) -> None:
        fields, empty = self.source.fields, ", ".join(map(literal, sorted(EMPTY_CELLS)))
        texts = [field.storage is Storage.TEXT for field in fields]
        blank = both(*(f"(c{at} IS NULL{f' OR TRIM(c{at}) IN ({empty})' * text})" for at, text in enumerate(texts)))
        repeat = both(
            *(f"COALESCE(TRIM(c{at}), '') = {literal(name)}" for at, name in enumerate(header[:HEADER_CELLS]))
        )
        repeat = repeat if len(header) > 1 and all(texts[:HEADER_CELLS]) else "FALSE"
        found, repeats = self.source.one(
            "COUNT(*)", f"COUNT(CASE WHEN {repeat} THEN 1 END)", where=f"({blank}) OR ({repeat})"
        )
        if repeats:
            warn(REPEATED_HEADER)
        if found:
            self.source = self.source.without(f"({blank}) OR ({repeat})")

    def _leave_out_totals(self, header: Row, trust_labels: bool) -> None:
        source, ledger = self.source, _Ledger(self.source)
        if not (totals := total_rows(header, ledger, trust_labels)):
            return
        alike = [
            both(*(f"c{at} IS NULL" if cell is None else f"c{at} = {literal(cell)}" for at, cell in enumerate(cells)))
            for cells in map(source.stored_row, sorted(totals))
        ]
        is_cut_short = not ledger.has_seen(source.size - 1)
        if is_cut_short and totals.issuperset(ledger.hinted):
            alike.append(ledger.is_labelled)
        elif is_cut_short:
            warn(
                f"Only the first {_TOTALS_CHECKED} rows that are labelled as totals were checked. Later ones are kept."
            )
        self.source = source.without(" OR ".join(f"({condition})" for condition in alike))
        warn_of_totals(source.row(min(totals)), source.size - self.source.size)


class _Ledger(Ledger):
    def __init__(self, source: Source) -> None:
        super().__init__(Lazy(source, source.row))
        self._source = source
        self._numbers: dict[tuple[int, str], Column] = {}

    @cached_property
    def is_labelled(self) -> str:
        """The condition that a row's label could be a total's."""
        tests = []
        for at, field in enumerate(self._source.fields[:LABEL_COLUMNS]):
            if field.storage is Storage.TEXT:
                hint = f"REGEXP_MATCHES(c{at}, {literal('(?i)' + HINT.pattern)})"
                found = self._source.few_cells(at) or self._source.counted(f"c{at}", hint, 5 * FEW_VALUES)
                labels = [one.value for one in found if may_be_total(one.value.strip(), one.rows, self._source.size)]
                tests += [f"c{at} IN ({', '.join(map(literal, labels))})"] * bool(labels)
        return " OR ".join(tests)

    @cached_property
    def hinted(self) -> Sequence[int]:
        if not self.is_labelled:
            return []
        query = f"SELECT r FROM {rows_where(self.is_labelled)} ORDER BY r LIMIT {_TOTALS_CHECKED}"
        self._source.load(rows := [row for (row,) in self._source.ask(query)])
        return rows

    def has_seen(self, row: int) -> bool:
        return len(self.hinted) < _TOTALS_CHECKED or row <= self.hinted[-1]

    def count(self, column: int, cell: str) -> int:
        return int(self._source.one("COUNT(*)", where=f"TRIM(CAST(c{column} AS TEXT)) = {literal(cell)}")[0])

    def labels(self, column: int) -> Collection[str]:
        return set(EngineBody(self._source).cells(column))

    def amounts(self, rows: range, skipped: Collection[int], column: int, mark: str) -> Amounts | None:
        if (column, mark) not in self._numbers:
            conventions = Conventions(decimal=mark, reading=ReadAs.NUMBER)
            self._numbers[column, mark] = stored_column(self._source, column, "", conventions)
        typed = self._numbers[column, mark]
        if typed.type is not ColumnType.NUMBER or not isinstance(typed.values, StoredValues):
            return None
        others = f"r NOT IN ({', '.join(map(str, sorted(skipped)))})" * bool(skipped)
        stats = typed.values.stats_where(both(f"r >= {rows.start} AND r < {rows.stop}", others))
        return Amounts(stats.filled, Decimal(stats.total), stats.least, stats.greatest) if stats.filled else None
