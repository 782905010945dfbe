"""The base class of query engines. Queries are written in DuckDB's SQL, and sqlglot translates them for others."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from threading import Event, RLock, Thread
from typing import Any, TypeVar

from tablelogic.errors import InputError

Row = tuple[Any, ...]
T = TypeVar("T")

_UNQUOTABLE = re.compile(r"(\0|\$(?=\{))")  # a NUL ends a query, and Spark fills in ${names} even between quotes


class Engine(ABC):
    dialect = "duckdb"
    most_cells = 5_000
    """The limit on the distinct cells of a column that are fetched because the engine cannot parse them."""
    most_rows = 100_000
    """The limit on the rows, groups or tied values that a form may fetch."""
    numbering = "ROW_NUMBER() OVER () - 1"
    has_infinities = False
    """Whether its dates and decimals can be infinite."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._progress: Any = None

    def ask(self, query: str, given: str = "") -> list[Row]:
        """Translate and run a query. `given`, in the engine's own dialect, is put first in its WITH clause."""
        if self.dialect != "duckdb":
            import sqlglot

            (query,) = sqlglot.transpile(query, "duckdb", self.dialect, unsupported_level=sqlglot.ErrorLevel.RAISE)
        return self.run(with_given(query, given))

    def run(self, query: str) -> list[Row]:
        """Run a query that is written in the engine's own dialect."""
        with self._lock:
            rows = self._fetch(query)
            if self._progress is not None:
                self._progress.update()
            return rows

    @abstractmethod
    def _fetch(self, query: str) -> list[Row]: ...

    @cached_property
    def lowers_accents(self) -> bool:
        """Return whether LOWER works beyond ASCII, which it does not in PostgreSQL's C locale."""
        return bool(self.ask("SELECT LOWER('ÉЯ')")[0][0] == "éя")

    def lookup(self, pairs: Mapping[str, str | None]) -> str:
        """Return the SQL of a two-column table that holds these pairs."""
        rows = (f"({literal(cell)}, {literal(value)})" for cell, value in pairs.items())
        return f"(VALUES {', '.join(rows)})"

    def keep(self, query: str, given: str) -> str | None:
        """Store the query's rows and return a query that reads them, or None if the engine may not write."""
        return None

    def array(self, query: str, given: str) -> Any:
        """Return a query's one column as an Arrow array. Only an engine that can `keep` rows need do this."""
        raise NotImplementedError

    def ranked(self, value: str, rows: str, places: Sequence[int], size: int) -> str:
        """Return a query for the values at these indices in ascending order. `rows` has `size` non-null values."""
        if self.dialect == "duckdb":  # which finds them without sorting
            shares = ", ".join(f"{(place + 0.5) / size:.17e}" for place in places)
            picked = ", ".join(f"found[{at + 1}]" for at in range(len(places)))
            return f"SELECT {picked} FROM (SELECT QUANTILE_DISC({value}, [{shares}]) AS found FROM {rows})"
        picked = ", ".join(f"MAX(CASE WHEN place = {place + 1} THEN one END)" for place in places)
        numbered = f"SELECT {value} AS one, ROW_NUMBER() OVER (ORDER BY {value}) AS place FROM {rows}"
        return f"SELECT {picked} FROM ({numbered}) s"

    def require_few(self, count: int, what: str = "rows") -> None:
        """Refuse to fetch more than `most_rows` items."""
        if count > self.most_rows:
            raise InputError(
                f"this would fetch over {self.most_rows:,} {what} of a table that is too large to load. Narrow them "
                "with a filter, or run the query that --sql (to_sql in Python) gives."
            )

    @contextmanager
    def working(self) -> Iterator[None]:
        """Show progress on a terminal, once the work has taken two seconds."""
        if self._progress is not None:
            yield
            return
        from tqdm import tqdm

        shown, done = "Scanning the table: {n} queries in {elapsed}", Event()
        with tqdm(bar_format=shown, delay=2, disable=None, leave=False, miniters=0) as progress:

            def tick() -> None:
                while not done.wait(1):
                    progress.update(0)

            Thread(target=tick, daemon=True).start()
            self._progress = progress
            try:
                yield
            finally:
                self._progress = None
                done.set()


def literal(value: str | int | Decimal | float | date | None) -> str:
    """Return a value as an SQL literal. Every cell that enters an engine's query is quoted here."""
    if value is None:
        return "NULL"
    if isinstance(value, str):
        parts = ["'" + part.replace("'", "''") + "'" for part in _UNQUOTABLE.split(value)]
        return parts[0] if len(parts) == 1 else "(" + " || ".join(parts).replace("'\0'", "CHR(0)") + ")"
    if isinstance(value, float):
        return f"CAST('{value!r}' AS DOUBLE)"
    if isinstance(value, date):
        return f"CAST('{value}' AS {'TIMESTAMP' if isinstance(value, datetime) else 'DATE'})"
    return f"{Decimal(value):f}"


def with_given(query: str, given: str) -> str:
    """Put a definition, if there is one, first in the query's WITH clause."""
    return f"WITH {given}, {query.removeprefix('WITH ')}" if given else query


def both(*conditions: str) -> str:
    """Join the non-empty conditions with AND."""
    return " AND ".join(filter(None, conditions))


def rows_where(*conditions: str) -> str:
    """Return the part of a query that follows FROM: `t`, filtered by the conditions."""
    return f"t WHERE {both(*conditions)}" if any(conditions) else "t"


def duckdb_rows(connection: Any, query: str) -> list[Row]:
    return interruptibly(connection, lambda: connection.execute(query).fetchall())


def interruptibly(connection: Any, work: Callable[[], T]) -> T:
    """Do work on a DuckDB connection in another thread, since one inside DuckDB may not see Ctrl-C until it is done."""
    result: Future[T] = Future()  # made first, since a signal may come while the thread starts

    def run() -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work())
            except BaseException as error:
                result.set_exception(error)

    try:
        Thread(target=run).start()
        return result.result()
    finally:
        while not (result.cancel() or result.done()):
            connection.interrupt()
            wait([result], 0.05)
