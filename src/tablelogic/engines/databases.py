"""A table in the user's database, through a DB-API connection or a SparkSession. Nothing but SELECT is sent."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import time
from typing import Any

from tablelogic.engines.body import EngineBody
from tablelogic.engines.engine import Engine, Row, duckdb_rows, literal
from tablelogic.engines.source import Field, Source
from tablelogic.errors import InputError, shorten
from tablelogic.tables.layout import Grid
from tablelogic.tables.limits import MAX_ROWS, require_size

_QUERY = re.compile(
    r"\s*(\(|--|/\*|(select|with|values|insert|update|delete|drop|create|alter|truncate)\b[\s(*])", re.I
)
_PART = r'(?:[^\W\d][\w$]*|"(?:[^"]|"")+"|`[^`]+`)'
_DOTTED_NAME = re.compile(rf"{_PART}(\.{_PART}){{0,2}}")
_NO_PERMISSION = re.compile(r"permission denied|insufficient.privilege|not authorized", re.I)
_LOST = re.compile(r"connection.*(closed|lost|reset|refused)|(closed|terminating).*(connection|database)|stopped", re.I)
_ROW_HASHES = {
    "duckdb": "HASH(given_rows)",
    "postgres": "HASHTEXT(CAST(given_rows.* AS TEXT))",
    "spark": "HASH(CAST(STRUCT(*) AS STRING))",
}
_HASHED_FIRST = 1_000


class _Database(Engine):
    def __init__(self, hidden: Sequence[str]) -> None:
        super().__init__()
        self._hidden = hidden

    @abstractmethod
    def result(self, query: str) -> tuple[list[str], list[Row]]:
        """Run a query, and return its columns' names and its rows."""

    def _fetch(self, query: str) -> list[Row]:
        return self.result(query)[1]

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        """Turn a driver's error into an `InputError` that shows no password."""
        try:
            yield
        except Exception as error:  # drivers share no class of errors
            cause = redact(self._hidden, str(error)).strip().partition("\n")[0]
            cause = shorten(cause, 300).rstrip(".") or type(error).__name__
            if _NO_PERMISSION.search(cause):
                raise InputError(f"the database refuses: {cause}. This user needs the right to SELECT there.") from None
            if _LOST.search(cause) or isinstance(error, ConnectionError):
                raise InputError(f"the connection to the database is lost: {cause}. Connect again.") from None
            raise InputError(f"the database answered: {cause}.") from None


class _Connection(_Database):
    has_infinities = True

    def __init__(self, connection: Any, hidden: Sequence[str]) -> None:
        super().__init__(hidden)
        self._proxy = connection  # SQLAlchemy's, which gives the connection back to its pool once it is dropped
        self._connection = getattr(connection, "driver_connection", connection)
        self._drivers = {kind.__module__.lstrip("_").partition(".")[0] for kind in type(self._connection).__mro__}
        self.dialect = self._dialect()

    def result(self, query: str) -> tuple[list[str], list[Row]]:
        with self._explaining():
            if "duckdb" in self._drivers:  # whose cursors are new connections, without this one's views and frames
                rows = duckdb_rows(self._connection, query)
                return [column[0] for column in self._connection.description], rows
            with closing(self._connection.cursor()) as cursor:
                if "sqlite3" in self._drivers:
                    cursor.row_factory = None
                elif "psycopg" in self._drivers:
                    cursor.row_factory = lambda _: tuple
                cursor.execute(query)
                header, rows = [column[0] for column in cursor.description], cursor.fetchall()
        if rows and isinstance(rows[0], Mapping):  # in which two columns with one name would be one
            raise InputError("this connection returns its rows as dicts. Pass one that returns tuples.")
        return header, list(map(tuple, rows))

    def _dialect(self) -> str:
        if "sqlite3" in self._drivers:
            return "sqlite"
        ((version,),) = self.run("SELECT version()")
        for dialect, pattern in (("postgres", "PostgreSQL"), ("duckdb", r"v\d")):
            if re.match(pattern, version):
                return dialect
        raise InputError(
            f"this database ({shorten(version, 40)}) is not PostgreSQL, DuckDB, SQLite or Spark. Save the table as "
            "Parquet, or pass it as a data frame."
        )


class _Spark(_Database):
    dialect = "spark"
    numbering = "ROW_NUMBER() OVER (ORDER BY MONOTONICALLY_INCREASING_ID()) - 1"

    def __init__(self, session: Any) -> None:
        super().__init__(())
        self._session = session

    def result(self, query: str) -> tuple[list[str], list[Row]]:
        with self._explaining():
            frame = self._session.sql(query)
            return frame.columns, list(map(tuple, frame.collect()))


