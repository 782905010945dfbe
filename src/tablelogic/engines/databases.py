"""A table in the user's database, through a DB-API connection or a SparkSession. Nothing but SELECT is sent."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from tablelogic.engines.body import EngineBody
from tablelogic.engines.engine import Engine, Row, duckdb_rows, literal
from tablelogic.engines.source import Source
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


class _Database(Engine):
    def __init__(self, hidden: Sequence[str]) -> None:
        super().__init__()
        self._hidden = hidden

    @abstractmethod
    def result(self, query: str) -> tuple[list[str], list[Row]]:
        """The columns' names, and the rows."""

    def _fetch(self, query: str) -> list[Row]:
        return self.result(query)[1]

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # drivers share no class of errors
            cause = without(self._hidden, str(error)).strip().partition("\n")[0]
            cause = shorten(cause, 300).rstrip(".") or type(error).__name__
            if _NO_PERMISSION.search(cause):
                raise InputError(f"the database refuses: {cause}. This user needs the right to SELECT there.") from None
            if _LOST.search(cause) or isinstance(error, ConnectionError):
                raise InputError(f"the connection to the database is lost: {cause}. Connect again.") from None
            raise InputError(f"the database answered: {cause}.") from None


class _Connection(_Database):
    def __init__(self, connection: Any, hidden: Sequence[str]) -> None:
        super().__init__(hidden)
        self._connection, self._driver = connection, type(connection).__module__.lstrip("_").partition(".")[0]
        self.dialect = self._dialect()

    def result(self, query: str) -> tuple[list[str], list[Row]]:
        with self._explaining():
            if self._driver == "duckdb":  # whose cursors are new connections, without this one's views and frames
                rows = duckdb_rows(self._connection, query)
                return [column[0] for column in self._connection.description], rows
            as_tuples = {"row_factory": lambda _: tuple} if self._driver == "psycopg" else {}
            with closing(self._connection.cursor(**as_tuples)) as cursor:
                cursor.execute(query)
                return [column[0] for column in cursor.description], list(map(tuple, cursor.fetchall()))

    def _dialect(self) -> str:
        if self._driver == "sqlite3":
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
    """`is_query` is told from the text unless it is given. No message will show the texts that are `hidden`."""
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
    query = _checked(table_or_query, database.dialect) if is_query else _all_of(table_or_query, database)
    name = "" if is_query else table_or_query.rpartition(".")[2].strip('"`')
    if database.dialect == "sqlite":  # it runs in this process, and has neither exact decimals nor dates
        header, rows = database.result(f"SELECT * FROM ({query}\n) AS given_rows LIMIT {MAX_ROWS + 1}")
        return Grid(header, rows, name=name)
    header, _ = database.result(f"SELECT * FROM ({query}\n) AS given_rows LIMIT 0")
    require_size(0, len(header))
    return Grid(header, EngineBody(Source(database, query, len(header))) if header else [], name=name)


def without(secrets: Sequence[str], text: str) -> str:
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, "***")
    return text


def _checked(query: str, dialect: str) -> str:
    """Without a closing semicolon, if it is one query that changes nothing."""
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


def _all_of(table: str, database: _Database) -> str:
    """The name may be written as in SQL, or as it is."""
    from sqlglot import exp

    is_bare = not _DOTTED_NAME.fullmatch(table) or table.isidentifier()
    if database.dialect == "postgres" and table.isidentifier() and table != table.lower():  # it would fold the name
        ((is_bare,),) = database.ask(f"SELECT TO_REGCLASS(QUOTE_IDENT({literal(table)})) IS NOT NULL")
    return f"SELECT * FROM {exp.to_identifier(table, quoted=True).sql(database.dialect) if is_bare else table}"
