"""A private DuckDB database that holds the typed table."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tablelogic.tables.table import Table

if TYPE_CHECKING:
    import duckdb

TABLE_NAME = "t"
_SEALED = ("enable_external_access", "autoinstall_known_extensions", "autoload_known_extensions")


def connect(table: Table, columns: Iterable[str] | None = None) -> duckdb.DuckDBPyConnection:
    """In memory, with the typed table, or these columns of it, as `t`. It reaches no file and no network."""
    import duckdb

    connection = duckdb.connect(config=dict.fromkeys(_SEALED, False))
    # Given an Arrow table instead of a stream, DuckDB imports pyarrow.dataset, and with it pandas.
    connection.from_arrow(table.to_arrow(columns).__arrow_c_stream__()).create(TABLE_NAME)
    return connection
