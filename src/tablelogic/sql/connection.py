"""Where queries about a table's typed values run: in the engine that holds it, or else in a private DuckDB."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from tablelogic.engines.body import EngineBody
from tablelogic.engines.columns import StoredValues, stored_values
from tablelogic.engines.engine import Row, duckdb_rows, literal
from tablelogic.table import Table
from tablelogic.tables.columns import ColumnType
from tablelogic.tables.time_values import Date, Grain
from tablelogic.tables.typed_table import digits_of, spelling_of

if TYPE_CHECKING:
    import duckdb

TABLE_NAME = "t"
_NEGLIGIBLE = 1e-100
_SEALED = ("enable_external_access", "autoinstall_known_extensions", "autoload_known_extensions")


def connect(table: Table, columns: Iterable[str] | None = None) -> duckdb.DuckDBPyConnection:
    """Open an in-memory DuckDB with the typed table, or these columns, as `t`. It reaches no file and no network."""
    import duckdb

    rows = table.to_arrow(columns)
    connection = duckdb.connect(config=dict.fromkeys(_SEALED, False))
    # Given an Arrow table instead of a stream, DuckDB imports pyarrow.dataset, and with it pandas.
    connection.from_arrow(rows.__arrow_c_stream__()).create(TABLE_NAME)
    return connection


class Queries(ABC):
    """Runs queries on the table `t`, whose column `r` numbers its rows. They must be SQL that sqlglot can translate."""

    @abstractmethod
    def ask(self, query: str) -> list[Row]:
        """Run a query, and return its rows."""

    @abstractmethod
    def value(self, header: str) -> str:
        """Return the SQL for the column's typed values."""

    @abstractmethod
    def literal(self, header: str, value: Any) -> str:
        """Return the SQL literal that `value(header)` equals where the column has this value."""

    def amount(self, header: str) -> str:
        """Return the SQL for the column's values as floats."""
        return f"CAST({self.value(header)} AS DOUBLE)"

    def close(self) -> None:  # noqa: B027
        pass


def queries_of(table: Table, headers: Sequence[str]) -> Queries:
    """Return a way to query these columns of the table. Close it afterwards."""
    return _EngineQueries(table) if isinstance(table._body, EngineBody) else _MemoryQueries(table, headers)


class _MemoryQueries(Queries):
    def __init__(self, table: Table, headers: Sequence[str]) -> None:
        self._table, self._names = table, {header: f"v{at}" for at, header in enumerate(headers)}
        self._connection = connect(table, headers)
        self._rows = f"SELECT *, rowid AS r FROM memory.main.t AS given({', '.join(self._names.values())})"

    def ask(self, query: str) -> list[Row]:
        return duckdb_rows(self._connection, f"WITH t AS ({self._rows}) {query}")

    def value(self, header: str) -> str:
        return self._names[header]

    def literal(self, header: str, value: Any) -> str:
        if isinstance(value, Date):
            return f"CAST({literal(value.start)} AS {'TIME' if value.grain is Grain.TIME_OF_DAY else 'TIMESTAMP'})"
        return literal(spelling_of(self._table.column(header), value) or value if isinstance(value, str) else value)

    def close(self) -> None:
        self._connection.close()


class _EngineQueries(Queries):
    def __init__(self, table: Table) -> None:
        self._table = table

    def ask(self, query: str) -> list[Row]:
        return self._stored(self._table.header[0]).source.ask(query)

    def value(self, header: str) -> str:
        return self._stored(header).sql

    def literal(self, header: str, value: Any) -> str:
        return self._stored(header).literal(value)

    def amount(self, header: str) -> str:
        stored = self._stored(header)
        may_be_tiny = stored.is_double or (
            stored.examples.type is ColumnType.NUMBER and not digits_of(stored.examples.values).fit_decimal
        )
        if may_be_tiny and stored.source.engine.dialect == "postgres":  # where a product that underflows is an error
            return f"CASE WHEN ABS({stored.amount}) < {literal(_NEGLIGIBLE)} THEN 0 ELSE {stored.amount} END"
        return stored.amount

    def _stored(self, header: str) -> StoredValues:
        return stored_values(self._table.column(header))
