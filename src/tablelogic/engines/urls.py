"""A database that a command names by its URL. It is opened read-only, and no message repeats the URL."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from tablelogic.engines.databases import database_grid, redact
from tablelogic.errors import InputError
from tablelogic.io.files import require_file
from tablelogic.tables.layout import Grid

_URL = re.compile(r"(?:jdbc:)?([a-z][a-z\d]+)(?:\+\w+)?://(.*)", re.I | re.S)
_PARAMETERS = re.compile(r"\?(?=\w+=[^@]*$|(?:\w+=[^&]*&)*(?:user|password)=)")
_SECONDS_TO_CONNECT = 10


def is_url(text: str) -> bool:
    return bool(_URL.fullmatch(text))


def passwords_in(url: str) -> list[str]:
    """Return the URL's passwords, both as written and percent-decoded."""
    login, _, parameters = _parts(url)
    written = [login.partition(":")[2], *re.findall(r"password=([^&]*)", parameters, re.I)]
    return [*written, *map(unquote, written)]


@contextmanager
def url_grid(url: str, table: str | None, query: str | None) -> Iterator[Grid]:
    """Connect to the database, and yield the named table or the query's result."""
    if (table is None) == (query is None):
        raise InputError("a database needs either --table NAME or --query 'SELECT …'.")
    hidden = passwords_in(url)
    with closing(_connect(url, hidden)) as connection:
        yield database_grid(connection, table or query or "", query is not None, hidden)


def _parts(url: str) -> tuple[str, str, str]:
    """Split a URL into its login, place and parameters. People seldom escape an @ or a / in a password."""
    rest, *parameters = _PARAMETERS.split(url.partition("://")[2], maxsplit=1)
    login, _, place = rest.rpartition("@")
    return login, place, "".join(parameters)


def _connect(url: str, hidden: list[str]) -> Any:
    found = _URL.fullmatch(url)
    scheme, rest = (found[1].lower(), found[2]) if found else ("", "")
    if scheme in ("postgresql", "postgres"):
        return _postgres(url, hidden)
    if scheme not in ("duckdb", "sqlite") or not rest.startswith("/"):
        raise InputError(
            f"this {scheme}:// URL cannot be opened. Write postgresql://USER@HOST/DATABASE, duckdb:///FILE or "
            "sqlite:///FILE, or download the file."
        )
    require_file(path := Path(rest[1:]))
    if scheme == "sqlite":
        return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)
    import duckdb

    try:
        connection = duckdb.connect(path, read_only=True, config={"autoinstall_known_extensions": False})
    except duckdb.Error as error:
        raise InputError(f"{path} cannot be opened: {error}") from None
    return connection.execute("SET enable_progress_bar = false")


def _postgres(url: str, hidden: list[str]) -> Any:
    try:
        import psycopg
    except ImportError:
        raise InputError("PostgreSQL needs a driver. In the project's folder, run: pip install '.[postgres]'") from None
    login, place, parameters = _parts(url)
    login = ":".join(quote(unquote(part), safe="") for part in login.split(":", 1))
    address = f"{login}@{place}" if login else place
    try:
        stated = psycopg.conninfo.conninfo_to_dict(f"postgresql://{address}?{parameters}")
    except psycopg.Error:
        raise InputError("the URL cannot be read. Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE.") from None
    hidden.append(str(stated.get("password", "")))
    try:
        connection = psycopg.connect(**{"connect_timeout": _SECONDS_TO_CONNECT, "client_encoding": "utf8", **stated})  # type: ignore[arg-type]
        # Every query sees the same rows, and a scan of them starts at the first.
        connection.read_only, connection.isolation_level = True, psycopg.IsolationLevel.REPEATABLE_READ
        connection.execute("SELECT set_config('synchronize_seqscans', 'off', true), set_config('jit', 'off', true)")
    except psycopg.Error as error:
        cause = redact(hidden, str(error)).strip().partition("\n")[0]
        raise InputError(f"cannot connect to the database: {cause}") from None
    return connection
