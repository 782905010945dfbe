"""What runs queries. They are written once, in DuckDB's SQL, and sqlglot translates them for other engines."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from threading import Event, RLock, Thread
from typing import Any

from tablelogic.errors import InputError

Row = tuple[Any, ...]

_UNQUOTABLE = re.compile(r"(\0|\$(?=\{))")  # a NUL ends a query, and Spark fills in ${names} even between quotes


class Engine(ABC):
    dialect = "duckdb"
    most_cells = 5_000
    """How many of a column's distinct cells may come back, where the engine cannot read them itself."""
    most_rows = 100_000
    """How many rows, groups or tied values a form may ask for."""
    numbering = "ROW_NUMBER() OVER () - 1"

    def __init__(self) -> None:
        self._lock = RLock()
        self._progress: Any = None

    def ask(self, query: str, given: str = "") -> list[Row]:
        """`given` is put first in the query's WITH clause, and is in the engine's own dialect already."""
        if self.dialect != "duckdb":
            import sqlglot

            (query,) = sqlglot.transpile(query, "duckdb", self.dialect, unsupported_level=sqlglot.ErrorLevel.RAISE)
        return self.run(f"WITH {given}, {query.removeprefix('WITH ')}" if given else query)

    def run(self, query: str) -> list[Row]:
        with self._lock:
            rows = self._fetch(query)
            if self._progress is not None:
                self._progress.update()
            return rows

    @abstractmethod
    def _fetch(self, query: str) -> list[Row]: ...

    @cached_property
    def lowers_accents(self) -> bool:
        """PostgreSQL's C locale does not."""
        return bool(self.ask("SELECT LOWER('ÉЯ')")[0][0] == "éя")

    def lookup(self, pairs: Mapping[str, str | None]) -> str:
        """A relation of two text columns."""
        rows = (f"({literal(cell)}, {literal(value)})" for cell, value in pairs.items())
        return f"(VALUES {', '.join(rows)})"

    def keep(self, query: str, given: str) -> str | None:
        """A query for a stored copy of this one's rows. None where nothing may be written."""
        return None

    def ranked(self, value: str, rows: str, places: Sequence[int], size: int) -> str:
        """A query for one row: the values that have so many before them, among `size` filled ones."""
        if self.dialect == "duckdb":  # which finds them without sorting
            shares = ", ".join(f"{(place + 0.5) / size:.17e}" for place in places)
            picked = ", ".join(f"found[{at + 1}]" for at in range(len(places)))
            return f"SELECT {picked} FROM (SELECT QUANTILE_DISC({value}, [{shares}]) AS found FROM {rows})"
        picked = ", ".join(f"MAX(CASE WHEN place = {place + 1} THEN one END)" for place in places)
        return (
            f"SELECT {picked} FROM (SELECT {value} AS one, ROW_NUMBER() OVER (ORDER BY {value}) AS place FROM {rows}) s"
        )

    def require_few(self, count: int, what: str = "rows") -> None:
        if count > self.most_rows:
            raise InputError(
                f"this would fetch over {self.most_rows:,} {what} of a table that is too large to load. Narrow them "
                "with a filter, or run the query that --sql (to_sql in Python) gives."
            )

    @contextmanager
    def working(self) -> Iterator[None]:
        """Shows progress on a terminal, once the work has taken two seconds."""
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
    """Every cell of a user's enters an engine's query through this."""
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


def both(*conditions: str) -> str:
    return " AND ".join(filter(None, conditions))


def rows_where(*conditions: str) -> str:
    """What follows FROM."""
    return f"t WHERE {both(*conditions)}" if any(conditions) else "t"


def duckdb_rows(connection: Any, query: str) -> list[Row]:
    """Fetched by another thread, since one that is inside DuckDB may not see Ctrl-C until the query ends."""
    with ThreadPoolExecutor(1) as worker:
        rows = worker.submit(lambda: connection.execute(query).fetchall())
        try:
            return rows.result()
        finally:
            while not rows.done():
                connection.interrupt()
                wait([rows], 0.05)
