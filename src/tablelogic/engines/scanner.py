"""A private DuckDB that scans files. What it has to store goes to a temporary folder, so memory stays bounded."""

import glob
import json
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import duckdb

from tablelogic.engines.engine import Engine, Row, duckdb_rows, interruptibly, literal, with_given
from tablelogic.errors import InputError, shorten
from tablelogic.tables.limits import MAX_ROWS

_MEMORY = "1GB"
_QUICK_TO_WRITE = "COMPRESSION uncompressed, WRITE_BLOOM_FILTER false, DICTIONARY_SIZE_LIMIT 1000"


class ScanError(InputError):
    """DuckDB cannot read the files as it was told to."""


class Scanner(Engine):
    most_cells = most_rows = MAX_ROWS

    def __init__(self, place: Path | str, files: Sequence[Path]) -> None:
        """Open a connection that can read these files and no others, and reaches no network."""
        super().__init__()
        self._place, self._numbers = place, count()
        self._folder = Path(tempfile.mkdtemp(prefix="logic2text-"))
        config: dict = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
        config |= {"memory_limit": _MEMORY, "temp_directory": str(self._folder / "spilled")}
        self._connection = duckdb.connect(config=config)
        weakref.finalize(self, _close, self._connection, self._folder)
        allowed = {
            literal(name) for file in files for name in (str(file.absolute()), glob.escape(str(file.absolute())))
        }
        self.run(
            f"SET allowed_paths = [{', '.join(allowed)}]; SET allowed_directories = [{literal(str(self._folder))}]; "
            "SET enable_external_access = false; SET enable_progress_bar = false; SET parquet_metadata_cache = true; "
            "SET enable_external_file_cache = false; SET arrow_large_buffer_size = true"
        )

    def scratch(self, suffix: str) -> Path:
        return self._folder / f"{next(self._numbers)}{suffix}"

    def copy(self, query: str) -> Path:
        """Write a query's rows to a Parquet file, in their order."""
        path = self.scratch(".parquet")
        self.run(f"COPY ({query}) TO {literal(str(path))} ({_QUICK_TO_WRITE})")
        return path

    def keep(self, query: str, given: str) -> str:
        path = self.copy(with_given(query, given))
        return f"SELECT *, file_row_number FROM {parquet_rows(path)}"

    def array(self, query: str, given: str) -> Any:
        connection, query = self._connection, with_given(query, given)
        with self._lock, self._explaining():
            return interruptibly(connection, lambda: connection.sql(query).to_arrow_table()).column(0)

    def insert(self, name: str, rows: Any, listed: str) -> None:
        """Append these expressions over a `pyarrow.Table` to one of the scanner's own tables."""
        # Given an Arrow table instead of a stream, DuckDB imports pyarrow.dataset, and with it pandas.
        with self._lock, self._explaining():
            selected = self._connection.from_arrow(rows.__arrow_c_stream__()).project(listed)
            interruptibly(self._connection, lambda: selected.insert_into(name))

    def lookup(self, pairs: Mapping[str, str | None]) -> str:
        path = self.scratch(".jsonl")
        with path.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps({"cell": cell, "meant": meant}) + "\n" for cell, meant in pairs.items())
        columns = "columns = {cell: 'TEXT', meant: 'TEXT'}, format = 'newline_delimited', hive_partitioning = false"
        self.run(f"CREATE TABLE lookup{path.stem} AS FROM read_json({path_literal(path)}, {columns})")
        return f"lookup{path.stem}"

    def _fetch(self, query: str) -> list[Row]:
        with self._explaining():
            return duckdb_rows(self._connection, query)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except duckdb.Error as error:
            cause = shorten(str(error).partition("\n")[0], 300)
            raise ScanError(f"{self._place} cannot be scanned: {cause}") from None


def path_literal(path: Path) -> str:
    """Quote a path, escaped because DuckDB takes every path for a pattern."""
    return literal(glob.escape(str(path.absolute())))


def parquet_rows(path: Path) -> str:
    """Return the SQL that reads a Parquet file, without columns from its folders' names."""
    return f"read_parquet({path_literal(path)}, hive_partitioning = false)"


def _close(connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
    with suppress(duckdb.Error):  # a query may still run, if a signal came just as it began
        connection.interrupt()
        connection.close()
    shutil.rmtree(folder, ignore_errors=True)
