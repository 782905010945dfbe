import json
import re
import sqlite3
from urllib.parse import urlsplit

import duckdb
import pytest

from logic2text_cli import main
from support.engines import POSTGRES
from tablelogic import InputError, Table, describe, execute

SALES = (
    "SELECT 'Customer ' || i AS customer, DATE '2020-01-01' + CAST(i % 900 AS INT) AS day, "
    "'Area ' || i * i % 7 AS region, "
    "i * 7919 % 10007 + i % 900 AS sales FROM generate_series(1, {}) AS numbers(i)"
)
PASSWORD = "p@ss/w:rd#42"


class Spy:
    """A driver that the product does not know."""

    def __init__(self, connection):
        self.connection, self.queries, self.rows = connection, [], []

    def cursor(self):
        return self

    def execute(self, query):
        self.queries.append(query)
        self.description = self.connection.execute(query).description

    def fetchall(self):
        self.rows += (rows := self.connection.fetchall())
        return rows

    def close(self):
        pass


def test_few_selects_are_sent_and_few_rows_come_back():
    (connection := duckdb.connect()).execute(f"CREATE TABLE sales AS {SALES.format(60_000)}")
    assert len(describe(Table.from_sql(spy := Spy(connection), "sales"), 5)) == 5
    assert len(spy.queries) < 120
    assert all(duckdb.extract_statements(query)[0].type.name == "SELECT" for query in spy.queries)
    assert sum(any(str(cell).startswith("Customer") for cell in row) for row in spy.rows) < 700


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM sales",
        "SELECT 1; DROP TABLE sales",
        "WITH gone AS (DELETE FROM sales RETURNING *) SELECT * FROM gone",
        "SELECT * INTO copy FROM sales",
        "SELECT 1) AS a; DROP TABLE sales; --",
    ],
)
def test_only_one_select_is_taken(query):
    with pytest.raises(InputError, match=r"must be one SELECT|cannot be read"):
        Table.from_sql(spy := Spy(duckdb.connect()), query)
    assert spy.queries == ["SELECT version()"]


@pytest.mark.parametrize("engine", ["duckdb", "sqlite", POSTGRES])
def test_names_and_queries_as_people_write_them(engine, request):
    openers = {"duckdb": duckdb.connect, "sqlite": lambda: sqlite3.connect(":memory:")}
    connection = openers.get(engine, lambda: request.getfixturevalue("postgres"))()
    for name in ('"Sales"', '"it\'s; ""odd"""', "t"):
        connection.execute(f"CREATE TEMP TABLE {name} AS SELECT 1 AS r, 2 AS c0 UNION ALL SELECT 3, 4")
    queries = ["select * from t; -- all", "WITH x AS (SELECT * FROM t) SELECT * FROM x -- all"]
    for name in ("Sales", '"Sales"', 'it\'s; "odd"', "T", *queries):
        assert execute("sum { all_rows ; r }", Table.from_sql(connection, name)) == 4, name
    assert describe(Table.from_sql(connection, "SELECT * FROM t WHERE r < 0")) == []
    with pytest.raises(InputError, match=r"the database answered: .*nowhere"):
        Table.from_sql(connection, "nowhere")


def run(capsys, *arguments):
    try:
        status = main(list(arguments))
    except SystemExit as stop:
        status = stop.code
    return status, *capsys.readouterr()


def test_commands_take_a_url(tmp_path, capsys):
    with duckdb.connect(path := tmp_path / "shop.duckdb") as connection:
        connection.execute(f"CREATE TABLE orders AS {SALES.format(300)}")
    status, out, _ = run(capsys, "describe", f"duckdb:///{path}", "--table", "orders", "--format", "jsonl", "-n", "1")
    assert status == 0 and "300" in json.loads(out)["text"] and json.loads(out)["evidence"]
    assert (
        run(capsys, "execute", f"duckdb:///{path}", "count { all_rows }", "--query", "FROM orders LIMIT 7")[1] == "7\n"
    )
    assert "either --table NAME or --query" in run(capsys, "glossary", f"duckdb:///{path}")[2]
    assert "are for a database" in run(capsys, "glossary", str(path), "--table", "orders")[2]


@pytest.fixture
def guest(postgres, postgres_url):
    """The URL of a user who may read `open` but not `closed`, with a place for the password."""
    postgres.execute(f"CREATE ROLE guest LOGIN PASSWORD '{PASSWORD}'")
    for name in ("open", "closed"):
        postgres.execute(f"CREATE TABLE {name} AS {SALES.format(40)}")
    postgres.execute("GRANT SELECT ON open TO guest")
    yield f"postgresql://guest:{{}}@{urlsplit(postgres_url).netloc.rpartition('@')[2]}{urlsplit(postgres_url).path}"
    postgres.execute("DROP TABLE open, closed; DROP ROLE guest")


@pytest.mark.postgres
def test_no_output_shows_a_password(guest, capsys):
    right, wrong = guest.format(PASSWORD), guest.format(f"{PASSWORD}3")
    for arguments, expected in [
        ([right, "--table", "public.open", "--format", "html", "-n", "2"], "The table covers 40"),
        ([guest.replace(":{}", "") + "?password=p%40ss%2Fw%3Ard%2342", "--table", "open", "-n", "1"], "covers 40"),
        ([wrong, "--table", "open"], "cannot connect to the database: .*password authentication failed"),
        ([right, "--table", "closed"], "the database refuses: permission denied for table closed"),
        ([f"{right}?nonsense=1", "--table", "open"], "the URL cannot be read"),
        ([right.replace("postgresql", "oracle"), "--table", "open"], "cannot be opened"),
        ([right, right], "unrecognized arguments"),
    ]:
        _, out, error = run(capsys, "describe", *arguments)
        assert re.search(expected, out + error) and "rd#42" not in out + error and "rd%2342" not in out + error
    with pytest.raises(InputError, match=r"^this is a URL, not a path[^@]*$"):
        Table(right)


@pytest.mark.postgres
def test_a_lost_connection(postgres, postgres_url):
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True, row_factory=psycopg.rows.dict_row) as connection:
        table = Table.from_sql(connection, SALES.format(40))
        postgres.execute(f"SELECT pg_terminate_backend({connection.info.backend_pid}, 5000)")
        for _ in range(2):
            with pytest.raises(InputError, match="the connection to the database is lost"):
                describe(table)