def database_grid(
    connection: Any, table_or_query: str, is_query: bool | None = None, hidden: Sequence[str] = ()
) -> Grid:
    """Open a table or a query. `is_query` defaults to a guess from the text. No message shows a `hidden` text."""
    database: _Database
    if hasattr(connection, "createDataFrame"):
        database = _Spark(connection)
    elif hasattr(connection, "cursor"):
        database = _Connection(connection, hidden)
    else:
        raise InputError(
            f"expected a DB-API connection or a SparkSession, not a {type(connection).__name__}. "
            "From SQLAlchemy, pass engine.raw_connection()."
        )
    if not isinstance(table_or_query, str) or not table_or_query.strip():
        raise InputError("name a table, or give a SELECT query.")
    is_query = bool(_QUERY.match(table_or_query)) if is_query is None else is_query
    query = _single_select(table_or_query, database.dialect) if is_query else _select_all(table_or_query, database)
    name = "" if is_query else table_or_query.rpartition(".")[2].strip('"`')
    if database.dialect == "sqlite":  # it runs in this process, and has neither exact decimals nor dates
        header, rows = database.result(f"SELECT * FROM ({query}\n) AS given_rows LIMIT {MAX_ROWS + 1}")
        return Grid(header, rows, name=name)
    header, _ = database.result(f"SELECT * FROM ({query}\n) AS given_rows LIMIT 0")
    require_size(0, len(header))
    if not header:
        return Grid(header, [], name=name)
    source = Source(database, query, len(header))
    may_vary = is_query and _may_vary(query, database.dialect)
    if may_vary and source.size <= database.most_rows:
        return Grid(header, _fetch_once(source), name=name)
    head = f"SELECT * FROM ({query}\n) AS first_rows LIMIT {_HASHED_FIRST}"  # a quick test, which most tables pass
    if (not may_vary and _is_repeatable(database, head)) or _is_repeatable(database, query):
        return Grid(header, EngineBody(source), name=name)
    return Grid(header, _fetch_once(source), name=name)


def _may_vary(query: str, dialect: str) -> bool:
    """Return whether chance, or the order of a scan, may decide which rows the query gives."""
    from sqlglot import exp, parse_one

    return bool(parse_one(query, dialect).find(exp.Limit, exp.Fetch, exp.Offset, exp.TableSample, exp.Rand, exp.Uuid))


def _is_repeatable(database: _Database, query: str) -> bool:
    """Return whether two runs of the query give the same rows, in any order."""
    checksum = f"SELECT COUNT(*), SUM({_ROW_HASHES[database.dialect]}) FROM ({query}\n) AS given_rows"
    return database.run(checksum) == database.run(checksum)


def _fetch_once(source: Source) -> list[Row]:
    """Fetch all rows in a single query, to be read like a small file's."""
    limit = source.engine.most_rows
    rows = source.ask(f"SELECT {', '.join(source.row_columns[1:])} FROM t LIMIT {limit + 1}")
    if len(rows) > limit:
        raise InputError(
            f"the query gives other rows each time it runs, as with random(), and its over {limit:,} rows are too "
            "many to fetch at once. Store its result as a table, and name that."
        )
    return [tuple(map(_typed_cell, source.fields, row)) for row in rows]


def _typed_cell(field: Field, stored: Any) -> Any:
    """Return a fetched cell as text, unless its type affects how it is parsed."""
    if time in field.cell_types and stored and not stored.startswith("24"):
        return time.fromisoformat(stored)
    return stored if float in field.cell_types else field.text(stored)


def redact(secrets: Sequence[str], text: str) -> str:
    """Replace each secret in the text with asterisks."""
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, "***")
    return text


def _single_select(query: str, dialect: str) -> str:
    """Return the query without a closing semicolon. Refuse anything but one SELECT that changes nothing."""
    import sqlglot
    from sqlglot import exp

    try:
        tokens = [token for token in sqlglot.tokenize(query, dialect) if token.token_type.name != "SEMICOLON"]
        trees = [tree for tree in sqlglot.parse(query, dialect) if tree and not isinstance(tree, exp.Semicolon)]
    except sqlglot.errors.SqlglotError as error:
        cause = shorten(str(error).partition("\n")[0], 200)
        raise InputError(
            f"the query cannot be read: {cause} If it is right, make a view of it, and name that."
        ) from None
    is_one = len(trees) == 1 and isinstance(trees[0], exp.Query | exp.Values)
    if not is_one or trees[0].find(exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.Into, exp.Lock):
        raise InputError("the query must be one SELECT, which changes and locks nothing.")
    return query[tokens[0].start : tokens[-1].end + 1]


def _select_all(table: str, database: _Database) -> str:
    """Return a query for a table whose name is written as in SQL, or unquoted with any characters."""
    from sqlglot import exp

    def quoted(name: str) -> str:
        return exp.to_identifier(name, quoted=True).sql(database.dialect)

    if not _DOTTED_NAME.fullmatch(table):
        return f"SELECT * FROM {quoted(table)}"
    parts = re.findall(_PART, table)
    exact = ".".join(part if part.startswith(('"', "`")) else quoted(part) for part in parts)
    if database.dialect == "postgres" and table != table.lower():  # unquoted, it would be folded to lower case
        ((exists,),) = database.ask(f"SELECT TO_REGCLASS({literal(exact)}) IS NOT NULL")
        return f"SELECT * FROM {exact if exists else table}"
    return f"SELECT * FROM {exact}"
